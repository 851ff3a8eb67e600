package dev.tandem.job;

import static java.util.Objects.requireNonNull;

import dev.tandem.compare.Replicator;
import dev.tandem.config.JobDefinition;
import dev.tandem.config.JobSettings;
import dev.tandem.config.Rings;
import dev.tandem.config.Settings;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.repository.Repository;
import dev.tandem.spi.Site;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that this process knows: those of tandem.yml, and those in the repository, which is only asked when it matters. */
final class Registry {
    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);

    private final Settings settings;
    private final Repository repository;
    private final Map<String, Runner> runners = new LinkedHashMap<>();
    private final Map<String, JobDefinition> definitions = new HashMap<>();

    /** Stored jobs that no longer fit the configuration. */
    private final Map<String, TandemException> broken = new TreeMap<>();

    private Consumer<List<JobSettings>> watcher = jobs -> {};
    private final KeyPlan keys = new KeyPlan(this::jobs);
    private boolean loaded;
    private boolean active;

    Registry(Settings settings, Repository repository) {
        this.settings = settings;
        this.repository = repository;
        settings.jobs().values().forEach(job -> runners.put(job.name(), runnerFor(job, null)));
    }

    /** Refuses a node's URL that no connector can use. */
    Runner runnerFor(JobSettings job, @Nullable JobDefinition definition) {
        if (!job.replicates()) {
            Stream.of(job.source(), job.target())
                    .forEach(node -> Site.open(node, job).close());
            return new BatchRunner(job, definition, settings.dataDir(), repository, () -> replicators(job));
        }
        NodePair.of(job).close();
        return new JobRunner(
                job, settings.dataDir(), repository.history(job.name()), this::replicateJobs, keys, this::tellWatcher);
    }

    /** The replicate jobs of this daemon whose changes may be on their way between a job's nodes. */
    List<Replicator> replicators(JobSettings job) {
        return isDaemon() ? LiveJob.between(job, all()) : List.of();
    }

    private synchronized int replicateJobs() {
        return (int) Math.max(
                1,
                runners.values().stream()
                        .filter(runner -> runner.job().replicates())
                        .count());
    }

    /** Waits for the repository without keeping anybody from the jobs that are known. */
    void load() {
        synchronized (this) {
            if (loaded) {
                return;
            }
        }
        List<JobDefinition> stored = repository.jobs().definitions();
        synchronized (this) {
            for (JobDefinition definition : loaded ? List.<JobDefinition>of() : stored) {
                try {
                    if (!runners.containsKey(definition.name())) {
                        JobSettings job = settings.reader().read(definition);
                        requireNoRing(job);
                        put(runnerFor(job, definition), definition);
                        activateIfDaemon(job.name());
                    }
                } catch (TandemException e) {
                    broken.put(definition.name(), e);
                    LOG.error("{}: {}", definition.name(), e.getMessage());
                }
            }
            loaded = true;
        }
    }

    synchronized void requireNoRing(JobSettings job) {
        if (Rings.closedBy(job, jobs())) {
            throw TandemException.refused("BAD_CONFIGURATION", "job " + job.name() + " " + Rings.PROBLEM);
        }
    }

    synchronized boolean isDaemon() {
        return active;
    }

    synchronized void activate() {
        active = true;
        runners.values().forEach(Runner::activate);
    }

    synchronized void activateIfDaemon(String job) {
        if (active) {
            requireNonNull(runners.get(job)).activate();
        }
    }

    synchronized void watch(Consumer<List<JobSettings>> listener) {
        watcher = listener;
        watcher.accept(jobs());
    }

    private synchronized void tellWatcher() {
        watcher.accept(jobs());
    }

    private synchronized List<JobSettings> jobs() {
        return runners.values().stream().map(Runner::job).toList();
    }

    synchronized void put(Runner runner, @Nullable JobDefinition definition) {
        String name = runner.job().name();
        runners.put(name, runner);
        broken.remove(name);
        definitions.compute(name, (key, old) -> definition);
        watcher.accept(jobs());
    }

    synchronized void remove(String job) {
        runners.remove(job);
        definitions.remove(job);
        broken.remove(job);
        watcher.accept(jobs());
    }

    synchronized List<Runner> all() {
        return List.copyOf(runners.values());
    }

    synchronized Map<String, TandemException> broken() {
        return new TreeMap<>(broken);
    }

    /** Empty for a job of tandem.yml. */
    synchronized Optional<JobDefinition> definition(String job) {
        return Optional.ofNullable(definitions.get(job));
    }

    private synchronized Optional<Runner> known(String job) {
        return Optional.ofNullable(runners.get(job));
    }

    Optional<Runner> find(String job) {
        if (known(job).isEmpty()) {
            load();
        }
        return known(job);
    }

    Runner get(String job) {
        return find(job)
                .orElseThrow(() -> broken().getOrDefault(
                                job,
                                TandemException.refused(
                                        "UNKNOWN_JOB",
                                        "there is no job named " + job + "; the jobs are "
                                                + all().stream()
                                                        .map(runner ->
                                                                runner.job().name())
                                                        .toList())));
    }
}
