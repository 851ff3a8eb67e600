package dev.tandem.cli;

import static dev.tandem.cli.TandemCommand.CLEAN;
import static dev.tandem.cli.TandemCommand.FINDINGS;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tandem.config.CopyShare;
import dev.tandem.config.JobDefinition;
import dev.tandem.config.JobSettings;
import dev.tandem.config.Settings;
import dev.tandem.copy.RunReport;
import dev.tandem.job.JobOperations;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Jobs;
import dev.tandem.job.Operations;
import dev.tandem.job.Outcome;
import dev.tandem.model.Lines;
import dev.tandem.model.TandemException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The verbs under {@code tandem job}. A copy runs in the daemon if one answers, and otherwise in this process. */
@Command(
        name = "job",
        description = "Create, run, change and look at jobs.",
        footer = {
            "",
            "Examples:",
            "  tandem job move nightly",
            "  tandem job move -f datamover.xml",
            "  tandem job move nightly --partition 0/4",
            "  tandem job restart nightly",
            "  tandem job edit nightly -f nightly.yml"
        })
final class JobCommand {

    /** A little longer than the repository takes to give up on a run whose pod has died. */
    private static final Duration EARLIER_ATTEMPT = Duration.ofSeconds(20);

    /** How a verb that starts a run follows it. */
    static final class Following {
        @Option(
                names = "--detach",
                description = "Leave a copy to the daemon, and return once it has passed its checks.")
        boolean detach;

        @Option(names = "--progress", description = "Draw the progress bar also where standard error is no terminal.")
        boolean progress;
    }

    /** What {@code job status --json} prints. */
    record Details(@JsonUnwrapped JobStatus job, List<RunReport> runs) {}

    @ParentCommand
    TandemCommand root;

    @Command(name = "create", description = "Check a job against its nodes, compare its DDL, and keep it.")
    int create(@Mixin JobChoice job) {
        return defined(root.anywhere(operations -> operations.jobs().create(job.request())), "created");
    }

    @Command(name = "edit", description = "Replace a job's settings, and take its source's tables as they are now.")
    int edit(@Mixin JobChoice job) {
        return defined(at(job.name, operations -> operations.jobs().edit(job.request())), "edited");
    }

    private int defined(Outcome outcome, String verb) {
        root.print(
                outcome,
                Stream.concat(
                                outcome.notes().stream().map(note -> "Note: " + note),
                                Stream.of("Job " + outcome.job().name() + " is " + verb + "."))
                        .toList());
        return CLEAN;
    }

    @Command(name = "move", description = "Create a job and start it. A copy runs to its end.")
    int move(@Mixin JobChoice job, @Mixin Following following, @Mixin ShareOptions shares) {
        Optional<CopyShare> share =
                shares.of(job.name, () -> settingsOf(job.request()).name());
        if (share.isPresent()) {
            JobDefinition.Given file = job.request().file();
            if (file != null) {
                root.file().settings().reader().define(file, this::note);
            }
            return run(share.get(), file, following, Operations::start);
        }
        return run(following, operations -> {
            Outcome outcome = operations.jobs().move(job.request());
            outcome.notes().forEach(this::note);
            return outcome.job();
        });
    }

    private void note(String text) {
        root.errors().println(Lines.single("Note: " + text));
    }

    @Command(name = "start", description = "Start a job that is not running. A copy begins anew, and runs to its end.")
    int start(@Parameters(paramLabel = "JOB") String job, @Mixin Following following) {
        // No journal has this run's id, so the share begins anew.
        return CopyShare.named(job, UUID.randomUUID().toString())
                .map(share -> run(share, null, following, Operations::start))
                .orElseGet(() -> run(following, operations -> operations.start(job)));
    }

    @Command(
            name = "restart",
            description =
                    "Resume a copy that has failed or was stopped, without its finished parts; stop and start any other job.")
    int restart(@Parameters(paramLabel = "JOB") String job, @Mixin Following following, @Mixin ShareOptions shares) {
        return shares.of(job, () -> job)
                .map(share -> run(share, null, following, Operations::restart))
                .orElseGet(() -> run(following, operations -> operations.restart(job)));
    }

    private JobSettings settingsOf(JobOperations.Request request) {
        try (Jobs jobs = root.inProcess()) {
            return jobs.settingsOf(request);
        }
    }

