package dev.tandem.cli;

import dev.tandem.schema.compare.DdlReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A DDL comparison for people to read. */
final class DdlReportText {
    private DdlReportText() {}

    /** Each table's differences side by side, and then the statements that end them. */
    static List<String> differences(DdlReport report) {
        List<String> lines = new ArrayList<>();
        report.differences().stream()
                .collect(Collectors.groupingBy(DdlReport.Entry::table, LinkedHashMap::new, Collectors.toList()))
                .forEach((table, entries) -> {
                    lines.addAll(Columns.aligned(
                            "",
                            Stream.concat(
                                            Stream.of(List.of(table, report.source(), report.target())),
                                            entries.stream()
                                                    .map(entry -> List.of(
                                                            "  " + entry.aspect(), entry.onSource(), entry.onTarget())))
                                    .toList()));
                    lines.add("  -- On " + report.target() + ":");
                    entries.stream()
                            .flatMap(entry -> entry.fix().stream())
                            .distinct()
                            .forEach(sql -> lines.add("  " + sql + ";"));
                    entries.stream()
                            .filter(entry -> entry.fix().isEmpty())
                            .forEach(entry -> lines.add(
                                    "  -- No ALTER changes the " + entry.aspect() + "; create the table anew."));
                    lines.add("");
                });
        return lines;
    }

    static List<String> of(DdlReport report) {
        List<String> lines = differences(report);
        report.skipped().forEach(table -> lines.add("Skipped " + table));
        lines.add(counted(report.differences().size(), "difference") + " in "
                + counted(report.tablesCompared(), "table") + " compared.");
        return lines;
    }

    private static String counted(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
