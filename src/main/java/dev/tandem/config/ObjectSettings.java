package dev.tandem.config;

import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job, a schema or an entry under {@code objects} says about tables and views. What is null or empty is left to the wider scope.
 *
 * @param rename a name, which for a table or a view may have a schema
 * @param toTable the table that takes a view's rows
 * @param map Teradata's word for where a table lies, which elsewhere is a tablespace
 */
public record ObjectSettings(
        @Nullable Boolean compareDdl,
        String rename,
        List<String> excludedColumns,
        String where,
        boolean copyData,
        String toTable,
        @Nullable ExistingRows existingRows,
        List<String> keyColumns,
        @Nullable LoadMethod loadMethod,
        @Nullable Boolean sourceStaging,
        String map,
        String colocate,
        HiveLayout layout,
        ConflictPolicy conflicts) {

    /** How a table that a job creates in Hive is laid out. */
    public record HiveLayout(String path, List<String> partitionedBy, List<String> clusteredBy, int buckets) {
        public static final HiveLayout PLAIN = new HiveLayout("", List.of(), List.of(), 0);
    }

    /** The keys of a copy job that each scope can have. */
    static final List<String> OF_LOADING = List.of("existing-rows", "load-method", "source-staging", "map", "colocate");

    /** Those that only an entry under {@code objects} can have. */
    static final List<String> OF_ONE_OBJECT = List.of(
            "where", "copy-data", "to-table", "key-columns", "path", "partitioned-by", "clustered-by", "buckets");

    /** Nothing but where a table has to lie. */
    public static ObjectSettings placed(String map, String colocate) {
        return new ObjectSettings(
                null,
                "",
                List.of(),
                "",
                false,
                "",
                null,
                List.of(),
                null,
                null,
                map,
                colocate,
                HiveLayout.PLAIN,
                ConflictPolicy.UNSET);
    }

    static ObjectSettings of(Section scope) {
        Function<String, String> text = key -> scope.text(key).orElse("").strip();
        Function<String, Optional<Boolean>> flag = key -> scope.text(key).map(given -> scope.flag(key, false));
        for (String key : List.of("where", "exclude-columns")) {
            if (scope.keys().contains(key)
                    && scope.texts(key).stream()
                            .allMatch(given -> given.isBlank() || given.strip().equalsIgnoreCase(key))) {
                throw scope.error(key, "is empty, so everything would be copied; fill it in, or remove it");
            }
        }
        if (scope.keys().contains("buckets") != scope.keys().contains("clustered-by")) {
            throw scope.error("buckets", "and clustered-by go together; give both");
        } else if (!text.apply("to-table").isEmpty() && !scope.flag("copy-data", false)) {
            throw scope.error("to-table", "has no effect without copy-data: true; add that, or remove it");
        }
        return new ObjectSettings(
                flag.apply("compare-ddl").orElse(null),
                text.apply("rename"),
                SettingsFile.patterns(scope, "exclude-columns"),
                text.apply("where").replaceFirst("(?i)^WHERE\\b", "").strip(),
                scope.flag("copy-data", false),
                text.apply("to-table"),
                scope.constant("existing-rows", ExistingRows.values()).orElse(null),
                SettingsFile.patterns(scope, "key-columns"),
                scope.constant("load-method", LoadMethod.values()).orElse(null),
                flag.apply("source-staging").orElse(null),
                text.apply("map"),
                text.apply("colocate"),
                new HiveLayout(
                        text.apply("path"),
                        SettingsFile.patterns(scope, "partitioned-by"),
                        SettingsFile.patterns(scope, "clustered-by"),
                        scope.number("buckets", 0, 1, 100_000)),
                ConflictPolicy.of(scope));
    }

    /** These settings, and the wider scope's wherever these say nothing. Exclusions and conditions add up. */
    ObjectSettings within(ObjectSettings wider) {
        BinaryOperator<String> either = (own, other) -> own.isEmpty() ? other : own;
        return new ObjectSettings(
                compareDdl != null ? compareDdl : wider.compareDdl,
                rename,
                Stream.concat(excludedColumns.stream(), wider.excludedColumns.stream())
                        .toList(),
                both(where, wider.where),
                copyData || wider.copyData,
                toTable,
                existingRows != null ? existingRows : wider.existingRows,
                keyColumns.isEmpty() ? wider.keyColumns : keyColumns,
                loadMethod != null ? loadMethod : wider.loadMethod,
                sourceStaging != null ? sourceStaging : wider.sourceStaging,
                either.apply(map, wider.map),
                either.apply(colocate, wider.colocate),
                layout.equals(HiveLayout.PLAIN) ? wider.layout : layout,
                conflicts.within(wider.conflicts));
    }

    /** The condition that two hold, of which either may be empty. */
    static String both(String one, String other) {
        return one.isEmpty() || other.isEmpty() ? one + other : "(" + one + "\n) AND (" + other + "\n)";
    }

    public boolean excludes(String column) {
        return excludedColumns.stream().anyMatch(column::equalsIgnoreCase);
    }

    public boolean stagesOnSource() {
        return Boolean.TRUE.equals(sourceStaging);
    }
}
