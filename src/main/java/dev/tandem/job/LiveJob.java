package dev.tandem.job;

import dev.tandem.compare.Replicator;
import dev.tandem.config.JobSettings;
import dev.tandem.model.KeyRange;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.Replication;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A replicate job as a comparison of its two nodes sees it. */
final class LiveJob implements Replicator {
    private static final Duration POLL = Duration.ofMillis(20);

    /** A job that somebody has stopped is often started again in a moment. */
    private static final Duration PATIENCE_WHEN_STOPPED = Duration.ofSeconds(60);

    private final JobRunner runner;
    private final boolean reversed;

    LiveJob(JobRunner runner, JobSettings compared) {
        this.runner = runner;
        this.reversed = !runner.job().source().equals(compared.source());
    }

    /** Those of the runners whose changes may be on their way between a job's nodes. */
    static List<Replicator> between(JobSettings compared, List<Runner> runners) {
        return runners.stream()
                .filter(JobRunner.class::isInstance)
                .map(JobRunner.class::cast)
                .filter(runner -> compared.replicates()
                        ? runner.job().name().equals(compared.name())
                        : Set.of(runner.job().source(), runner.job().target())
                                .equals(Set.copyOf(List.of(compared.source(), compared.target()))))
                .map(runner -> new LiveJob(runner, compared))
                .filter(job -> !job.isHalted() || Editor.hasStarted(job.runner.job()))
                .map(Replicator.class::cast)
                .toList();
    }

    @Override
    public String job() {
        return runner.job().name();
    }

    /** The job works with its target's names, which that node may spell in another letter case. */
    @Override
    public List<TableName> carried(List<TableName> onSource, List<TableName> onTarget) {
        JobSettings job = runner.job();
        List<TableName> read = reversed ? onTarget : onSource;
        List<TableName> written = reversed ? onSource : onTarget;
        boolean carried = job.tables().selects(read.get(0))
                && job.scopes()
                        .onTarget(read.get(0))
                        .toString()
                        .equalsIgnoreCase(written.get(0).toString());
        return !carried
                ? List.of()
                : Stream.concat(read.stream().map(job.scopes()::onTarget), written.stream())
                        .distinct()
                        .toList();
    }

    @Override
    public Optional<Watch> watch(Consumer<Transaction> writes, Duration patience) {
        Instant began = Instant.now();
        do {
            Optional<Watch> watch = runner.running()
                    .flatMap(run -> watch(run, writes, Duration.between(Instant.now(), began.plus(patience))));
            if (watch.isPresent()) {
                return watch;
            }
            LockSupport.parkNanos(POLL.toNanos());
        } while (Instant.now().isBefore(began.plus(patience))
                && runner.state() != JobStatus.State.FAILED
                && !(isHalted() && Instant.now().isAfter(began.plus(PATIENCE_WHEN_STOPPED))));
        return Optional.empty();
    }

    private static Optional<Watch> watch(Replication run, Consumer<Transaction> writes, Duration patience) {
        Runnable end = run.watch(writes);
        Watch watch = new Watch() {
            @Override
            public boolean catchUp(Duration longest) {
                return JobRunner.hasCaughtUp(run, Instant.now().plus(longest));
            }

            @Override
            public void close() {
                end.run();
            }
        };
        if (watch.catchUp(patience)) {
            return Optional.of(watch);
        }
        watch.close();
        return Optional.empty();
    }

    @Override
    public boolean isHalted() {
        return runner.state() == JobStatus.State.STOPPED || runner.state() == JobStatus.State.FAILED;
    }

    @Override
    public Optional<String> trouble(TableName table) {
        return runner.running()
                .map(run -> run.trouble(table)
                        .map(state -> "it is " + state.status().label() + " in job " + job() + ": " + state.reason()))
                .orElse(Optional.of("job " + job() + " is not running"));
    }

    /** Never after a gap in a log, when the job's resync would copy every table. */
    @Override
    public void resync(TableName table, List<KeyRange> ranges, String from) {
        runner.requireSource(from);
        runner.running().orElseThrow(runner::notRunning).resync(table.toString(), ranges, from);
    }
}
