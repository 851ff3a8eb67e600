package dev.tandem.cli;

import dev.tandem.job.JobStatus;
import dev.tandem.job.Usage;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.schema.compare.DdlReport;
import dev.tandem.state.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A job's status for people to read. */
final class StatusText {
    private static final int MOST_COPYING_TABLES = 20;

    private StatusText() {}

    static List<String> of(JobStatus job) {
        List<String> lines = new ArrayList<>();
        lines.add(job.name() + ": " + job.state().label()
                + (job.daemon() == null || job.state() == JobStatus.State.STANDBY ? "" : " on " + job.daemon())
                + (job.problem().isEmpty() ? "" : ". " + job.problem()));
        DdlReport compared = job.run() == null ? job.mismatch() : job.run().ddl();
        lines.addAll(compared == null ? List.of() : DdlReportText.differences(compared));
        lines.addAll(job.run() == null ? List.of() : RunText.of(job.run()));
        JobStatus.Timing timing = job.timing();
        if (timing != null) {
            lines.add("  schedule " + timing.schedule() + ": "
                    + (timing.nextRun() == null ? "not being kept" : "next run at " + timing.nextRun())
                    + (timing.overdueSeconds() > 0
                            ? String.format(Locale.ROOT, ", overdue by %.0f s", timing.overdueSeconds())
                            : ""));
        }
        job.directions().forEach(direction -> lines.addAll(of(direction)));
        job.budgets().stream().filter(Usage::isHalfUsed).forEach(usage -> lines.add("  " + usage));
        job.directions().stream()
                .filter(direction -> direction.parkedRows() > 0)
                .forEach(direction -> lines.add("  Rows parked on %s: %d (see 'tandem conflicts list %s')"
                        .formatted(direction.target(), direction.parkedRows(), job.name())));
        job.directions().stream()
                .filter(direction -> direction.heldEvents() + direction.failedEvents() > 0)
                .forEach(direction ->
                        lines.add("  DDL events on %s: %d held or waiting, %d failed (see 'tandem ddl list %s')"
                                .formatted(
                                        direction.target(),
                                        direction.heldEvents(),
                                        direction.failedEvents(),
                                        job.name())));
        return lines;
    }

    private static List<String> of(DirectionStatus direction) {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "  %s -> %s: lag %.1f s, %d tables live, %,d rows applied, %,d copied, %,d lost conflicts%s",
                direction.source(),
                direction.target(),
                direction.lagSeconds(),
                direction.liveTables(),
                direction.rowsApplied(),
                direction.rowsCopied(),
                direction.writesLost(),
                direction.waitingFor().isEmpty() ? "" : ", waiting for " + direction.waitingFor()));
        String copying = TableState.Status.COPYING.label();
        direction.tables().stream()
                .filter(table -> !table.state().equals(copying))
                .forEach(table -> lines.add("    " + table.name() + ": " + table.state() + ", " + table.reason()));
        direction.tables().stream()
                .filter(table -> table.state().equals(copying))
                .limit(MOST_COPYING_TABLES)
                .forEach(table -> lines.add(String.format(
                        Locale.ROOT,
                        "    %s: copying, %d%%, %,d rows (%s)",
                        table.name(),
                        table.percentCopied(),
                        table.rowsCopied(),
                        table.reason())));
        long more = direction.count(TableState.Status.COPYING) - MOST_COPYING_TABLES;
        if (more > 0) {
            lines.add("    and " + more + " more tables to copy");
        }
        return lines;
    }
}