    /** A share is the only job of its process, and no daemon hears of it. */
    private <T> T inShare(CopyShare share, JobDefinition.@Nullable Given file, Function<Operations, T> work) {
        if (root.remote().isPresent()) {
            throw TandemException.refused(
                    "BAD_USAGE", "a share runs in its own process; remove --server, or unset TANDEM_SERVER");
        }
        JobSettings job =
                settingsOf(new JobOperations.Request(share.job(), file)).sharedAs(share);
        Settings all = root.file().settings();
        try (Jobs jobs = new Jobs(new Settings(
                all.dataDir(),
                all.http(),
                all.repository(),
                all.nodes(),
                Map.of(job.name(), job),
                all.reader(),
                all.again()))) {
            return work.apply(jobs);
        }
    }

    /** Works where the job or the share of this name runs. */
    private <T> T at(@Nullable String name, Function<Operations, T> work) {
        Optional<CopyShare> share = Optional.ofNullable(name).flatMap(given -> CopyShare.named(given, ""));
        return share.isPresent() ? inShare(share.get(), null, work) : root.anywhere(work);
    }

    private int run(
            CopyShare share,
            JobDefinition.@Nullable Given file,
            Following following,
            BiFunction<Operations, String, JobStatus> start) {
        if (following.detach) {
            throw TandemException.refused("BAD_USAGE", "a share runs in its own process; remove --detach");
        }
        return ended(inShare(share, file, operations -> {
            operations.await(share.name(), EARLIER_ATTEMPT);
            return follow(operations, start.apply(operations, share.name()), following);
        }));
    }

    private int run(Following following, Function<Operations, JobStatus> start) {
        return ended(
                following.detach
                        ? start.apply(root.daemon())
                        : root.anywhere(operations -> follow(operations, start.apply(operations), following)));
    }

    private int ended(JobStatus status) {
        root.print(status, StatusText.of(status));
        boolean well = status.healthy() && status.state() != JobStatus.State.STARTING;
        return status.state() == JobStatus.State.DONE && !well ? FINDINGS : TandemCommand.exitStatus(status, well);
    }

    private JobStatus follow(Operations operations, JobStatus started, Following following) {
        JobStatus status = started;
        try (RowsBar bar = new RowsBar(status.name(), root.errors(), following.progress)) {
            while (status.kind() != JobSettings.Kind.REPLICATE && status.state() == JobStatus.State.RUNNING) {
                status = operations.await(status.name(), bar.refresh()).job();
                if (status.run() != null) {
                    bar.show(status.run());
                }
            }
        }
        return status;
    }

    @Command(
            name = "stop",
            description =
                    "Stop a job and its schedule until it, or the daemon, is started again. The nodes keep their logs for a replicate job.")
    int stop(@Parameters(paramLabel = "JOB") String job) {
        JobStatus status = at(job, operations -> operations.stop(job));
        root.print(status, StatusText.of(status));
        return CLEAN;
    }

    @Command(
            name = "delete",
            description = "Forget a job and its runs, and remove its staging tables. Copied rows stay.")
    int delete(
            @Parameters(paramLabel = "JOB") String job,
            @Option(names = "--force", description = "Leave the nodes as they are, as for one that is gone.")
                    boolean force) {
        List<String> notes = at(job, operations -> operations.jobs().delete(job, force));
        root.print(
                notes,
                List.of(
                        notes.isEmpty()
                                ? "Job " + job + " is deleted."
                                : "Its runs are deleted; " + String.join("; ", notes) + "."));
        return CLEAN;
    }

    @Command(name = "list", description = "List all jobs, each with its state and its last run.")
    int list() {
        List<JobStatus> jobs = root.anywhere(Operations::status);
        root.print(jobs, RunText.list(jobs));
        return CLEAN;
    }

    @Command(name = "status", description = "Show one job, and its runs.")
    int status(
            @Parameters(paramLabel = "JOB") String job,
            @Option(names = "--runs", defaultValue = "10", description = "How many. Default: 10") int limit) {
        Details details = at(
                job,
                operations ->
                        new Details(operations.status(job), operations.jobs().runs(job, limit)));
        root.print(
                details,
                Stream.concat(
                                StatusText.of(details.job()).stream(),
                                details.runs().stream().skip(1).map(run -> "  " + RunText.summary(run)))
                        .toList());
        return details.job().clean() || details.job().state() == JobStatus.State.STOPPED ? CLEAN : FINDINGS;
    }
}
