package dev.tandem.job;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.Settings;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Resync;
import dev.tandem.repository.Repository;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs of one configuration, in this process. */
public final class Jobs implements Operations, AutoCloseable {
    private final Settings settings;
    private final Repository repository;
    private final Map<String, JobRunner> runners = new LinkedHashMap<>();

    /** Starts nothing, but refuses a node's URL that no connector can use. */
    public Jobs(Settings settings) {
        this.settings = settings;
        this.repository = new Repository(settings.repository(), settings.dataDir());
        for (JobSettings job : settings.jobs().values()) {
            NodePair.of(job).close();
            runners.put(
                    job.name(),
                    new JobRunner(
                            job,
                            settings.dataDir(),
                            repository.history(job.name()),
                            settings.jobs().size()));
        }
    }

    public void startAll() {
        runners.values().forEach(JobRunner::start);
    }

    private JobRunner runner(String job) {
        return requireNonNull(runners.get(settings.job(job).name()));
    }

    @Override
    public List<JobStatus> status() {
        return runners.values().stream().map(JobRunner::status).toList();
    }

    @Override
    public JobStatus status(String job) {
        return runner(job).status();
    }

    @Override
    public WaitResult await(String job, Duration timeout) {
        return runner(job).await(timeout);
    }

    @Override
    public JobStatus start(String job) {
        runner(job).start();
        return runner(job).awaitStarted();
    }

    @Override
    public JobStatus stop(String job) {
        runner(job).stop();
        return status(job);
    }

    @Override
    public Resync.Started resync(String job, @Nullable String table, @Nullable String from) {
        return runner(job).resync(table, from);
    }

    @Override
    public List<Teardown.Step> teardown(@Nullable String job, boolean execute) {
        List<JobSettings> jobs = job == null ? List.copyOf(settings.jobs().values()) : List.of(settings.job(job));
        if (execute) {
            jobs.forEach(each -> runner(each.name()).stop());
        }
        return jobs.stream()
                .flatMap(each -> Teardown.run(each, execute).stream())
                .toList();
    }

    @Override
    public DdlOperations ddl() {
        return new JobDdl(this::runner);
    }

    @Override
    public void close() {
        runners.values().forEach(JobRunner::stop);
        repository.close();
    }
}
