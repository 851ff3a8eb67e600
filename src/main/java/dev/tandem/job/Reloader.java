package dev.tandem.job;

import dev.tandem.config.JobDefinition;
import dev.tandem.config.JobSettings;
import dev.tandem.config.Rings;
import dev.tandem.config.Settings;
import dev.tandem.model.TandemException;
import dev.tandem.repository.JobStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a daemon's jobs in line with tandem.yml, and with what other daemons have put into a shared repository. */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    private final Registry registry;
    private final JobStore store;

    /** Held by whatever defines a job. */
    private final Object editing;

    private volatile boolean failed;

    Reloader(Registry registry, JobStore store, Object editing) {
        this.registry = registry;
        this.store = store;
        this.editing = editing;
    }

    /** Changes all or nothing. */
    Reloaded reload() {
        synchronized (editing) {
            try {
                Reloaded done = apply(registry.settings().again().get());
                failed = false;
                LOG.info("{} has reloaded the configuration: {}", Caller.name(), String.join("; ", done.lines()));
                return done;
            } catch (TandemException e) {
                failed = true;
                throw e;
            }
        }
    }

    boolean hasFailed() {
        return failed;
    }

    private Reloaded apply(Settings next) {
        requireSameDaemon(registry.settings(), next);
        Map<String, JobSettings> wanted = wanted(next);
        List<Runner> gone = registry.all().stream()
                .filter(runner -> !wanted.containsKey(runner.job().name()))
                .toList();
        gone.forEach(Reloader::requireRemovable);
        Reloaded result = new Reloaded(
                new ArrayList<>(),
                new ArrayList<>(),
                gone.stream().map(runner -> runner.job().name()).toList(),
                new ArrayList<>());
        List<Runner> fresh = new ArrayList<>();
        wanted.forEach((name, job) -> {
            Optional<Runner> old = registry.known(name);
            if (old.filter(runner -> runner.isFor(job)).isPresent()) {
                result.untouched().add(name);
                return;
            }
            old.ifPresent(runner -> Editor.requireReplaceable(runner, job));
            fresh.add(registry.runnerFor(job, registry.definition(name).orElse(null)));
            (old.isPresent() ? result.changed() : result.added()).add(name);
        });
        registry.use(next);
        for (Runner runner : gone) {
            runner.audit("reload, which removes the job");
            remove(runner);
        }
        for (Runner runner : fresh) {
            String name = runner.job().name();
            registry.replace(runner, registry.definition(name).orElse(null));
            runner.audit("reload, which " + (result.added().contains(name) ? "adds" : "changes") + " the job");
        }
        // Only now, so that each knows all the jobs from which it has to keep its keys apart.
        result.added().forEach(registry::activateIfDaemon);
        return result;
    }

    private static void requireSameDaemon(Settings running, Settings next) {
        Function<Settings, List<Object>> fixed = settings -> List.of(
                settings.dataDir(),
                settings.repository(),
                settings.http().address(),
                settings.http().port(),
                String.valueOf(settings.http().advertised()));
        if (!fixed.apply(running).equals(fixed.apply(next))) {
            throw TandemException.refused(
                    "NEEDS_RESTART",
                    "data-dir, repository, http.address, http.port and http.advertise only change with a restart; restart the daemon, or undo that");
        }
    }

    /** The stored jobs depend on the file's nodes and defaults too. */
    private Map<String, JobSettings> wanted(Settings next) {
        Map<String, JobSettings> wanted = new LinkedHashMap<>(next.jobs());
        for (Runner runner : registry.all()) {
            registry.definition(runner.job().name()).ifPresent(stored -> {
                if (wanted.put(stored.name(), next.reader().read(stored)) != null) {
                    throw TandemException.refused(
                            "JOB_EXISTS",
                            "the repository has a job " + stored.name()
                                    + " too; rename the one in the file, or delete the other");
                }
            });
        }
        wanted.values().stream()
                .filter(job -> Rings.closedBy(job, wanted.values()))
                .findFirst()
                .ifPresent(job -> {
                    throw TandemException.refused("BAD_CONFIGURATION", "job " + job.name() + " " + Rings.PROBLEM);
                });
        return wanted;
    }

    /** Nobody would watch the log that its slots keep. */
    private static void requireRemovable(Runner runner) {
        if (runner instanceof BatchRunner batch) {
            batch.requireIdle();
        } else if (Editor.hasStarted(runner.job())) {
            throw TandemException.refused(
                    "JOB_IS_SET_UP",
                    "job %1$s is gone from the file, but the nodes keep their logs for it; run 'tandem teardown %1$s --execute' first"
                            .formatted(runner.job().name()));
        }
    }

    private void remove(Runner runner) {
        runner.retire();
        registry.remove(runner.job().name());
    }

    /** The daemon that has created, edited or deleted a job has checked that, and starts it if it is asked to. */
    void followRepository() {
        synchronized (editing) {
            Map<String, JobDefinition> stored = store.definitions().stream()
                    .filter(definition -> !registry.settings().jobs().containsKey(definition.name()))
                    .collect(Collectors.toMap(JobDefinition::name, definition -> definition));
            registry.all().stream()
                    .filter(runner -> registry.definition(runner.job().name()).isPresent()
                            && !stored.containsKey(runner.job().name()))
                    .forEach(this::remove);
            registry.broken().keySet().stream()
                    .filter(name -> !stored.containsKey(name))
                    .forEach(registry::remove);
            stored.values().forEach(this::follow);
        }
    }

    private void follow(JobDefinition definition) {
        Optional<Runner> old = registry.known(definition.name());
        if (registry.definition(definition.name()).filter(definition::equals).isPresent()
                || old.filter(runner ->
                                runner instanceof BatchRunner && runner.status().state() == JobStatus.State.RUNNING)
                        .isPresent()) {
            return;
        }
        try {
            JobSettings job = registry.settings().reader().read(definition);
            registry.requireNoRing(job);
            registry.replace(registry.runnerFor(job, definition), definition);
        } catch (TandemException e) {
            registry.setBroken(definition.name(), e);
        }
    }
}
