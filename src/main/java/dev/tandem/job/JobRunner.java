package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoFile;
import dev.tandem.model.EventRecord;
import dev.tandem.model.TandemException;
import dev.tandem.pipeline.Decision;
import dev.tandem.replicate.Afresh;
import dev.tandem.replicate.Detachment;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.replicate.Replication;
import dev.tandem.replicate.Resync;
import dev.tandem.replicate.Turn;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.replicate.apply.Tally;
import dev.tandem.repository.History;
import dev.tandem.schema.compare.DdlMismatch;
import dev.tandem.spi.ChangeSource;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one job running: starts it, and starts it again for as long as what stopped it may pass. */
final class JobRunner implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration DECISION_PATIENCE = Duration.ofSeconds(60);

    private record Phase(JobStatus.State state, @Nullable TandemException problem) {}

    private final JobSettings given;
    private final Runnable onTurn;
    private final Replication.Surroundings around;
    /** One script or decision at a time. */
    private final Object ddlLock = new Object();

    private volatile JobSettings job;
    private volatile @Nullable BudgetGuard guard;
    private volatile Phase phase = new Phase(JobStatus.State.STOPPED, null);
    private volatile @Nullable Replication run;
    private CompletableFuture<Boolean> stopRequest = CompletableFuture.completedFuture(true);
    private CompletableFuture<Void> supervisor = CompletableFuture.completedFuture(null);

    JobRunner(JobSettings job, Path dataDir, History history, IntSupplier jobCount, KeyPlan keys, Runnable onTurn) {
        this.onTurn = onTurn;
        this.given = job;
        this.job = job;
        this.around = new Replication.Surroundings(
                new InfoFile(dataDir, job.name(), job.info(), history::addInfo),
                history,
                dataDir.resolve("scratch").resolve(job.name()),
                List.of(new Tally(), new Tally()),
                jobCount,
                keys);
    }

    @Override
    public JobSettings job() {
        return job;
    }

    @Override
    public InfoFile info() {
        return around.info();
    }

    @Override
    public History history() {
        return around.history();
    }

    @Override
    public boolean isFor(JobSettings settings) {
        return given.equals(settings);
    }

    Object ddlLock() {
        return ddlLock;
    }

    /** Does nothing to a job that runs; one that waits to try again does so at once. */
    synchronized void start() {
        if (guard == null) {
            guard = new BudgetGuard(this);
        }
        if (phase.state() != JobStatus.State.RUNNING && phase.state() != JobStatus.State.STARTING) {
            restart(null);
        }
    }

    /** After a switchover, the nodes know better than the settings which of them is the source. */
    void orient() {
        JobSettings oriented = Turn.orientedIfReachable(job);
        if (!oriented.equals(job)) {
            job = oriented;
            onTurn.run();
        }
    }

    /** Does work while the job stands still, and then starts it, unless it was stopped. */
    synchronized void restartAround(Runnable work) {
        halt();
        try {
            work.run();
        } finally {
            if (phase.state() != JobStatus.State.STOPPED) {
                restart(null);
            }
        }
    }

    /** Returns the nodes that could be reached. */
    synchronized List<String> detach(String reason) {
        halt();
        try {
            List<String> nodes = Detachment.detach(job, reason);
            TandemException detached = Detachment.failure(job, reason);
            phase = new Phase(JobStatus.State.FAILED, detached);
            note(InfoCode.JOB_DETACHED, detached.getMessage());
            return nodes;
        } catch (TandemException e) {
            restartAround(() -> {});
            throw e;
        }
    }

    synchronized void completeDetachment() {
        TandemException problem = phase.problem();
        if (problem != null && problem.code().equals(Detachment.CODE)) {
            Detachment.complete(job);
        }
    }

    @Override
    public synchronized void retire() {
        stop();
        Optional.ofNullable(guard).ifPresent(BudgetGuard::close);
        guard = null;
    }

    private void restart(@Nullable Afresh afresh) {
        halt();
        phase = new Phase(JobStatus.State.STARTING, null);
        CompletableFuture<Boolean> stop = new CompletableFuture<>();
        stopRequest = stop;
        supervisor =
                CompletableFuture.runAsync(() -> supervise(stop, afresh), task -> new Thread(task, job.name()).start());
    }

    @Override
    public void activate() {
        start();
    }

    @Override
    public synchronized void stop() {
        halt();
        if (phase.state() != JobStatus.State.STOPPED) {
            phase = new Phase(JobStatus.State.STOPPED, null);
            note(InfoCode.JOB_STOPPED, "stopped");
        }
    }

    private void halt() {
        stopRequest.complete(true);
        Replication current = run;
        if (current != null) {
            current.stop();
        }
        supervisor.join();
    }

    private void supervise(CompletableFuture<Boolean> stop, @Nullable Afresh wanted) {
        AtomicReference<@Nullable Afresh> afresh = new AtomicReference<>(wanted);
        Duration pause = FIRST_PAUSE;
        do {
            Instant began = Instant.now();
            TandemException problem = explained(runOnce(stop, afresh));
            if (stop.isDone()) {
                return;
            }
            boolean temporary = problem.nature() == TandemException.Nature.TEMPORARY;
            TandemException last = phase.problem();
            if (last == null || !last.getMessage().equals(problem.getMessage())) {
                note(temporary ? InfoCode.JOB_RETRYING : InfoCode.JOB_FAILED, problem.getMessage());
            }
            phase = new Phase(temporary ? JobStatus.State.RETRYING : JobStatus.State.FAILED, problem);
            if (!temporary) {
                return;
            }
            boolean ranForLong = Instant.now().isAfter(began.plus(LONGEST_PAUSE));
            pause = ranForLong ? FIRST_PAUSE : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        } while (!stop.copy()
                .completeOnTimeout(false, pause.toMillis(), TimeUnit.MILLISECONDS)
                .join());
    }

    private Throwable runOnce(CompletableFuture<Boolean> stop, AtomicReference<@Nullable Afresh> afresh) {
        try {
            orient();
            Replication current = new Replication(job, around);
            run = current;
            if (stop.isDone()) {
                current.stop();
            }
            return current.run(afresh.get(), () -> {
                afresh.set(null);
                around.info()
                        .write(
                                InfoCode.JOB_STARTED,
                                "started, " + job.source() + (job.bidirectional() ? " <-> " : " -> ") + job.target());
                phase = new Phase(JobStatus.State.RUNNING, null);
            });
        } catch (RuntimeException | Error e) {
            return e;
        } finally {
            run = null;
        }
    }

    static TandemException explained(Throwable failure) {
        if (failure instanceof TandemException known) {
            return known;
        } else if (failure instanceof MVStoreException index
                && index.getErrorCode() == DataUtils.ERROR_WRITING_FAILED) {
            return TandemException.temporary("SCRATCH_FILE", "cannot write a scratch file; make room in data-dir");
        }
        LOG.error("A job met a fault in Tandem itself", failure);
        return TandemException.temporary("INTERNAL_ERROR", failure + "; the daemon's log has the details");
    }

    /** The status must still change when it is the info file that fails. */
    private void note(InfoCode code, String text) {
        try {
            around.info().write(code, text);
        } catch (TandemException e) {
            LOG.debug("{}", e.getMessage());
        }
    }

    @Override
    public JobStatus status() {
        Phase now = phase;
        Replication current = run;
        return new JobStatus(
                job.name(),
                job.kind(),
                now.state(),
                now.problem() == null ? "" : now.problem().getMessage(),
                around.info().counts(),
                current == null ? List.of() : current.status(),
                null,
                null,
                DdlMismatch.reportOf(now.problem()),
                Optional.ofNullable(guard).map(BudgetGuard::usage).orElse(List.of()));
    }

    JobStatus awaitStarted() {
        while (phase.state() == JobStatus.State.STARTING) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        return status();
    }

    @Override
    public WaitResult await(Duration timeout) {
        Instant deadline = Instant.now().plus(timeout);
        do {
            Replication current = run;
            if (phase.state() == JobStatus.State.RUNNING && current != null && hasCaughtUp(current, deadline)) {
                return new WaitResult(true, status());
            }
            LockSupport.parkNanos(POLL.toNanos());
        } while (Instant.now().isBefore(deadline)
                && phase.state() != JobStatus.State.FAILED
                && phase.state() != JobStatus.State.STOPPED);
        return new WaitResult(false, status());
    }

    /** The run under way, once it has started. */
    Optional<Replication> running() {
        return Optional.ofNullable(run).filter(current -> phase.state() == JobStatus.State.RUNNING);
    }

    JobStatus.State state() {
        return phase.state();
    }

    /** A run that fails meanwhile is followed by another, which can be waited for in turn. */
    static boolean hasCaughtUp(Replication current, Instant deadline) {
        try {
            return current.awaitCaughtUp(deadline);
        } catch (TandemException e) {
            return false;
        }
    }

    /** {@code store} puts the decisions on the nodes, where a job that is not running finds them when it starts. */
    void decide(List<EventRecord> decided, Runnable store) {
        awaitStarted();
        Replication current = run;
        if (current != null && phase.state() == JobStatus.State.RUNNING && current.decide(decided)) {
            current.awaitDecisions(Instant.now().plus(DECISION_PATIENCE));
            return;
        }
        restartAround(store);
        await(DECISION_PATIENCE);
        TandemException problem = phase.problem();
        if (problem != null && !problem.code().equals(Decision.JOB_STOPPED)) {
            throw TandemException.refused(
                    "JOB_NOT_RUNNING",
                    "the decision is stored, but the job cannot carry it out: " + problem.getMessage());
        }
    }

    void requireSource(@Nullable String from) {
        List<String> sources = job.bidirectional()
                ? List.of(job.source().name(), job.target().name())
                : List.of(job.source().name());
        if (from != null && !sources.contains(from)) {
            throw TandemException.refused(
                    "UNKNOWN_NODE", "job " + job.name() + " does not read from " + from + "; use one of " + sources);
        }
    }

    Resync.Started resync(@Nullable String table, @Nullable String from) {
        requireSource(from);
        awaitStarted();
        Replication current = run;
        Phase now = phase;
        if (hasLostItsPlace() || (table == null && current != null && current.hasLostCatalog())) {
            return startAfresh(new Afresh(requireNonNullElse(from, job.source().name()), false));
        }
        if (current == null || now.state() != JobStatus.State.RUNNING) {
            throw notRunning();
        }
        return current.resync(table, List.of(), from);
    }

    boolean hasLostItsPlace() {
        TandemException problem = phase.problem();
        return problem != null && Set.of(ChangeSource.GAP, Detachment.CODE).contains(problem.code());
    }

    /** After a gap any table may lack changes, so all are copied, whichever one was named. */
    Resync.Started startAfresh(Afresh afresh) {
        String from = afresh.from();
        synchronized (this) {
            restart(afresh);
        }
        JobStatus started = awaitStarted();
        DirectionStatus leading = started.directions().stream()
                .filter(direction -> direction.source().equals(from))
                .findFirst()
                .orElseThrow(this::notRunning);
        return new Resync.Started(
                from,
                leading.target(),
                leading.tables().stream().map(DirectionStatus.Table::name).toList());
    }

    TandemException notRunning() {
        JobStatus status = status();
        return TandemException.refused(
                "JOB_NOT_RUNNING",
                "job " + job.name() + " is " + status.state().label() + "; "
                        + (status.problem().isEmpty()
                                ? "run 'tandem job start " + job.name() + "' first"
                                : status.problem()));
    }
}
