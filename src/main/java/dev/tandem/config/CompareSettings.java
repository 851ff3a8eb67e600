package dev.tandem.config;

import dev.tandem.model.RowCounts;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a job's rows are compared: its section {@code compare}, and over that what one request says.
 *
 * @param chunkSize the rows in an automatic range, or 0 to go by their width
 * @param keep how many rows of each outcome a report holds for a table
 * @param catchUp for how long a replicate job is waited for
 * @param scopes by table pattern, the narrowest last
 * @param tables narrows the job's tables down
 * @param queries none, or the source's and the target's
 */
public record CompareSettings(
        Method method,
        int maxActive,
        int chunkSize,
        RowCounts keep,
        Tolerance tolerance,
        boolean values,
        Duration catchUp,
        List<Map.Entry<String, CompareScope>> scopes,
        Share share,
        TableSelection tables,
        List<String> queries) {
    public static final CompareSettings DEFAULT = new CompareSettings(
            Method.AUTO,
            4,
            0,
            RowCounts.of(outcome -> outcome.isDifference() || outcome == RowOutcome.UNCHECKED ? 100 : 0),
            Tolerance.NONE,
            true,
            Duration.ofSeconds(60),
            List.of(),
            Share.ALL,
            new TableSelection(List.of(), List.of()),
            List.of());

    public enum Method {
        AUTO,
        CLIENT,
        INLINE,
        CHECKSUM;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final List<RowOutcome> KEPT =
            List.of(RowOutcome.EQUAL, RowOutcome.DIFFERENT, RowOutcome.ONLY_IN_SOURCE, RowOutcome.ONLY_IN_TARGET);

    private static final List<String> OF_JOB = List.of(
            "method",
            "max-active",
            "chunk-size",
            "keep",
            "float-tolerance",
            "time-tolerance",
            "values",
            "catch-up",
            "objects");

    private static final List<String> OF_REQUEST =
            List.of("partition", "tables", "exclude-tables", "source-query", "target-query");

    static CompareSettings of(Section compare, NodeSettings source) {
        return DEFAULT.overlaid(compare, List.of(), source);
    }

    /** {@code request} is YAML or JSON. */
    public CompareSettings with(String request, NodeSettings source) {
        return overlaid(Section.ofRequest(request), OF_REQUEST, source);
    }

    private CompareSettings overlaid(Section compare, List<String> moreKeys, NodeSettings source) {
        compare.allowing(Stream.of(OF_JOB, CompareScope.KEYS, moreKeys)
                .flatMap(List::stream)
                .toArray(String[]::new));
        List<Map.Entry<String, CompareScope>> all = new ArrayList<>(scopes);
        Optional.of(CompareScope.of(compare))
                .filter(scope -> !scope.equals(CompareScope.NONE))
                .ifPresent(scope -> all.add(Map.entry("*", scope)));
        Section objects = compare.section("objects");
        objects.keys().stream()
                .sorted(Comparator.comparing(name -> !name.contains("*")))
                .forEach(name -> all.add(Map.entry(
                        source.pattern(name.strip()),
                        CompareScope.of(objects.section(name).allowing(CompareScope.KEYS.toArray(String[]::new))))));
        List<String> both = Stream.of("source-query", "target-query")
                .flatMap(key -> compare.text(key).stream())
                .toList();
        if (both.size() == 1) {
            throw compare.error("source-query", "and target-query go together; give both");
        }
        Function<String, List<String>> patterns = key -> SettingsFile.patterns(compare, key).stream()
                .map(source::pattern)
                .toList();
        Section limits = compare.section("keep")
                .allowing(KEPT.stream().map(RowOutcome::label).toArray(String[]::new));
        return new CompareSettings(
                compare.constant("method", Method.values()).orElse(method),
                compare.number("max-active", maxActive, 1, 64),
                compare.number("chunk-size", chunkSize, 1, 1_000_000),
                RowCounts.of(outcome -> KEPT.contains(outcome)
                        ? limit(limits, outcome)
                        : outcome == RowOutcome.UNCHECKED ? limit(limits, RowOutcome.DIFFERENT) : 0),
                Tolerance.of(compare, tolerance),
                compare.flag("values", values),
                compare.duration("catch-up", catchUp),
                List.copyOf(all),
                compare.parsed(
                        "partition",
                        share,
                        Share::parse,
                        "a share such as 0/4, whose first number is not above its second"),
                new TableSelection(patterns.apply("tables"), patterns.apply("exclude-tables")),
                both);
    }

    private long limit(Section limits, RowOutcome outcome) {
        return limits.parsed(
                outcome.label(),
                keep.get(outcome),
                text -> text.equals("all")
                        ? Optional.of(Long.MAX_VALUE)
                        : Optional.of(text)
                                .filter(digits -> digits.matches("\\d{1,15}"))
                                .map(Long::valueOf),
                "a number of rows, or all");
    }

    public static boolean matches(String pattern, TableName table) {
        return new TableSelection(List.of(pattern), List.of()).includes(table);
    }

    /** The job's own settings for the table are the widest scope. */
    public CompareScope scopeOf(TableName table, ObjectSettings object) {
        return scopes.stream()
                .filter(scope -> matches(scope.getKey(), table))
                .map(Map.Entry::getValue)
                .reduce(
                        new CompareScope(object.keyColumns(), object.excludedColumns(), object.where(), List.of(), 0),
                        (wider, own) -> own.within(wider));
    }
}
