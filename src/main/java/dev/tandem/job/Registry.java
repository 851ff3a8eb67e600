package dev.tandem.job;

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
import java.util.ArrayList;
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

    private volatile Settings settings;
    private final Leases leases = new Leases();
    private final Repository repository;
    private final Map<String, Runner> runners = new LinkedHashMap<>();
    private final Map<String, JobDefinition> definitions = new HashMap<>();

    /** Stored jobs that no longer fit the configuration. */
    private final Map<String, TandemException> broken = new TreeMap<>();

    private Consumer<List<JobSettings>> watcher = jobs -> {};
    private final KeyPlan keys = new KeyPlan(this::jobs);
    private boolean loaded;
    private volatile boolean active;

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
            return new BatchRunner(job, definition, settings.dataDir(), repository, leases, () -> replicators(job));
        }
        NodePair.of(job).close();
        return new JobRunner(
                job,
                settings.dataDir(),
                repository.history(job.name()),
                this::replicateJobs,
                keys,
                leases,
                this::tellWatcher);
    }

    Leases leases() {
        return leases;
    }

    Settings settings() {
        return settings;
    }

    void use(Settings reloaded) {
        settings = reloaded;
    }

    /** The replicate jobs of this daemon whose changes may be on their way between a job's nodes. */
    List<Replicator> replicators(JobSettings job) {
        return isDaemon()
                ? LiveJob.between(
                        job,
                        all().stream()
                                .filter(runner -> runner instanceof JobRunner && !runner.isElsewhere())
                                .toList())
                : List.of();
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
        List<String> added = new ArrayList<>();
        synchronized (this) {
            for (JobDefinition definition : loaded ? List.<JobDefinition>of() : stored) {
                try {
                    if (!runners.containsKey(definition.name())) {
                        JobSettings job = settings.reader().read(definition);
                        requireNoRing(job);
                        put(runnerFor(job, definition), definition);
                        added.add(job.name());
                    }
                } catch (TandemException e) {
                    setBroken(definition.name(), e);
                }
            }
            loaded = true;
        }
        added.forEach(this::activateIfDaemon);
    }

    synchronized void setBroken(String job, TandemException cause) {
        TandemException last = broken.put(job, cause);
        if (last == null || !last.getMessage().equals(cause.getMessage())) {
            LOG.error("{}: {}", job, cause.getMessage());
        }
    }

    synchronized void requireNoRing(JobSettings job) {
        if (Rings.closedBy(job, jobs())) {
            throw TandemException.refused("BAD_CONFIGURATION", "job " + job.name() + " " + Rings.PROBLEM);
        }
    }

    boolean isDaemon() {
        return active;
    }

    /** Holds no lock: a runner asks for the jobs while it holds its own. */
    void activate() {
        active = true;
        all().forEach(Registry::attend);
        all().forEach(Runner::activate);
    }

    private static void attend(Runner runner) {
        runner.observe();
        runner.history().recallInfo(runner.info()::recall);
    }

    void activateIfDaemon(String job) {
        if (active) {
            known(job).ifPresent(Runner::activate);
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

    /** A job that was stopped, or is new and replicates, waits for its start. Retiring may take long, so this holds no lock. */
    void replace(Runner runner, @Nullable JobDefinition definition) {
        Optional<Runner> old = known(runner.job().name());
        if (old.filter(runner::equals).isEmpty()) {
            boolean wasActive = old.map(known -> known instanceof BatchRunner batch
                            ? !batch.isSuspended()
                            : known.status().state() != JobStatus.State.STOPPED)
                    .orElse(runner instanceof BatchRunner);
            old.ifPresent(Runner::retire);
            put(runner, definition);
            if (wasActive) {
                activateIfDaemon(runner.job().name());
            }
        }
    }

    private synchronized void put(Runner runner, @Nullable JobDefinition definition) {
        String name = runner.job().name();
        runners.put(name, runner);
        broken.remove(name);
        definitions.compute(name, (key, old) -> definition);
        if (!runner.job().replicates() && runner.job().schedule() == null) {
            leases.release(name);
        }
        if (active) {
            attend(runner);
        }
        watcher.accept(jobs());
    }

    synchronized void remove(String job) {
        runners.remove(job);
        leases.release(job);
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

    synchronized Optional<Runner> known(String job) {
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
