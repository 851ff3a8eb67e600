package dev.tandem.model;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one DDL statement did to its node's catalog.
 *
 * @param echo whether the reading job ran the statement itself
 * @param scripted whether it came from a script that went through that job's policy and exits
 * @param recomputed tables whose values changed, or came into being, without row events
 * @param notes parts of the statement that cannot be forwarded
 * @param failure why the node could not describe the statement
 */
public record SchemaChange(
        Instant time,
        String author,
        boolean echo,
        boolean scripted,
        boolean concurrently,
        List<Drop> drops,
        List<ObjectUpdate> updates,
        Set<String> recomputed,
        List<String> notes,
        @Nullable String failure)
        implements Change {

    /** A dropped object. {@code kind} is given where its names are needed too. */
    public record Drop(String id, @Nullable ObjectKind kind, List<String> names, List<String> arguments) {}
}
