package dev.tandem.cli;

import static java.util.stream.Collectors.joining;

import dev.tandem.job.Recovery;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The verbs of {@link Recovery}. */
final class RecoveryCommands {
    private RecoveryCommands() {}

    @Command(
            name = "detach",
            description =
                    "Stop a job, and let go of the logs that its nodes keep for it. Only 'rejoin' starts it again.")
    static final class Detach implements Callable<Integer> {
        @ParentCommand
        TandemCommand root;

        @Parameters(paramLabel = "JOB")
        String job;

        @Override
        public Integer call() {
            Recovery.Detached detached =
                    root.anywhere(operations -> operations.recovery().detach(job));
            root.print(
                    detached,
                    List.of("Job %s is detached on %s. Once both nodes are up, run 'tandem rejoin %1$s'."
                            .formatted(job, String.join(" and ", detached.nodes()))));
            return TandemCommand.CLEAN;
        }
    }

    @Command(
            name = "rejoin",
            description =
                    "Merge the nodes of a job that is detached or has met a gap in a log, and start it. Only shows what that would do, until given --execute.")
    static final class Rejoin implements Callable<Integer> {
        @ParentCommand
        TandemCommand root;

        @Parameters(paramLabel = "JOB")
        String job;

        @Option(names = "--from", paramLabel = "NODE", description = "The node whose row wins where both have the key.")
        @Nullable
        String from;

        @Option(names = "--execute", description = "Do it. Each row that is overwritten is kept as a conflict record.")
        boolean execute;

        @Override
        public Integer call() {
            Recovery.Rejoined plan = root.daemon().recovery().rejoin(job, from, execute);
            List<String> lines = new ArrayList<>(plan.differences().problems());
            plan.differences().tables().stream()
                    .filter(table -> table.verdict() != DataReport.Verdict.EQUAL)
                    .forEach(table -> lines.add(of(table, plan)));
            if (lines.isEmpty()) {
                lines.add("The nodes are equal.");
            } else if (plan.merges()) {
                lines.add(
                        "A row that one node has deleted meanwhile comes back. To make %s equal to %s instead, run 'tandem resync %s --from %2$s'."
                                .formatted(plan.to(), plan.from(), job));
            }
            lines.add(
                    execute
                            ? "The job runs again. 'tandem wait " + job + "' returns when the nodes are in step."
                            : "Nothing was changed. Add --from " + plan.from() + " --execute to do this.");
            root.print(plan, lines);
            return execute || plan.differences().verdict() == DataReport.Verdict.EQUAL
                    ? TandemCommand.CLEAN
                    : TandemCommand.FINDINGS;
        }

        private static String of(DataReport.Table table, Recovery.Rejoined plan) {
            boolean fromSource = plan.differences().source().name().equals(plan.from());
            RowCounts counts = table.counts();
            return String.format(
                    Locale.ROOT,
                    "%s: %,d rows copied to %s, %,d %s, %,d overwritten on %3$s%s",
                    table.name(),
                    fromSource ? counts.onlyInSource() : counts.onlyInTarget(),
                    plan.to(),
                    fromSource ? counts.onlyInTarget() : counts.onlyInSource(),
                    plan.merges() ? "copied to " + plan.from() : "deleted on " + plan.to(),
                    counts.different(),
                    Stream.concat(
                                    counts.unchecked() == 0
                                            ? Stream.empty()
                                            : Stream.of(counts.unchecked() + " are being written"),
                                    table.problems().stream())
                            .map("; "::concat)
                            .collect(joining()));
        }
    }

    @Command(
            name = "switchover",
            description =
                    "Turn a one-way job around without a new copy, once the application has stopped writing to its source.")
    static final class Switchover implements Callable<Integer> {
        @ParentCommand
        TandemCommand root;

        @Parameters(paramLabel = "JOB")
        String job;

        @Option(
                names = "--quiet",
                paramLabel = "TIME",
                defaultValue = "3s",
                description = "For how long the source must be without writes. Default: 3s")
        String quiet;

        @Option(
                names = "--timeout",
                paramLabel = "TIME",
                defaultValue = "60s",
                description = "How long to wait for the job to catch up. Default: 60s")
        String timeout;

        @Override
        public Integer call() {
            Recovery.SwitchedOver result = root.daemon()
                    .recovery()
                    .switchover(job, TandemCommand.time("--quiet", quiet), TandemCommand.time("--timeout", timeout));
            root.print(
                    result,
                    Stream.concat(
                                    Stream.of(
                                            "Verified: "
                                                    + result.verified().counts().summary() + ".",
                                            "Job %s now runs %s -> %s. Point the application at %2$s."
                                                    .formatted(job, result.source(), result.target())),
                                    StatusText.of(result.job()).stream())
                            .toList());
            return TandemCommand.exitStatus(result.job(), result.job().clean());
        }
    }
}
