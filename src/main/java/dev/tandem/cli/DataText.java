package dev.tandem.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.compare.SyncReport;
import dev.tandem.model.DataReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison of rows, and a sync, for people to read. */
final class DataText {
    private static final int LONGEST_VALUE = 60;
    private static final int ROWS_SHOWN = 10;

    private DataText() {}

    /** With {@code allRows}, every kept row is shown, and not just a table's first ones. */
    static List<String> of(DataReport report, boolean allRows) {
        List<String> lines = new ArrayList<>(tables(report));
        report.tables().forEach(table -> lines.addAll(details(table, allRows ? Long.MAX_VALUE : ROWS_SHOWN)));
        report.problems().forEach(problem -> lines.add("Unchecked: " + problem));
        report.notes().forEach(note -> lines.add("Note: " + note));
        lines.add(verdict(report));
        return lines;
    }

    private static String verdict(DataReport report) {
        return String.format(
                Locale.ROOT,
                "%s and %s%s: %s. Rows: %s. %.1f s",
                report.source().name(),
                report.target().name(),
                report.share().isEmpty() ? "" : ", share " + report.share(),
                report.verdict().label(),
                report.counts().summary(),
                Duration.between(report.started(), report.ended()).toMillis() / 1000.0);
    }

    private static List<String> tables(DataReport report) {
        return report.tables().isEmpty()
                ? List.of()
                : Columns.aligned(
                        "",
                        report.tables().stream()
                                .map(table -> List.of(
                                        table.name(),
                                        table.verdict().label(),
                                        table.method(),
                                        table.counts().summary()))
                                .toList());
    }

    private static List<String> details(DataReport.Table table, long most) {
        List<String> lines = new ArrayList<>();
        table.problems().forEach(problem -> lines.add("  Unchecked: " + problem));
        table.notes().forEach(note -> lines.add("  Note: " + note));
        List<DataReport.KeptRow> shown = table.rows().stream().limit(most).toList();
        shown.forEach(row -> lines.add("  " + row.outcome().label().replace('-', ' ') + ": " + row(table, row)));
        long more = table.counts().differences()
                - shown.stream().filter(row -> row.outcome().isDifference()).count();
        if (more > 0 && !shown.isEmpty()) {
            lines.add(String.format(Locale.ROOT, "  and %,d more; see --keep, --html and --csv", more));
        }
        return lines.isEmpty()
                ? lines
                : Stream.concat(Stream.of("", table.name() + ":"), lines.stream())
                        .toList();
    }

    private static String row(DataReport.Table table, DataReport.KeptRow row) {
        if (row.source() == null && row.target() == null) {
            return row.differing().isEmpty() ? "a row" : String.join(", ", row.differing());
        }
        return Stream.concat(
                        Stream.of(key(table, row, DataText::value)),
                        row.differing().stream().map(column -> {
                            int place = table.columns().indexOf(column);
                            return column + " "
                                    + value(requireNonNull(row.source()).get(place)) + " | "
                                    + value(requireNonNull(row.target()).get(place));
                        }))
                .collect(joining("; "));
    }

    /** Such as "id=7"; for a table without a key, the whole row. Empty if values are left out. */
    static String key(DataReport.Table table, DataReport.KeptRow row, Function<@Nullable String, String> printed) {
        List<@Nullable String> values = row.source() != null ? row.source() : row.target();
        return values == null
                ? ""
                : IntStream.range(
                                0,
                                table.key().isEmpty()
                                        ? values.size()
                                        : table.key().size())
                        .mapToObj(place -> table.columns().get(place) + "=" + printed.apply(values.get(place)))
                        .collect(joining(", "));
    }

    private static String value(@Nullable String value) {
        return value == null
                ? "NULL"
                : value.matches("-?[\\d.]{1,40}")
                        ? value
                        : "'" + org.apache.commons.lang3.StringUtils.abbreviate(value, LONGEST_VALUE) + "'";
    }

    static List<String> of(SyncReport sync, boolean allRows) {
        return Stream.of(of(sync.before(), allRows), List.of(""), repairs(sync))
                .flatMap(List::stream)
                .toList();
    }

    static List<String> repairs(SyncReport sync) {
        List<String> lines = new ArrayList<>();
        if (sync.tables().isEmpty()) {
            lines.add("There is nothing to sync.");
            return lines;
        }
        lines.add((sync.executed() ? "Synced " : "To sync ") + sync.to() + " from " + sync.from() + ":");
        for (SyncReport.Table table : sync.tables()) {
            lines.add("  " + table.name() + ": " + table.summary());
            table.problems().forEach(problem -> lines.add("    " + problem));
        }
        DataReport after = sync.after();
        if (after == null) {
            lines.add("Nothing was changed. Add --execute to make these changes.");
        } else {
            lines.add("What was overwritten is in " + sync.keptIn() + ".");
            after.tables().stream()
                    .filter(table -> table.verdict() != DataReport.Verdict.EQUAL)
                    .forEach(table -> lines.add("  " + table.name() + " is still not equal: "
                            + table.counts().summary()));
            lines.add("Afterwards, " + verdict(after));
        }
        return lines;
    }
}
