package dev.tandem.cli;

import dev.tandem.job.Check;
import dev.tandem.model.Lines;
import dev.tandem.spi.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The outcome of a check, as a list or as a script for an administrator. */
final class CheckText {
    private CheckText() {}

    static List<String> list(Check.Report report) {
        return report.findings().isEmpty()
                ? List.of("All prerequisites are met.")
                : report.findings().stream().map(Finding::toString).toList();
    }

    static List<String> script(Check.Report report) {
        List<String> lines = new ArrayList<>();
        report.findings().stream()
                .collect(Collectors.groupingBy(Finding::node, LinkedHashMap::new, Collectors.toList()))
                .forEach((node, findings) -> {
                    lines.add("-- On " + node + ", as a superuser, in the job's database:");
                    for (Finding finding : findings) {
                        boolean restart = finding.fix().contains("restart");
                        lines.add("-- "
                                + Lines.single(finding.problem()
                                        + (finding.sql().isEmpty()
                                                ? "; " + finding.fix()
                                                : restart ? " (restart the server afterwards)" : "")));
                        finding.sql().forEach(sql -> lines.add(sql + ";"));
                    }
                });
        return lines.isEmpty() ? List.of("-- All prerequisites are met.") : lines;
    }
}
