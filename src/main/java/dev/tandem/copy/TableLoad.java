package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.LoadMethod;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.schema.cross.ValueMap;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.RejectedRows;
import dev.tandem.spi.Site;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Brings the rows of one table or view into its stage, part by part, and counts them. */
final class TableLoad {
    /** A range, or with none just the look at a stage that an earlier try has filled. */
    record Part(TableLoad table, int number, @Nullable KeyRange range) {}

    private record StoredSplit(String column, List<String> bounds, boolean lasting) {}

    final Plan.Task task;
    final Target target;

    private final JobSettings job;
    private final boolean sameProduct;
    private final AtomicLong read = new AtomicLong();
    private final AtomicLong staged = new AtomicLong();
    private final AtomicInteger remaining = new AtomicInteger();
    private volatile Extractor.Query query;
    private volatile long expected;
    private volatile long resumed;
    private volatile int parts = 1;
    private volatile boolean isResumed;
    private volatile String state = "waiting";

    TableLoad(JobSettings job, Plan.Task task, Journal journal, boolean sameProduct) {
        this.job = job;
        this.task = task;
        this.target = task.target();
        this.query = task.query();
        this.sameProduct = sameProduct;
        if (task.done()) {
            resume(Long.parseLong(journal.steps().getOrDefault(rowsStep(), "0")));
            published();
        }
    }

    private String rowsStep() {
        return Journal.of(target) + "rows";
    }

    private void resume(long rows) {
        resumed = rows;
        staged.set(rows);
        read.set(rows);
    }

    long rows() {
        return staged.get();
    }

    long expectedRows() {
        return expected;
    }

    TableName sourceTable() {
        return query.table().topName();
    }

    boolean isLoaded() {
        return remaining.get() == 0;
    }

    void published() {
        state = "done";
    }

    /** From now on the rows come from a table on the source, which stays as it is until the run has finished. */
    void stageOnSource(Site source, Set<TableName> present) {
        TableName stage = new TableName(
                query.table().schema(), Stages.beside(target.stage(), "source").name());
        if (!present.contains(stage)) {
            source.stage(stage, query);
        }
        query = new Extractor.Query(
                new Located(SchemaObject.named(ObjectKind.TABLE, stage.name()), stage.schema(), null),
                query.columns(),
                Optional.of(SchemaObject.named(ObjectKind.COLUMN, Stages.ROW_NUMBER)
                        .with(Attribute.TYPE, List.of("bigint"))),
                "");
    }

    /** The parts that are left to do. */
    List<Part> prepare(Extractor extractor, Site site, Loader loader, Journal journal) {
        expected = extractor.expectedRows(sourceTable());
        List<Part> left = journal.stages().contains(target.stage()) ? resumable(loader, journal) : List.of();
        isResumed = !left.isEmpty();
        if (!isResumed) {
            site.dropStages(journal.stages().contains(target.stage()) ? List.of(target.stage()) : List.of());
            if (!journal.steps().isEmpty()) {
                loader.forget(Journal.of(target));
                loader.forget(Journal.delivered(target));
                loader.forget(Journal.making(job, target.name()));
            }
            left = begin(loader.rollsBack() ? extractor.split(query) : Extractor.Split.WHOLE, loader);
        }
        remaining.set(left.size());
        return left;
    }

    private List<Part> begin(Extractor.Split split, Loader loader) {
        List<KeyRange> ranges = split.ranges();
        parts = ranges.size();
        if (parts > 1) {
            loader.createStage(target, task.adopts(), true);
            loader.record(Map.of(
                    Journal.of(target) + "split",
                    JsonMapper.shared()
                            .writeValueAsString(new StoredSplit(
                                    requireNonNull(ranges.get(0).column()),
                                    ranges.stream()
                                            .map(KeyRange::upTo)
                                            .filter(Objects::nonNull)
                                            .toList(),
                                    split.lasting()))));
        }
        return IntStream.range(0, parts)
                .mapToObj(number -> new Part(this, number, ranges.get(number)))
                .toList();
    }

    /** None if the stage cannot be trusted: a server that crashes empties a table that is not logged. */
    private List<Part> resumable(Loader loader, Journal journal) {
        Optional<StoredSplit> split = Optional.ofNullable(journal.steps().get(Journal.of(target) + "split"))
                .map(json -> JsonMapper.shared().readValue(json, StoredSplit.class));
        List<KeyRange> ranges = split.map(known -> KeyRange.between(known.column(), known.bounds()))
                .orElse(List.of(KeyRange.WHOLE));
        List<Part> left = new ArrayList<>();
        long rows = 0;
        for (int number = 0; number < ranges.size(); number++) {
            String loaded = journal.steps().get(Journal.of(target) + number);
            rows += loaded == null ? 0 : Long.parseLong(loaded);
            left.addAll(loaded == null ? List.of(new Part(this, number, ranges.get(number))) : List.of());
        }
        if (!(left.isEmpty() || split.filter(StoredSplit::lasting).isPresent())
                || loader.count(target.stage()) != rows) {
            return List.of();
        }
        parts = ranges.size();
        resume(rows);
        return left.isEmpty() ? List.of(new Part(this, 0, null)) : left;
    }

