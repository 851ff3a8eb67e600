package dev.tandem.job;

import dev.tandem.compare.Comparison;
import dev.tandem.compare.Replicator;
import dev.tandem.config.JobDefinition;
import dev.tandem.config.JobSettings;
import dev.tandem.copy.Comparisons;
import dev.tandem.copy.Copy;
import dev.tandem.copy.Progress;
import dev.tandem.copy.RunReport;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.info.InfoFile;
import dev.tandem.model.TandemException;
import dev.tandem.repository.History;
import dev.tandem.repository.JobStore;
import dev.tandem.repository.Repository;
import dev.tandem.scan.RangeRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a copy or a compare job: when it is asked to, and by its schedule. */
final class BatchRunner implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(BatchRunner.class);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);

    /** A run of this process. */
    private static final class Run {
        final Progress progress;
        final Copy copy;
        final CompletableFuture<RunReport> ended = new CompletableFuture<>();
        volatile @Nullable Comparison comparison;
        volatile boolean stopping;

        Run(JobSettings job, int number) {
            progress = new Progress(number);
            copy = new Copy(job, progress);
        }

        RunReport report() {
            return ended.isDone() ? ended.join() : progress.report(RunReport.State.RUNNING, null);
        }

        void stop() {
            stopping = true;
            copy.close();
            Optional.ofNullable(comparison).ifPresent(Comparison::stop);
        }
    }

    private final JobSettings job;
    private final @Nullable JobDefinition definition;
    private final JobStore store;
    private final Runs runs;
    private final History history;
    private final InfoFile info;
    private final Supplier<Comparison> comparisons;
    private final Optional<Timetable> timetable;
    private volatile @Nullable Run current;

    BatchRunner(
            JobSettings job,
            @Nullable JobDefinition definition,
            Path dataDir,
            Repository repository,
            Leases leases,
            Supplier<List<Replicator>> replicators) {
        this.timetable = Optional.ofNullable(job.schedule())
                .map(schedule -> new Timetable(job, schedule, repository.jobs(), leases));
        this.comparisons = () -> new Comparison(job, job.compare(), dataDir, replicators.get());
        this.job = job;
        this.definition = definition;
        this.store = repository.jobs();
        this.runs = new Runs(store, job.name());
        this.history = repository.history(job.name());
        this.info = new InfoFile(dataDir, job.name(), job.info(), history::addInfo);
    }

    @Override
    public JobSettings job() {
        return job;
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public InfoFile info() {
        return info;
    }

    @Override
    public void activate() {
        timetable.ifPresent(Timetable::keep);
    }

    @Override
    public boolean isElsewhere() {
        return owner().isPresent();
    }

    @Override
    public Optional<Owner> owner() {
        return timetable.flatMap(Timetable::other);
    }

    boolean isSuspended() {
        return timetable.filter(Timetable::isSuspended).isPresent();
    }

    /** A time that comes while the job runs is passed over. */
    void tick() {
        timetable.flatMap(Timetable::due).ifPresent(due -> new Thread(() -> runAt(due), job.name()).start());
    }

    private void runAt(Instant due) {
        try {
            // A run stores its job, which would undo another daemon's edit or deletion that this one has yet to hear
            // of.
            if (timetable.orElseThrow().isOursToRun()
                    && (definition == null || store.definitions().contains(definition))) {
                start(false, true);
            }
        } catch (RuntimeException e) {
            if (e instanceof TandemException refusal && refusal.code().equals("JOB_RUNNING")) {
                note(List.of(InfoEntry.now(
                        InfoCode.RUN_PASSED_OVER, "the run at " + due + " is left out, since another has not ended")));
            } else {
                LOG.warn(
                        "{}: the run at {} has not started: {}",
                        job.name(),
                        due,
                        Failures.explained(e).getMessage());
            }
        }
    }

    private boolean copies() {
        return job.kind() == JobSettings.Kind.COPY;
    }

    /** Checks the job against its nodes, and stores it. Returns the outcome as a run that has not begun. */
    RunReport create() {
        requireIdle();
        Run run = new Run(job, 0);
        try (Copy copy = run.copy) {
            plan(run, false);
            return run.progress.report(RunReport.State.DONE, null);
        }
    }

    /** Takes the source's tables as they are now. */
    void edit() {
        try (Copy copy = new Copy(job, new Progress(0))) {
            store.save(job.name(), definition, new JobStore.Edit(job.fingerprint(), Instant.now(), copy.columns()));
        }
    }

    /** A job that has changed in tandem.yml has been edited, and a table that is new to it is taken as it is. */
    private void plan(Run run, boolean resume) {
        CompletableFuture<Optional<JobStore.Edit>> stored = CompletableFuture.supplyAsync(
                () -> store.edit(job.name()).filter(edit -> edit.fingerprint().equals(job.fingerprint())),
                task -> new Thread(task, job.name() + " repository").start());
        Supplier<Map<String, List<String>>> pinned =
                () -> RangeRunner.resultOf(stored).map(JobStore.Edit::pins).orElse(Map.of());
        Map<String, List<String>> pins = new HashMap<>();
        if (copies()) {
            pins.putAll(run.copy.plan(resume, pinned));
        } else {
            Comparisons.run(job, run.progress);
        }
        pins.putAll(pinned.get());
        if (RangeRunner.resultOf(stored).isEmpty() || !pins.equals(pinned.get())) {
            store.save(
                    job.name(),
                    definition,
                    new JobStore.Edit(
                            job.fingerprint(),
                            RangeRunner.resultOf(stored)
                                    .map(JobStore.Edit::time)
                                    .orElse(Instant.now()),
                            pins));
        }
    }

    void requireIdle() {
        if (last().filter(run -> run.state() == RunReport.State.RUNNING).isPresent()) {
            throw runs.running();
        }
    }

    /**
     * Returns once the job has passed its checks, and throws if it does not.
     *
     * @param exists whether there is a job to which such a failure would belong
     */
    void start(boolean resume, boolean exists) {
        Run run = claim(resume);
        try {
            if (exists) {
                runs.begin(run.report());
            }
            info.requireWritable();
            plan(run, resume);
            if (!exists) {
                runs.begin(run.report());
            }
        } catch (RuntimeException e) {
            end(
                    run,
                    e,
                    exists
                            && !(e instanceof TandemException known
                                    && known.code().equals("JOB_RUNNING")));
            throw e;
        }
        new Thread(() -> supervise(run, resume), job.name()).start();
    }

    private synchronized Run claim(boolean resume) {
        Optional<RunReport> last = last();
        if (last.filter(run -> run.state() == RunReport.State.RUNNING).isPresent()) {
            throw runs.running();
        } else if (resume
                && last.filter(run -> run.state() == RunReport.State.DONE).isPresent()) {
            throw TandemException.refused(
                    "NOTHING_TO_RESTART",
                    "the last run of job " + job.name() + " is done; 'tandem job start " + job.name()
                            + "' begins another");
        }
        Run run = new Run(job, last.map(RunReport::number).orElse(0) + 1);
        current = run;
        return run;
    }

    private void compare(Run run, boolean resume) {
        Comparison comparison = comparisons.get();
        run.comparison = comparison;
        if (run.stopping) {
            comparison.stop();
        }
        run.progress.compared(comparison.compare(resume));
    }

    private void supervise(Run run, boolean resume) {
        CompletableFuture<@Nullable Throwable> work = CompletableFuture.runAsync(
                        () -> {
                            info.write(
                                    InfoCode.RUN_STARTED,
                                    "run " + run.report().number() + " has started, " + job.source() + " -> "
                                            + job.target());
                            if (copies()) {
                                run.copy.run();
                            } else {
                                compare(run, resume);
                            }
                        },
                        task -> new Thread(task, job.name()).start())
                .handle((done, failure) -> failure == null ? null : failure.getCause());
        while (work.thenApply(failure -> false)
                .completeOnTimeout(true, 1, TimeUnit.SECONDS)
                .join()) {
            try {
                if (runs.update(run.report())) {
                    run.stop();
                }
            } catch (TandemException e) {
                LOG.debug("{}", e.getMessage());
            }
        }
        end(run, work.join(), true);
    }

    /** The journal goes only once the repository knows that the run is done: without either, a restart would append twice. */
    private void end(Run run, @Nullable Throwable failure, boolean recorded) {
        RunReport report = run.progress.report(
                failure == null
                        ? RunReport.State.DONE
                        : run.stopping ? RunReport.State.STOPPED : RunReport.State.FAILED,
                failure == null || run.stopping ? null : Failures.explained(failure));
        try (Copy copy = run.copy) {
            if (recorded) {
                note(RunEntries.of(report));
                runs.update(report);
            }
            if (failure == null && copies()) {
                copy.clear();
            }
        } catch (TandemException e) {
            note(List.of(InfoEntry.now(
                    InfoCode.RUN_NOTE,
                    "run " + report.number() + " has left its working tables behind: " + e.getMessage())));
        } finally {
            run.ended.complete(report);
        }
    }

    private void note(List<InfoEntry> entries) {
        try {
            info.write("-", entries);
        } catch (TandemException e) {
            LOG.error("{}", e.getMessage());
        }
    }

    private Optional<RunReport> last() {
        Run run = current;
        return run != null && !run.ended.isDone()
                ? Optional.of(run.report())
                : runs.newest(1).stream().findFirst();
    }

    List<RunReport> runs(int limit) {
        return runs.newest(limit);
    }

    @Override
    public JobStatus status() {
        try {
            return statusOf(last());
        } catch (TandemException e) {
            return JobStatus.of(job.name(), job.kind(), JobStatus.State.RETRYING, e, info.counts());
        }
    }

    private JobStatus statusOf(Optional<RunReport> last) {
        JobStatus.State state = last.map(run -> switch (run.state()) {
                    case RUNNING -> JobStatus.State.RUNNING;
                    case DONE -> JobStatus.State.DONE;
                    case STOPPED -> JobStatus.State.STOPPED;
                    case FAILED, INTERRUPTED -> JobStatus.State.FAILED;
                })
                .orElse(JobStatus.State.READY);
        return new JobStatus(
                job.name(),
                job.kind(),
                state,
                last.map(RunReport::problem).orElse(""),
                info.counts(),
                List.of(),
                last.orElse(null),
                timetable
                        .map(times -> times.timing(state == JobStatus.State.RUNNING))
                        .orElse(null),
                null,
                List.of(),
                timetable
                        .filter(Timetable::isAnothers)
                        .map(times -> times.other().map(Owner::label).orElse("another daemon"))
                        .orElse(null));
    }

    @Override
    public WaitResult await(Duration timeout) {
        Instant deadline = Instant.now().plus(timeout);
        Run run = current;
        if (run != null && !run.ended.isDone()) {
            run.ended
                    .thenApply(report -> true)
                    .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            JobStatus status = statusOf(Optional.of(run.report()));
            return new WaitResult(status.state() == JobStatus.State.DONE, status);
        }
        JobStatus status = status();
        for (; status.state() == JobStatus.State.RUNNING && Instant.now().isBefore(deadline); status = status()) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        return new WaitResult(status.state() == JobStatus.State.DONE, status);
    }

    /** Ends this process's run, and the schedule. */
    @Override
    public void retire() {
        timetable.ifPresent(Timetable::suspend);
        endRun();
    }

    private void endRun() {
        Run run = current;
        if (run != null && !run.ended.isDone()) {
            run.stop();
            run.ended.join();
        }
    }

    /** Also a run of another process. */
    @Override
    public void stop() {
        if (timetable.filter(Timetable::isAnothers).isPresent()) {
            endRun();
            throw Owner.elsewhere(job.name(), owner());
        }
        retire();
        store.askToStop(job.name());
        await(STOP_PATIENCE);
    }

    /** Removes what a failed run has left on the nodes. */
    void clear() {
        requireIdle();
        if (copies()) {
            try (Copy copy = new Copy(job, new Progress(0))) {
                copy.clear();
            }
        }
    }
}
