package dev.tandem.compare;

import dev.tandem.config.Share;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowCounts;
import dev.tandem.model.TandemException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds the reports of a comparison's shares up to one. */
public final class Shares {
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private Shares() {}

    public static DataReport merge(List<DataReport> given) {
        List<DataReport> reports =
                given.stream().sorted(Comparator.comparing(DataReport::started)).toList();
        DataReport first = reports.get(0);
        DataReport last = Collections.max(reports, Comparator.comparing(DataReport::ended));
        if (reports.stream()
                .anyMatch(report -> !report.fingerprint().equals(first.fingerprint())
                        || report.tables().size() != first.tables().size())) {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    "the reports are of different comparisons; run every share with the same nodes, tables and options");
        }
        Set<Share> shares = new HashSet<>();
        for (DataReport report : reports) {
            if (!shares.add(Share.parse(report.share()).orElse(Share.ALL))) {
                throw TandemException.refused(
                        "BAD_REQUEST", "share " + report.share() + " is given twice; give each report once");
            }
        }
        int count = shares.iterator().next().count();
        if (shares.size() > 1 && shares.contains(Share.ALL)) {
            throw TandemException.refused(
                    "BAD_REQUEST", "one report is of the whole comparison; give the shares' reports alone");
        }
        Stream<String> missing = IntStream.range(0, count)
                .mapToObj(index -> new Share(index, count))
                .filter(share -> !shares.contains(share))
                .map(share -> "share " + share.label() + " is missing");
        return new DataReport(
                        first.job(),
                        first.verdict(),
                        first.started(),
                        last.ended(),
                        spanning(first.source(), last.source()),
                        spanning(first.target(), last.target()),
                        "",
                        first.fingerprint(),
                        RowCounts.NONE,
                        Stream.of(union(reports, DataReport::problems).stream(), missing, pauses(reports))
                                .flatMap(lines -> lines)
                                .toList(),
                        union(reports, DataReport::notes),
                        List.of())
                .with(IntStream.range(0, first.tables().size())
                        .mapToObj(number -> table(
                                reports.stream()
                                        .map(report -> report.tables().get(number))
                                        .toList(),
                                shares.size() == count))
                        .toList());
    }

    /** A report that is left over from an earlier day must not stand in for a share that has failed. */
    private static Stream<String> pauses(List<DataReport> byStart) {
        List<String> pauses = new ArrayList<>();
        Instant busyUntil = byStart.get(0).ended();
        for (DataReport report : byStart) {
            if (report.started().isAfter(busyUntil.plus(LONGEST_PAUSE))) {
                pauses.add("share " + report.share()
                        + " began over an hour after the ones before it had ended; run those again");
            }
            busyUntil = Collections.max(List.of(busyUntil, report.ended()));
        }
        return pauses.stream();
    }

    private static DataReport.Node spanning(DataReport.Node first, DataReport.Node last) {
        return new DataReport.Node(
                first.name(), first.product(), first.address(), first.positionAtStart(), last.positionAtEnd());
    }

    private static <T> List<String> union(List<T> shares, Function<T, List<String>> lines) {
        return shares.stream().map(lines).flatMap(List::stream).distinct().toList();
    }

    private static DataReport.Table table(List<DataReport.Table> shares, boolean complete) {
        DataReport.Table first = shares.get(0);
        RowCounts counts = shares.stream().map(DataReport.Table::counts).reduce(RowCounts.NONE, RowCounts::plus);
        List<String> problems = union(shares, DataReport.Table::problems);
        return new DataReport.Table(
                side(shares.stream().map(DataReport.Table::source).toList()),
                side(shares.stream().map(DataReport.Table::target).toList()),
                DataReport.Verdict.of(counts, complete && problems.isEmpty()),
                first.method(),
                first.key(),
                first.columns(),
                shares.stream()
                        .map(DataReport.Table::parts)
                        .reduce((one, other) -> new DataReport.Parts(
                                one.all() + other.all(),
                                one.fetched() + other.fetched(),
                                one.resumed() + other.resumed()))
                        .orElseThrow(),
                counts,
                problems,
                union(shares, DataReport.Table::notes),
                shares.stream().flatMap(share -> share.rows().stream()).toList());
    }

    private static DataReport.Side side(List<DataReport.Side> shares) {
        return new DataReport.Side(
                shares.get(0).name(),
                shares.stream().mapToLong(DataReport.Side::rows).sum(),
                HexFormat.of()
                        .toHexDigits(shares.stream()
                                .map(DataReport.Side::digest)
                                .mapToLong(HexFormat::fromHexDigitsToLong)
                                .sum()));
    }
}
