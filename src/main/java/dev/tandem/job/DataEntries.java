package dev.tandem.job;

import static java.util.stream.Collectors.joining;

import dev.tandem.compare.SyncReport;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.DataReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Words a comparison of rows, and a sync, for the info file. No entry holds a row's values. */
final class DataEntries {
    private DataEntries() {}

    static List<InfoEntry> of(DataReport report) {
        List<InfoEntry> entries = new ArrayList<>();
        report.problems().forEach(problem -> entries.add(InfoEntry.now(InfoCode.ROWS_UNCHECKED, problem)));
        for (DataReport.Table table : report.tables()) {
            if (table.verdict() != DataReport.Verdict.EQUAL) {
                entries.add(InfoEntry.now(
                        table.verdict() == DataReport.Verdict.DIFFERENT
                                ? InfoCode.ROWS_DIFFER
                                : InfoCode.ROWS_UNCHECKED,
                        Stream.concat(
                                        Stream.of(table.name() + ": "
                                                + table.counts().summary()),
                                        table.problems().stream())
                                .collect(joining("; "))));
            }
        }
        if (report.verdict() == DataReport.Verdict.EQUAL) {
            entries.add(InfoEntry.now(
                    InfoCode.ROWS_EQUAL,
                    report.tables().size() + " tables" + (report.share().isEmpty() ? "" : ", share " + report.share())
                            + ": " + report.counts().summary()));
        }
        return entries;
    }

    /** A preview leaves no entry. */
    static List<InfoEntry> of(SyncReport report) {
        return !report.executed()
                ? List.of()
                : Stream.concat(
                                report.tables().stream()
                                        .map(table -> InfoEntry.now(
                                                InfoCode.ROWS_SYNCED,
                                                "%s on %s is synced from %s: %s; what was overwritten is in %s"
                                                        .formatted(
                                                                table.name(),
                                                                report.to(),
                                                                report.from(),
                                                                table.summary(),
                                                                report.keptIn()))),
                                of(report.outcome()).stream())
                        .toList();
    }
}