    void run(Part part, Extractor.Reader reader, Loader loader) {
        state = "loading";
        KeyRange range = part.range();
        boolean atOnce = parts == 1 && range != null;
        loader.transaction(() -> {
            if (atOnce) {
                loader.createStage(target, task.adopts(), false);
            }
            long rows = range == null ? 0 : load(range, reader, loader);
            if (range != null && !(atOnce && task.appearsAtOnce())) {
                loader.record(Map.of(Journal.of(target) + part.number(), Long.toString(rows)));
            }
            staged.addAndGet(rows);
            if (atOnce) {
                finish(reader, loader);
            }
        });
        if (remaining.decrementAndGet() == 0) {
            if (!atOnce) {
                loader.transaction(() -> finish(reader, loader));
            }
            state = task.appearsAtOnce() ? "done" : "staged";
        }
    }

    private long load(KeyRange range, Extractor.Reader reader, Loader loader) {
        Loader.Way way = task.method() == LoadMethod.JDBC
                ? Loader.Way.BATCHED
                : sameProduct && loader.takesRaw(target) ? Loader.Way.RAW : Loader.Way.BULK;
        ValueMap values = new ValueMap(
                job.values(),
                !sameProduct,
                new TableShape(
                        "",
                        target.name(),
                        target.cells().stream()
                                .map(cell -> new TableShape.Column(cell.from().name(), cell.type()))
                                .toList(),
                        List.of(),
                        true));
        Counted lines = new Counted(reader.read(query, range, way == Loader.Way.RAW), way == Loader.Way.RAW ? -1 : 0);
        long loaded = loader.load(
                target,
                !values.isActive()
                        ? lines
                        : () -> {
                            byte[] line = lines.next();
                            return line == null ? null : TextLines.line(values.of(TextLines.read(line, 0)));
                        },
                way);
        require(lines.count, loaded);
        return loaded;
    }

    /** Tells the progress in steps, since the workers would wait for each other at every row. */
    private final class Counted implements Snapshot.Lines {
        private static final int STEP = 4096;

        private final Snapshot.Lines lines;
        private long count;

        Counted(Snapshot.Lines lines, long start) {
            this.lines = lines;
            this.count = start;
        }

        @Override
        public byte @Nullable [] next() {
            byte[] line = lines.next();
            if (line == null) {
                read.addAndGet(count % STEP);
            } else if (++count % STEP == 0 && count > 0) {
                read.addAndGet(STEP);
            }
            return line;
        }
    }

    /** The source's own count shows a row that lay in no range, or in two. It only holds for parts of one moment. */
    private void finish(Extractor.Reader reader, Loader loader) {
        require(parts > 1 && !isResumed ? reader.count(query) : rows(), loader.count(target.stage()));
        if (task.appearsAtOnce()) {
            if (isResumed) {
                forgetIntent(loader);
            }
            loader.record(intent());
            loader.adopt(List.of(target));
            loader.advanceCounters(task.counted());
        }
    }

    void forgetIntent(Loader loader) {
        loader.forget(rowsStep());
        loader.forget(Journal.making(job, target.name()));
    }

    /** What is recorded before the table is made or filled. */
    Map<String, String> intent() {
        return target.fate() == Target.Fate.FILL
                ? Map.of(rowsStep(), Long.toString(rows()))
                : Map.of(
                        rowsStep(),
                        Long.toString(rows()),
                        Journal.making(job, target.name()),
                        target.stage().name());
    }

    private void require(long onSource, long onTarget) {
        if (onSource != onTarget) {
            throw new RejectedRows(
                    "ROW_COUNT",
                    "%d rows of %s were read, and %d have arrived; start the job again"
                            .formatted(onSource, task.query().table(), onTarget),
                    target.name());
        }
    }

    RunReport.Table report() {
        boolean loading = state.equals("loading") || state.equals("waiting");
        return new RunReport.Table(
                task.query().table().toString(),
                target.name().toString(),
                task.method().name().toLowerCase(Locale.ROOT),
                (target.fate() == Target.Fate.FILL ? target.mode() : target.fate())
                        .name()
                        .toLowerCase(Locale.ROOT),
                state,
                loading ? read.get() : rows(),
                loading ? Math.max(expected, read.get()) : rows(),
                resumed,
                parts);
    }
}
