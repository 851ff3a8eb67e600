package dev.tandem.model;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one DDL statement did to its node's catalog.
 *
 * @param echo whether the reading job ran the statement itself
 * @param scripted whether it came from a script that went through that job's policy and exits
 * @param recomputed tables whose values changed, or came into being, without row events
 * @param hidden by table id, why the log does not say how its rows changed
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
        Map<String, String> hidden,
        List<String> notes,
        @Nullable String failure)
        implements Change {

    /** A dropped object. {@code kind} is given where its names are needed too. */
    public record Drop(String id, @Nullable ObjectKind kind, List<String> names, List<String> arguments) {}

    public static SchemaChange nothing(Instant time) {
        return new SchemaChange(
                time, "", false, false, false, List.of(), List.of(), Set.of(), Map.of(), List.of(), null);
    }

    public SchemaChange by(boolean theJob, boolean itsScript) {
        return new SchemaChange(
                time, author, theJob, itsScript, concurrently, drops, updates, recomputed, hidden, notes, failure);
    }

    public SchemaChange of(List<Drop> dropped, List<ObjectUpdate> updated, List<String> noted) {
        return new SchemaChange(
                time, author, echo, scripted, concurrently, dropped, updated, recomputed, hidden, noted, failure);
    }

    public SchemaChange failed(String reason) {
        return new SchemaChange(
                time, author, echo, scripted, concurrently, drops, updates, recomputed, hidden, notes, reason);
    }

    /** With more tables whose rows changed without row events. */
    public SchemaChange withUnlogged(Set<String> moreRecomputed, Map<String, String> moreHidden) {
        Map<String, String> reasons = new HashMap<>(hidden);
        reasons.putAll(moreHidden);
        return new SchemaChange(
                time,
                author,
                echo,
                scripted,
                concurrently,
                drops,
                updates,
                Stream.concat(recomputed.stream(), moreRecomputed.stream()).collect(Collectors.toSet()),
                reasons,
                notes,
                failure);
    }
}
