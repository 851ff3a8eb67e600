package dev.tandem.config;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.ObjectKind;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job does with DDL events.
 *
 * @param historyTables those in which migration tools note what they have run
 */
public record DdlSettings(
        Map<EventTypes, Policy> policies,
        List<Exit> exits,
        boolean suppressErrors,
        TableSelection historyTables,
        DefaultRule defaults) {

    public static final List<String> HISTORY_TABLES = List.of("flyway_schema_history", "databasechangelog");
    public static final DdlSettings DEFAULT = new DdlSettings(
            Map.of(), List.of(), true, new TableSelection(HISTORY_TABLES, List.of()), DefaultRule.WHOLE_EXPRESSION);

    /** From the least to the most careful. */
    public enum Policy {
        APPLY,
        IGNORE,
        HOLD,
        STOP
    }

    public record Exit(String name, Endpoint endpoint, List<EventTypes> events, Duration timeout) {}

    public sealed interface Endpoint {}

    public record Program(List<String> command, Path directory, Map<String, String> environment) implements Endpoint {
        /** Arguments and variables can hold secrets. */
        @Override
        public String toString() {
            return command.get(0);
        }
    }

    public record Webhook(URI url, @Nullable String token) implements Endpoint {
        /** The path can be a secret. */
        @Override
        public String toString() {
            return url.getHost();
        }
    }

    /** The most precise pattern counts, and of two that are as precise, the more careful policy. */
    public Policy policy(String type) {
        return policies.entrySet().stream()
                .filter(entry -> entry.getKey().matches(type))
                .max(Comparator.comparing((Map.Entry<EventTypes, Policy> entry) ->
                                entry.getKey().precision())
                        .thenComparing(Map.Entry::getValue))
                .map(Map.Entry::getValue)
                .orElse(Policy.APPLY);
    }

    public boolean guardsDrops() {
        return Stream.of(ObjectKind.values())
                .anyMatch(kind -> policy(DdlEvent.type(DdlEvent.Action.DROP, kind)) != Policy.APPLY);
    }
}
