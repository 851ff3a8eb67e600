package dev.tandem.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.copy.RunReport;
import dev.tandem.job.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Runs for people to read. */
final class RunText {
    private RunText() {}

    static String summary(RunReport run) {
        return String.format(
                Locale.ROOT,
                "run %d: %s, started %s, %.1f s%s",
                run.number(),
                run.state().label(),
                run.started().truncatedTo(ChronoUnit.SECONDS),
                Duration.between(
                                        run.started(),
                                        requireNonNullElse(
                                                run.ended(),
                                                run.state() == RunReport.State.RUNNING ? Instant.now() : run.started()))
                                .toMillis()
                        / 1000.0,
                run.tableCount() == 0
                        ? ""
                        : String.format(Locale.ROOT, ", %,d rows of %d tables", run.rows(), run.tableCount()));
    }

    static List<String> of(RunReport run) {
        List<String> lines = new ArrayList<>(List.of("  " + summary(run)));
        if (!run.tables().isEmpty()) {
            lines.addAll(Columns.aligned(
                    "    ",
                    run.tables().stream()
                            .map(table -> List.of(
                                    table.source()
                                            + (table.source().equals(table.target()) ? "" : " -> " + table.target()),
                                    String.format(Locale.ROOT, "%,d rows", table.rows()),
                                    table.action(),
                                    table.method(),
                                    table.state()
                                            + (table.rowsResumed() == 0
                                                    ? ""
                                                    : String.format(
                                                            Locale.ROOT,
                                                            ", %,d rows from an earlier run",
                                                            table.rowsResumed()))))
                            .toList()));
        }
        Stream.ofNullable(run.data())
                .flatMap(data -> DataText.of(data, false).stream())
                .forEach(line -> lines.add(("    " + line).stripTrailing()));
        run.notes().forEach(note -> lines.add("  Note: " + note));
        run.errors().forEach(error -> lines.add("  Error: " + error));
        return lines;
    }

    static List<String> list(List<JobStatus> jobs) {
        return jobs.isEmpty()
                ? List.of("There is no job.")
                : Columns.aligned(
                        "",
                        Stream.concat(
                                        Stream.of(List.of("JOB", "KIND", "STATE", "SCHEDULE", "LAST RUN")),
                                        jobs.stream()
                                                .map(job -> List.of(
                                                        job.name(),
                                                        job.kind().label(),
                                                        job.state().label(),
                                                        job.timing() == null
                                                                ? ""
                                                                : job.timing().schedule(),
                                                        job.run() == null ? "" : summary(job.run()))))
                                .toList());
    }
}
