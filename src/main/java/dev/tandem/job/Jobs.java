package dev.tandem.job;

import dev.tandem.config.JobSettings;
import dev.tandem.config.Settings;
import dev.tandem.info.InfoCode;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Resync;
import dev.tandem.repository.Repository;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs of one configuration, in this process. */
public final class Jobs implements Operations, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    private final Repository repository;
    private final Registry registry;
    private final Editor editor;
    private final DataTasks data;
    private final Recovery recovery;
    private final Timer clock = new Timer("schedules", true);
    private final Timer repositoryClock = new Timer("stored jobs", true);
    private final Reloader reloader;
    private final Peers peers;

    /** Starts nothing. */
    public Jobs(Settings settings) {
        this.repository = new Repository(settings.repository(), settings.dataDir());
        this.registry = new Registry(settings, repository);
        this.editor = new Editor(registry, repository.jobs());
        this.reloader = new Reloader(registry, repository.jobs(), editor);
        this.peers = new Peers(registry);
        this.data = new DataTasks(settings.dataDir(), this::subject);
        this.recovery = new JobRecovery(this::replicating, registry, settings.dataDir());
    }

    /** Starts the replicate jobs and the schedules. Those from the repository follow as soon as it answers. */
    public void startAll() {
        registry.activate();
        every(
                clock,
                Duration.ofMillis(250),
                () -> registry.all().stream()
                        .filter(BatchRunner.class::isInstance)
                        .map(BatchRunner.class::cast)
                        .forEach(BatchRunner::tick));
        every(repositoryClock, Duration.ofSeconds(1), () -> {
            registry.load();
            if (repository.isShared()) {
                reloader.followRepository();
            }
        });
    }

    private static void every(Timer timer, Duration period, Runnable work) {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        try {
                            work.run();
                        } catch (RuntimeException e) {
                            LOG.debug("{}", Failures.explained(e).getMessage());
                        }
                    }
                },
                0,
                period.toMillis());
    }

    /** As they were last loaded. */
    public Settings settings() {
        return registry.settings();
    }

    public Peers peers() {
        return peers;
    }

    /** When the job last had an info entry with this code, also before the daemon's start. */
    public Optional<Instant> latestInfo(String job, InfoCode code) {
        return registry.known(job).flatMap(runner -> runner.info().latest(code));
    }

    @Override
    public Reloaded reload() {
        return reloader.reload();
    }

    public boolean hasReloadFailed() {
        return reloader.hasFailed();
    }

    @Override
    public Check.Report check() {
        return Check.run(registry.settings().again().get().jobs().values());
    }

    @Override
    public JobStatus pause(String job, @Nullable String from, boolean paused) {
        JobRunner runner = replicating(job);

        runner.awaitStarted();
        if (runner.isElsewhere()) {
            throw runner.notRunning();
        }
        if (runner.running().isEmpty()) {
            runner.orient();
        }
        runner.audit((paused ? "pause" : "resume") + (from == null ? "" : " --from " + from));
        runner.requireSource(from);
        String cause = paused
                ? "since " + Caller.name() + " paused it at " + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                : null;
        try (NodePair nodes = NodePair.of(runner.job())) {
            (runner.job().bidirectional() ? nodes.both() : List.of(nodes.target()))
                    .stream()
                            .filter(target -> !target.name().equals(from))
                            .forEach(target -> runner.pauses().set(target, cause));
        }
        if (runner.running().filter(run -> !run.awaitPaused()).isPresent()) {
            throw TandemException.temporary(
                    "STILL_WORKING",
                    "the job is paused, but its last batch or copy has not ended; ask again to wait for that");
        }
        return runner.status();
    }

    /** The job, once it is on record who has asked for what. */
    private Runner asked(String job, String action) {
        Runner runner = registry.get(job);
        runner.audit(action);
        return runner;
    }

    /** The listener hears of all jobs now, and after each change. */
    public void watch(Consumer<List<JobSettings>> listener) {
        registry.watch(listener);
    }

    public JobSettings settingsOf(JobOperations.Request request) {
        return editor.settingsOf(request);
    }

    /** Without a daemon, a replicate job that is set up runs here while it is synced: only its own resync knows which writes are newer. */
    private DataTasks.Subject subject(String name) {
        Runner runner = registry.get(name);
        if (runner instanceof JobRunner replicating && replicating.running().isEmpty()) {
            replicating.orient();
        }
        JobSettings job = runner.job();
        return new DataTasks.Subject(
                job,
                writes -> {
                    if (writes
                            && !registry.isDaemon()
                            && runner instanceof JobRunner replicating
                            && Editor.hasStarted(job)) {
                        replicating.start();
                        if (replicating.awaitStarted().state() != JobStatus.State.RUNNING) {
                            throw replicating.notRunning();
                        }
                        return List.of(new LiveJob(replicating, job));
                    }
                    return registry.replicators(job);
                },
                entries -> runner.info().write("-", entries));
    }

    private JobRunner replicating(String job) {
        if (registry.get(job) instanceof JobRunner runner) {
            return runner;
        }
        throw TandemException.refused(
                "BAD_REQUEST",
                "job " + job + " does not replicate; 'tandem job --help' lists what can be done with it");
    }

    @Override
    public List<JobStatus> status() {
        if (!registry.isDaemon()) {
            registry.load();
        }
        return Stream.concat(
                        registry.all().stream().map(Runner::status),
                        registry.broken().entrySet().stream()
                                .map(job -> JobStatus.of(
                                        job.getKey(),
                                        JobSettings.Kind.COPY,
                                        JobStatus.State.FAILED,
                                        job.getValue(),
                                        Map.of())))
                .toList();
    }

    @Override
    public JobStatus status(String job) {
        return registry.get(job).status();
    }

    @Override
    public WaitResult await(String job, Duration timeout) {
        return registry.get(job).await(timeout);
    }

    static JobStatus start(JobRunner runner, Registry registry) {
        if (!registry.isDaemon()) {
            throw TandemException.temporary(
                    "NO_DAEMON",
                    "a replicate job needs a daemon, and none answers; start one with 'tandem run', or name its file with -c");
        }
        runner.start();
        return runner.awaitStarted();
    }

    @Override
    public JobStatus start(String job) {
        return asked(job, "job start") instanceof BatchRunner batch
                ? run(batch, false)
                : start(replicating(job), registry);
    }

    private JobStatus run(BatchRunner batch, boolean resume) {
        registry.activateIfDaemon(batch.job().name());
        batch.start(resume, true);
        return batch.status();
    }

    @Override
    public JobStatus restart(String job) {
        if (asked(job, "job restart") instanceof BatchRunner batch) {
            return run(batch, true);
        }
        replicating(job).stop();
        return start(replicating(job), registry);
    }

    @Override
    public JobStatus stop(String job) {
        asked(job, "job stop").stop();
        return status(job);
    }

    @Override
    public Resync.Started resync(String job, @Nullable String table, @Nullable String from) {
        replicating(job).audit("resync" + (table == null ? "" : " " + table) + (from == null ? "" : " --from " + from));
        return Resyncs.start(replicating(job), table, from);
    }

    @Override
    public List<Teardown.Step> teardown(@Nullable String job, boolean execute) {
        if (job == null) {
            registry.load();
        }
        List<Runner> runners = job == null
                ? registry.all().stream()
                        .filter(runner -> runner.job().replicates())
                        .toList()
                : List.of(replicating(job));
        if (execute) {
            // All or none: a job that is another daemon's is only torn down there.
            runners.stream().filter(Runner::isElsewhere).findFirst().ifPresent(runner -> {
                throw TandemException.refused(
                        "JOB_ELSEWHERE",
                        "another daemon has job " + runner.job().name() + "; name each job in a teardown of its own");
            });
            runners.forEach(runner -> runner.audit("teardown"));
            runners.forEach(Runner::stop);
        }
        return runners.stream()
                .flatMap(runner -> Teardown.run(runner.job(), execute).stream())
                .toList();
    }

    @Override
    public DdlOperations ddl() {
        return new JobDdl(this::replicating, job -> registry.get(job).history());
    }

    @Override
    public JobOperations jobs() {
        return editor;
    }

    @Override
    public DataOperations data() {
        return data;
    }

    @Override
    public void close() {
        clock.cancel();
        repositoryClock.cancel();
        data.close();
        // Side by side, since each may take its time over a last batch.
        registry.all().stream()
                .map(runner -> CompletableFuture.runAsync(
                        runner::retire, task -> new Thread(task, runner.job().name()).start()))
                .toList()
                .forEach(CompletableFuture::join);
        registry.leases().close();
        repository.close();
    }

    @Override
    public ConflictOperations conflicts() {
        return new JobConflicts(this::replicating);
    }

    @Override
    public Recovery recovery() {
        return recovery;
    }
}
