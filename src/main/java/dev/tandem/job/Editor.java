package dev.tandem.job;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobDefinition;
import dev.tandem.config.JobSettings;
import dev.tandem.config.Settings;
import dev.tandem.copy.Comparisons;
import dev.tandem.copy.RunReport;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Turn;
import dev.tandem.repository.JobStore;
import dev.tandem.schema.compare.DdlReport;
import dev.tandem.state.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link JobOperations} in this process, one at a time. */
final class Editor implements JobOperations {
    /** A job as it has been read, with the definition that is to be stored for it. */
    private record Read(JobSettings job, @Nullable JobDefinition definition, List<String> notes) {}

    private final Registry registry;
    private final JobStore store;

    Editor(Registry registry, JobStore store) {
        this.registry = registry;
        this.store = store;
    }

    /** tandem.yml is read again, since a daemon may be older than the job. */
    private Read read(Request request) {
        List<String> notes = new ArrayList<>();
        Settings now = registry.isDaemon() ? registry.settings().again().get() : registry.settings();
        if (request.file() == null) {
            String name = requireNonNull(request.name());
            return now.jobs().containsKey(name)
                    ? new Read(requireNonNull(now.jobs().get(name)), null, notes)
                    : new Read(
                            registry.get(name).job(), registry.definition(name).orElse(null), notes);
        }
        JobDefinition definition = now.reader().define(request.file(), notes::add);
        if (now.jobs().containsKey(definition.name())) {
            throw TandemException.refused(
                    "JOB_EXISTS",
                    "the configuration file has a job " + definition.name()
                            + "; change it there, or give this one another name");
        }
        return new Read(now.reader().read(definition), definition, notes);
    }

    /** The same definition once more is no clash, so that a pipeline can run again. */
    private Runner candidate(Read read) {
        Optional<Runner> known = read.definition() == null
                ? registry.known(read.job().name())
                : registry.find(read.job().name());
        if (known.isPresent() && known.get().isFor(read.job())) {
            return known.get();
        } else if (known.isPresent() && read.definition() != null) {
            throw TandemException.refused(
                    "JOB_EXISTS",
                    "there is another job named %1$s; change it with 'tandem job edit %1$s -f FILE', or delete it"
                            .formatted(read.job().name()));
        }
        known.ifPresent(old -> requireReplaceable(old, read.job()));
        registry.requireNoRing(read.job());
        return registry.runnerFor(read.job(), read.definition());
    }

    static void requireReplaceable(Runner old, JobSettings successor) {
        if (old instanceof BatchRunner batch) {
            batch.requireIdle();
        } else if ((!successor.replicates()
                        || Stream.of(
                                        old.job(),
                                        old.job().bidirectional()
                                                ? old.job()
                                                : old.job().reversed())
                                .map(JobSettings::definition)
                                .noneMatch(successor.definition()::equals))
                && hasStarted(old.job())) {
            throw TandemException.refused(
                    "JOB_CHANGED",
                    "job %s was set up with %s; keep these settings, or run 'tandem teardown %1$s --execute' first"
                            .formatted(successor.name(), old.job().definition()));
        }
    }

    static boolean hasStarted(JobSettings job) {
        try (NodePair nodes = NodePair.of(Turn.oriented(job))) {
            return nodes.target().hasState()
                    && JobState.of(nodes.target()).checkpoints().read().isPresent();
        }
    }

    /** A replicate job that has started compares when it starts again, where DDL that waits in the log is known. */
    private void create(JobRunner runner, Read read) {
        if (!hasStarted(read.job())) {
            Comparisons.of(read.job(), null, null, false).requireAlike();
        }
        store(read);
        registry.replace(runner, read.definition());
    }

    private void store(Read read) {
        store.save(
                read.job().name(),
                read.definition(),
                new JobStore.Edit(read.job().fingerprint(), Instant.now(), Map.of()));
    }

    @Override
    public synchronized Outcome create(Request request) {
        Read read = read(request);
        Runner runner = candidate(read);
        if (runner instanceof BatchRunner batch) {
            read.notes().addAll(batch.create().notes());
            registry.replace(batch, read.definition());
        } else {
            create((JobRunner) runner, read);
        }
        runner.audit("job create");
        return new Outcome(runner.status(), read.notes());
    }

    @Override
    public synchronized Outcome move(Request request) {
        Read read = read(request);
        Runner runner = candidate(read);
        if (runner instanceof BatchRunner batch) {
            batch.start(
                    false,
                    read.definition() == null
                            || registry.find(read.job().name()).isPresent());
            registry.replace(batch, read.definition());
            batch.audit("job move");
            return new Outcome(batch.status(), read.notes());
        }
        JobRunner replicating = (JobRunner) runner;
        create(replicating, read);
        replicating.audit("job move");
        return new Outcome(Jobs.start(replicating, registry), read.notes());
    }

    @Override
    public synchronized Outcome edit(Request request) {
        Read read = read(request);
        if (read.definition() != null
                && !registry.broken().containsKey(read.job().name())) {
            registry.get(read.job().name());
        }
        registry.find(read.job().name()).ifPresent(old -> requireReplaceable(old, read.job()));
        registry.requireNoRing(read.job());
        Runner runner = registry.runnerFor(read.job(), read.definition());
        if (runner instanceof BatchRunner batch) {
            batch.edit();
        } else {
            store(read);
        }
        registry.replace(runner, read.definition());
        runner.audit("job edit");
        return new Outcome(
                runner instanceof JobRunner replicating ? replicating.awaitStarted() : runner.status(), read.notes());
    }

    @Override
    public synchronized List<String> delete(String job, boolean force) {
        Optional<Runner> runner =
                registry.find(job).isEmpty() && registry.broken().containsKey(job)
                        ? Optional.empty()
                        : Optional.of(registry.get(job));
        if (runner.orElse(null) instanceof BatchRunner batch) {
            batch.requireIdle();
            if (!force) {
                batch.clear();
            }
        } else if (!force && runner.filter(known -> hasStarted(known.job())).isPresent()) {
            throw TandemException.refused(
                    "JOB_IS_SET_UP",
                    "the nodes keep their logs for job %1$s; run 'tandem teardown %1$s --execute' first"
                            .formatted(job));
        }
        boolean inFile = runner.isPresent() && registry.definition(job).isEmpty();
        store.delete(job);
        runner.ifPresent(known -> known.audit("job delete"));
        if (inFile) {
            return List.of("job " + job + " stays for as long as it is in the configuration file");
        }
        runner.ifPresent(Runner::retire);
        registry.remove(job);
        return List.of();
    }

    @Override
    public List<RunReport> runs(String job, int limit) {
        return registry.get(job) instanceof BatchRunner batch ? batch.runs(JobDdl.checked(limit)) : List.of();
    }

    @Override
    public DdlReport compareDdl(String job) {
        return Comparisons.of(read(new Request(job, null)).job(), null, null, true);
    }

    JobSettings settingsOf(Request request) {
        return read(request).job();
    }
}
