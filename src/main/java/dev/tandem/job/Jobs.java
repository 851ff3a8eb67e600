package dev.tandem.job;

import dev.tandem.config.JobSettings;
import dev.tandem.config.Settings;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.Resync;
import dev.tandem.repository.Repository;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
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

    /** Starts nothing. */
    public Jobs(Settings settings) {
        this.repository = new Repository(settings.repository(), settings.dataDir());
        this.registry = new Registry(settings, repository);
        this.editor = new Editor(settings, registry, repository.jobs());
        this.data = new DataTasks(settings.dataDir(), this::subject);
        this.recovery = new JobRecovery(this::replicating, registry, settings.dataDir());
    }

    /** Starts the replicate jobs and the schedules. Those from the repository follow as soon as it answers. */
    public void startAll() {
        registry.activate();
        clock.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        registry.all().stream()
                                .filter(BatchRunner.class::isInstance)
                                .map(BatchRunner.class::cast)
                                .forEach(BatchRunner::tick);
                        loadIfPossible();
                    }
                },
                0,
                250);
    }

    private void loadIfPossible() {
        try {
            registry.load();
        } catch (TandemException e) {
            LOG.debug("{}", e.getMessage());
        }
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
                                .map(job -> new JobStatus(
                                        job.getKey(),
                                        JobSettings.Kind.COPY,
                                        JobStatus.State.FAILED,
                                        job.getValue().getMessage(),
                                        Map.of(),
                                        List.of(),
                                        null,
                                        null,
                                        null,
                                        List.of())))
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
        return registry.get(job) instanceof BatchRunner batch ? run(batch, false) : start(replicating(job), registry);
    }

    private JobStatus run(BatchRunner batch, boolean resume) {
        registry.activateIfDaemon(batch.job().name());
        batch.start(resume, true);
        return batch.status();
    }

    @Override
    public JobStatus restart(String job) {
        if (registry.get(job) instanceof BatchRunner batch) {
            return run(batch, true);
        }
        replicating(job).stop();
        return start(job);
    }

    @Override
    public JobStatus stop(String job) {
        if (registry.get(job) instanceof BatchRunner batch) {
            batch.stopAnywhere();
        } else {
            replicating(job).stop();
        }
        return status(job);
    }

    @Override
    public Resync.Started resync(String job, @Nullable String table, @Nullable String from) {
        return replicating(job).resync(table, from);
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
        data.close();
        registry.all().forEach(Runner::retire);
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
