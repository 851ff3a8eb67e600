package dev.tandem.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.AdHoc;
import dev.tandem.config.JobSettings;
import dev.tandem.job.DataOperations;
import dev.tandem.job.DataTasks;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.TandemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What is compared, and how. These are the keys of a job's section {@code compare}, and go over it. */
final class DataOptions {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "A job of any kind.")
    @Nullable
    String job;

    @Option(
            names = "--source",
            paramLabel = "URL",
            description = "In the place of a job: a URL, or a node of the configuration.")
    @Nullable
    String source;

    @Option(names = "--target", paramLabel = "URL")
    @Nullable
    String target;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            split = ",",
            description = "A table, a view or a pattern. Default: all tables")
    List<String> tables = new ArrayList<>();

    @Option(names = "--exclude-table", paramLabel = "NAME", split = ",")
    List<String> excluded = new ArrayList<>();

    @Option(
            names = "--target-table",
            paramLabel = "NAME",
            description = "Without a job: the one table's name on the target.")
    @Nullable
    String targetTable;

    @Option(names = "--source-query", paramLabel = "SQL", description = "With --target-query, in the place of tables.")
    @Nullable
    String sourceQuery;

    @Option(names = "--target-query", paramLabel = "SQL")
    @Nullable
    String targetQuery;

    @Option(names = "--method", description = "client, inline or checksum. Default: the fastest that a table allows")
    @Nullable
    String method;

    @Option(
            names = "--key",
            paramLabel = "COLUMN",
            split = ",",
            description = "The columns that rows are matched by. Default: the table's key")
    List<String> key = new ArrayList<>();

    @Option(names = "--ignore", paramLabel = "COLUMN", split = ",", description = "Columns that are not compared.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "SQL",
            description = "Only the rows that meet this condition, on each side.")
    @Nullable
    String where;

    @Option(names = "--float-tolerance", paramLabel = "AMOUNT", description = "Such as 0.001, 1e-9 or 0.01%%.")
    @Nullable
    String floatTolerance;

    @Option(names = "--time-tolerance", paramLabel = "TIME", description = "Such as 1us, 500ms or 2s.")
    @Nullable
    String timeTolerance;

    @Option(
            names = "--keep",
            paramLabel = "[OUTCOME=]N",
            split = ",",
            description =
                    "How many rows of a table the report holds, or all: of each kind of difference, or of equal, different, only-in-source or only-in-target. Default: 100, and no equal ones")
    List<String> keep = new ArrayList<>();

    @Option(names = "--no-values", description = "Leave all values out of the report.")
    boolean noValues;

    @Option(
            names = "--partition-where",
            paramLabel = "SQL",
            description = "One part's condition; give it once for each part.")
    List<String> partitions = new ArrayList<>();

    @Option(names = "--modulo", paramLabel = "N", description = "Cut each table into N parts by its key's remainder.")
    @Nullable
    String modulo;

    @Option(
            names = "--chunk-size",
            paramLabel = "ROWS",
            description = "The rows in an automatic range. Default: up to 16384")
    @Nullable
    String chunkSize;

    @Option(names = "--max-active", paramLabel = "N", description = "How many parts run at once. Default: 4")
    @Nullable
    String maxActive;

    @Option(
            names = "--partition",
            paramLabel = "I/N",
            description = "Run one of N shares, numbered from 0. 'tandem compare merge' adds their reports up.")
    @Nullable
    String share;

    @Option(
            names = "--catch-up",
            paramLabel = "TIME",
            description = "For how long a replicate job is waited for. Default: 60s")
    @Nullable
    String catchUp;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Without a job: where scratch files and overwritten rows go.")
    @Nullable
    Path dataDir;

    @Option(names = "--progress", description = "Draw the progress bar also where standard error is no terminal.")
    boolean progress;

    String settings() {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        all.put("tables", tables);
        all.put("exclude-tables", excluded);
        all.put("source-query", sourceQuery);
        all.put("target-query", targetQuery);
        all.put("method", method);
        all.put("key", key);
        all.put("ignore", ignored);
        all.put("where", where);
        all.put("float-tolerance", floatTolerance);
        all.put("time-tolerance", timeTolerance);
        all.put("keep", limits());
        all.put("values", noValues ? "false" : null);
        all.put("partitions", partitions);
        all.put("modulo", modulo);
        all.put("chunk-size", chunkSize);
        all.put("max-active", maxActive);
        all.put("partition", share);
        all.put("catch-up", catchUp);
        all.values().removeIf(value -> value == null || value.equals(List.of()));
        return new org.yaml.snakeyaml.Yaml().dump(all);
    }

    private Map<String, String> limits() {
        Map<String, String> limits = new HashMap<>();
        for (String limit : keep) {
            String[] parts = limit.split("=", 2);
            (parts.length == 2
                            ? Stream.of(parts[0].strip())
                            : RowOutcome.DIFFERENCES.stream().map(RowOutcome::label))
                    .forEach(outcome -> limits.put(outcome, parts[parts.length - 1]));
        }
        return limits;
    }

    /** Runs a task to its end, through the daemon if the job has one. {@code after} is given it while its script can still be had. */
    DataOperations.Task run(
            TandemCommand root,
            BiFunction<DataOperations, String, DataOperations.Task> begin,
            BiConsumer<DataOperations, DataOperations.Task> after) {
        if (job != null
                ? source != null || target != null || targetTable != null || dataDir != null
                : source == null || target == null) {
            throw TandemException.refused(
                    "BAD_USAGE",
                    "name a job, or else give --source and --target; --target-table and --data-dir go with those");
        } else if (targetTable != null && (tables.size() != 1 || tables.get(0).contains("*"))) {
            throw TandemException.refused("BAD_USAGE", "--target-table needs exactly one --table; name that");
        }
        Function<DataOperations, DataOperations.Task> work = operations -> {
            DataOperations.Task task =
                    follow(root, operations, begin.apply(operations, requireNonNullElse(job, AdHoc.NAME)));
            after.accept(operations, task);
            return task;
        };
        if (job != null) {
            return root.anywhere(operations -> work.apply(operations.data()));
        }
        JobSettings adHoc = AdHoc.job(
                root.node("source", requireNonNull(source)),
                root.node("target", requireNonNull(target)),
                targetTable == null ? Map.of() : Map.of(tables.get(0), targetTable));
        try (DataTasks tasks = DataTasks.of(adHoc, dataDir != null ? dataDir : root.adHocDataDir())) {
            return work.apply(tasks);
        }
    }

    /** A daemon must not go on with what its user has broken off. */
    private DataOperations.Task follow(TandemCommand root, DataOperations operations, DataOperations.Task begun) {
        AtomicBoolean following = new AtomicBoolean(true);
        Thread onInterrupt = new Thread(() -> {
            if (following.get()) {
                operations.stop(begun.id());
            }
        });
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        DataOperations.Task task = begun;
        try (RowsBar bar = new RowsBar(requireNonNullElse(job, AdHoc.NAME), root.errors(), progress)) {
            while (!task.ended()) {
                task = operations.await(task.id(), bar.refresh());
                bar.show(
                        task.progress().rows(),
                        task.progress().expectedRows(),
                        task.ended() ? "" : task.progress().activity());
            }
        } finally {
            following.set(false);
        }
        if (task.problem() != null) {
            throw task.problem().toException();
        }
        return task;
    }
}
