package dev.tandem.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.compare.Comparison;
import dev.tandem.compare.Replicator;
import dev.tandem.compare.SyncOrder;
import dev.tandem.compare.SyncReport;
import dev.tandem.config.CompareSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.DataReport;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** {@link DataOperations} in this process. */
public final class DataTasks implements DataOperations, AutoCloseable {
    private static final int MOST_RUNNING = 4;
    private static final int MOST_REMEMBERED = 8;

    /** A job as a comparison needs it. {@code replicators} is told whether rows are about to be written. */
    record Subject(JobSettings job, Function<Boolean, List<Replicator>> replicators, Consumer<List<InfoEntry>> info) {}

    private record Running(
            Comparison comparison,
            CompletableFuture<Task> end,
            @Nullable Path script) {}

    private final Path dataDir;
    private final Function<String, Subject> subjects;
    private final Map<String, Running> tasks = new LinkedHashMap<>();

    DataTasks(Path dataDir, Function<String, Subject> subjects) {
        this.dataDir = dataDir;
        this.subjects = subjects;
    }

    /** For a job that is kept nowhere. */
    public static DataTasks of(JobSettings job, Path dataDir) {
        return new DataTasks(dataDir, name -> new Subject(job, writes -> List.of(), entries -> {}));
    }

    private Comparison comparison(Subject subject, String settings, boolean writes) {
        JobSettings job = subject.job();
        CompareSettings all = job.compare().with(settings, job.source());
        return new Comparison(job, all, dataDir, subject.replicators().apply(writes));
    }

    @Override
    public Task compare(String job, String settings, boolean resume) {
        Subject subject = subjects.apply(job);
        Comparison comparison = comparison(subject, settings, false);
        return begin(job, comparison, null, id -> {
            DataReport report = comparison.compare(resume);
            return new Task(id, true, comparison.progress(), null, report, null);
        });
    }

    @Override
    public Task sync(String job, String settings, @Nullable String from, boolean execute, boolean script) {
        Subject subject = subjects.apply(job);
        boolean fromSource = subject.job().node(from).equals(subject.job().source());
        Comparison comparison = comparison(subject, settings, execute);
        Path file = script ? Comparison.newScript(dataDir) : null;
        if (execute) {
            subject.info()
                    .accept(List.of(InfoEntry.now(
                            InfoCode.OPERATOR_ACTION,
                            Caller.name() + ": sync --from " + subject.job().node(from))));
        }
        return begin(job, comparison, file, id -> {
            SyncReport report;
            try {
                report = comparison.sync(new SyncOrder(fromSource, execute, file));
            } catch (TandemException e) {
                // Some rows may have been repaired by now.
                if (execute) {
                    subject.info()
                            .accept(List.of(
                                    InfoEntry.now(InfoCode.ROWS_UNCHECKED, "a sync has not ended: " + e.getMessage())));
                }
                throw e;
            }
            subject.info().accept(DataEntries.of(report));
            return new Task(id, true, comparison.progress(), null, null, report);
        });
    }

    private synchronized Task begin(
            String job, Comparison comparison, @Nullable Path script, Function<String, Task> work) {
        List<String> ended =
                tasks.keySet().stream().filter(id -> get(id).end().isDone()).toList();
        if (tasks.size() - ended.size() >= MOST_RUNNING) {
            delete(script);
            throw TandemException.temporary(
                    "TOO_MANY_COMPARISONS", MOST_RUNNING + " comparisons are running; wait for one to end");
        }
        ended.stream()
                .limit(Math.max(0, ended.size() - MOST_REMEMBERED))
                .forEach(id -> delete(requireNonNull(tasks.remove(id)).script()));
        // By the job's name, any daemon finds the one that has the task.
        String id = job + "." + UUID.randomUUID();
        tasks.put(
                id,
                new Running(
                        comparison,
                        CompletableFuture.supplyAsync(() -> work.apply(id), task -> new Thread(task, "compare").start())
                                .exceptionally(failure -> new Task(
                                        id,
                                        true,
                                        comparison.progress(),
                                        Problem.of(Failures.explained(requireNonNullElse(failure.getCause(), failure))),
                                        null,
                                        null)),
                        script));
        return new Task(id, false, comparison.progress(), null, null, null);
    }

    @Override
    public synchronized List<Task> recent(String job) {
        List<Task> recent = new ArrayList<>();
        tasks.keySet().stream()
                .filter(id -> id.startsWith(job + "."))
                .forEach(id -> recent.add(0, await(id, Duration.ZERO)));
        return recent;
    }

    private synchronized Running get(String id) {
        return Optional.ofNullable(tasks.get(id))
                .orElseThrow(() -> TandemException.refused(
                        "UNKNOWN_COMPARISON",
                        "there is no such comparison; the daemon only remembers the last " + MOST_REMEMBERED
                                + " since its start"));
    }

    @Override
    public Task await(String id, Duration timeout) {
        Running task = get(id);
        return task.end()
                .thenApply(Optional::of)
                .completeOnTimeout(Optional.empty(), timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .orElseGet(() -> new Task(id, false, task.comparison().progress(), null, null, null));
    }

    @Override
    public Task stop(String id) {
        Running task = get(id);
        task.comparison().stop();
        return task.end().join();
    }

    @Override
    public void script(String id, OutputStream out) {
        Running task = get(id);
        if (task.script() == null || !task.end().isDone() || task.end().join().sync() == null) {
            throw TandemException.refused(
                    "BAD_REQUEST", "there is no script; ask a sync for one, and wait for its end");
        }
        try {
            Files.copy(task.script(), out);
        } catch (IOException e) {
            throw TandemException.temporary("SCRATCH_FILE", "cannot hand the script over (" + e + ")");
        }
    }

    private static void delete(@Nullable Path script) {
        FileSystemUtils.deleteRecursively(script == null ? null : script.toFile());
    }

    @Override
    public synchronized void close() {
        tasks.keySet().forEach(this::stop);
        tasks.values().forEach(task -> delete(task.script()));
    }
}
