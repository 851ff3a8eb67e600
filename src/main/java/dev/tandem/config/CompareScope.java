package dev.tandem.config;

import java.util.List;
import java.util.stream.Stream;

/**
 * Which rows and columns of a table are compared, and in what parts. What is empty is left to the wider scope.
 *
 * @param partitions conditions, of which each row must meet exactly one
 */
public record CompareScope(List<String> key, List<String> ignore, String where, List<String> partitions, int modulo) {
    public static final CompareScope NONE = new CompareScope(List.of(), List.of(), "", List.of(), 0);

    static final List<String> KEYS = List.of("key", "ignore", "where", "partitions", "modulo");

    private static final int MOST_PARTITIONS = 1000;

    static CompareScope of(Section scope) {
        List<String> partitions =
                scope.texts("partitions").stream().map(CompareScope::condition).toList();
        if (partitions.size() > MOST_PARTITIONS || partitions.contains("")) {
            throw scope.error("partitions", "must be up to " + MOST_PARTITIONS + " conditions, none of them empty");
        } else if (!partitions.isEmpty() && scope.keys().contains("modulo")) {
            throw scope.error("modulo", "and partitions are two ways to cut a table; keep one");
        }
        String where = condition(scope.text("where").orElse(""));
        if (where.isEmpty() && scope.keys().contains("where")) {
            throw scope.error("where", "is empty, so every row would count; fill it in, or remove it");
        }
        return new CompareScope(
                SettingsFile.patterns(scope, "key"),
                SettingsFile.patterns(scope, "ignore"),
                where,
                partitions,
                scope.number("modulo", 0, 1, MOST_PARTITIONS));
    }

    private static String condition(String typed) {
        return typed.strip().replaceFirst("(?i)^WHERE\\b", "").strip();
    }

    /** Ignored columns and conditions add up. */
    public CompareScope within(CompareScope wider) {
        boolean cuts = !partitions.isEmpty() || modulo > 0;
        return new CompareScope(
                key.isEmpty() ? wider.key : key,
                Stream.concat(ignore.stream(), wider.ignore.stream()).toList(),
                ObjectSettings.both(where, wider.where),
                cuts ? partitions : wider.partitions,
                cuts ? modulo : wider.modulo);
    }
}
