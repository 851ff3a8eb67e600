package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.compare.Comparison;
import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.model.DataReport;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.Afresh;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@link Recovery} on the jobs of this process. */
final class JobRecovery implements Recovery {
    private final Function<String, JobRunner> runners;
    private final Registry registry;
    private final Path dataDir;

    JobRecovery(Function<String, JobRunner> runners, Registry registry, Path dataDir) {
        this.runners = runners;
        this.registry = registry;
        this.dataDir = dataDir;
    }

    @Override
    public Detached detach(String job) {
        JobRunner runner = runners.apply(job);
        runner.audit("detach");
        return new Detached(runner.detach("at an operator's request"), runner.status());
    }

    @Override
    public Rejoined rejoin(String name, @Nullable String from, boolean execute) {
        JobRunner runner = runners.apply(name);
        runner.awaitStarted();
        JobSettings job = runner.job();
        runner.requireSource(from);
        if (!Resyncs.hasLostItsPlace(runner)) {
            throw TandemException.refused(
                    "NOT_DETACHED",
                    "job " + name + " is " + runner.state().label()
                            + ", and is neither detached nor at a gap in a log; 'tandem sync' mends the rows of a job that runs");
        } else if (execute && from == null && job.bidirectional()) {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    "say whose row wins where both nodes have the key, with --from " + job.source() + " or --from "
                            + job.target());
        }
        String winner = requireNonNullElse(from, job.source().name());
        String other = winner.equals(job.source().name())
                ? job.target().name()
                : job.source().name();
        DataReport differences = new Comparison(
                        job, job.compare().with("catch-up: 0s", job.source()), dataDir, List.of())
                .compare(false)
                .withoutRows();
        if (execute) {
            runner.audit("rejoin --from " + winner);
            Resyncs.afresh(runner, new Afresh(winner, job.bidirectional()));
            runner.info()
                    .write(
                            InfoCode.JOB_REJOINED,
                            "rejoined, with the rows of " + winner + " winning: "
                                    + differences.counts().summary());
        }
        return new Rejoined(winner, other, job.bidirectional(), execute, differences);
    }

    @Override
    public SwitchedOver switchover(String name, Duration quiet, Duration timeout) {
        JobRunner runner = runners.apply(name);
        synchronized (runner.ddlLock()) {
            runner.awaitStarted();
            runner.audit("switchover");
            DataReport verified = new Switchover(runner, registry, dataDir, timeout).run(quiet);
            JobStatus turned = runner.awaitStarted();
            return new SwitchedOver(
                    runner.job().source().name(), runner.job().target().name(), verified, turned);
        }
    }
}
