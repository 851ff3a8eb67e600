package dev.tandem.job;

import static java.util.Objects.requireNonNullElseGet;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoFile;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.Afresh;
import dev.tandem.replicate.Detachment;
import dev.tandem.replicate.Pauses;
import dev.tandem.replicate.Replication;
import dev.tandem.replicate.Turn;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.replicate.apply.Tally;
import dev.tandem.repository.History;
import dev.tandem.schema.compare.DdlMismatch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps one job running: starts it, and starts it again for as long as what stopped it may pass. */
final class JobRunner implements Runner {

    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(10);

    private record Phase(JobStatus.State state, @Nullable TandemException problem) {}

    private final JobSettings given;
    private final Runnable onTurn;
    private final Leases leases;
    private final Replication.Surroundings around;
    /** One script or decision at a time. */
    private final Object ddlLock = new Object();

    private volatile JobSettings job;
    private volatile @Nullable BudgetGuard guard;
    private volatile Phase phase = new Phase(JobStatus.State.STOPPED, null);
    private volatile @Nullable Replication run;
    private volatile @Nullable Lease lease;
    private boolean observing;
    private volatile boolean retired;
    private CompletableFuture<Boolean> stopRequest = CompletableFuture.completedFuture(true);
    private CompletableFuture<Void> supervisor = CompletableFuture.completedFuture(null);

    JobRunner(
            JobSettings job,
            Path dataDir,
            History history,
            IntSupplier jobCount,
            KeyPlan keys,
            Leases leases,
            Runnable onTurn) {
        this.leases = leases;
        this.onTurn = onTurn;
        this.given = job;
        this.job = job;
        this.around = new Replication.Surroundings(
                new InfoFile(dataDir, job.name(), job.info(), history::addInfo),
                history,
                dataDir.resolve("scratch").resolve(job.name()),
                List.of(new Tally(), new Tally()),
                jobCount,
                keys,
                new Pauses());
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

        if (phase.state() != JobStatus.State.RUNNING && phase.state() != JobStatus.State.STARTING) {
            restart(null);
        }
    }

    private Lease lease() {
        Lease own = requireNonNullElseGet(lease, () -> leases.of(given));
        lease = own;
        return own;
    }

    @Override
    public synchronized void observe() {
        observing = true;
        guard = new BudgetGuard(this);
        lease().follow(this::followLease);
    }

    private synchronized void followLease() {
        if (!observing) {
            return;
        }
        boolean anothers = lease().isAnothers();
        if (anothers && !isElsewhere() && (run != null || owner().isPresent())) {
            halt();
            standBy();
        } else if (!anothers && isElsewhere() && lease().isStopped()) {
            phase = new Phase(JobStatus.State.STOPPED, null);
            note(InfoCode.TAKING_OVER, "taking over; the job stays stopped, as an operator has left it");
        } else if (!anothers && isElsewhere()) {
            note(
                    InfoCode.TAKING_OVER,
                    "taking over" + owner().map(last -> " from " + last.label()).orElse(""));
            start();
        }
    }

    @Override
    public void confirm() {
        lease().renewNow();
        if (lease().isAnothers()) {
            followLease();
        }
    }

    private void standBy() {
        lease().want();
        phase = new Phase(JobStatus.State.STANDBY, null);
        note(
                InfoCode.STANDING_BY,
                "standing by for " + owner().map(Owner::label).orElse("another daemon"));
        Replication.learnStrides(job, around.keys());
    }

    @Override
    public boolean isElsewhere() {
        return phase.state() == JobStatus.State.STANDBY;
    }

    @Override
    public Optional<Owner> owner() {
        return lease().other();
    }

    Pauses pauses() {
        return around.pauses();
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
        observing = false;
        retired = true;
        Optional.ofNullable(run).ifPresent(Replication::drain);
        end();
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
        if (!observing) {
            lease().renewNow();
        }
        if (lease().isAnothers()) {
            throw Owner.elsewhere(job.name(), owner());
        }
        end();
        if (observing) {
            lease().want();
        }
        lease().keepStopped();
        if (!lease().isMine() && owner().isPresent()) {
            throw TandemException.temporary(
                    "JOB_ELSEWHERE",
                    "the job is stopped here, but its nodes have not confirmed that no other daemon runs it; ask again");
        }
    }

    private void end() {
        halt();
        boolean wasHere = phase.state() != JobStatus.State.STOPPED && !isElsewhere();
        phase = new Phase(JobStatus.State.STOPPED, null);
        if (wasHere) {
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
            lease().claim(stop);
            if (lease().isAnothers()) {
                standBy();
                return;
            }
            TandemException problem = Failures.explained(runOnce(stop, afresh));
            if (stop.isDone()) {
                return;
            }
            lease().giveUpIfUnannounced();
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

    /** The status must still change when it is the info file that fails. */
    private void note(InfoCode code, String text) {
        around.info().writeIfPossible(code, text);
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
                Optional.ofNullable(guard).map(BudgetGuard::usage).orElse(List.of()),
                now.state() == JobStatus.State.STANDBY
                        ? owner().map(Owner::label).orElse("another daemon")
                        : null);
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
            if (isElsewhere()) {
                throw notRunning();
            }
            Replication current = run;
            if (phase.state() == JobStatus.State.RUNNING && current != null && hasCaughtUp(current, deadline)) {
                return new WaitResult(true, status());
            }
            LockSupport.parkNanos(POLL.toNanos());
        } while (Instant.now().isBefore(deadline)
                && phase.state() != JobStatus.State.FAILED
                && phase.state() != JobStatus.State.STOPPED);
        if (retired) {
            throw TandemException.temporary(
                    "JOB_ELSEWHERE", "the job is being restarted, or handed to another daemon; ask again");
        }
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

    Optional<TandemException> problem() {
        return Optional.ofNullable(phase.problem());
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

    synchronized void startAfresh(Afresh afresh) {
        restart(afresh);
    }

    TandemException notRunning() {
        if (isElsewhere()) {
            return Owner.elsewhere(job.name(), owner());
        }
        JobStatus status = status();
        return TandemException.refused(
                "JOB_NOT_RUNNING",
                "job " + job.name() + " is " + status.state().label() + "; "
                        + (status.problem().isEmpty()
                                ? "run 'tandem job start " + job.name() + "' first"
                                : status.problem()));
    }
}
