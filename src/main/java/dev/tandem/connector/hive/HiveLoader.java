package dev.tandem.connector.hive;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.ddl.text.Names;
import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Loader;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Writes a copy into a stage of encoded lines, and from there into its table with one INSERT, which is all that Hive does at once. */
final class HiveLoader implements Loader {
    private static final int STATEMENT_CHARACTERS = 2 << 20;
    private static final String JOURNAL_KEY = "tandem.";
    private static final String NO_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    private final Link link;
    private final NodeSettings node;
    private final Supplier<TableName> journal;
    private final HiveRules rules;

    HiveLoader(Link link, NodeSettings node, JobSettings job, Supplier<TableName> journal, Consumer<String> notes) {
        this.link = link;
        this.node = node;
        this.journal = journal;
        this.rules = new HiveRules(node.name(), job.schemaHandling(), notes);
        Stream.of(
                        "hive.exec.dynamic.partition.mode=nonstrict",
                        "hive.compute.query.using.stats=false",
                        "hive.auto.convert.join=false")
                .forEach(setting -> link.execute("SET " + setting));
    }

    private static String quoted(TableName table) {
        return HiveTable.quoted(table);
    }

    /** Hive has no lock to give. The repository keeps runs apart. */
    @Override
    public void lease() {}

    @Override
    public void check(List<Target> targets) {
        targets.forEach(rules::check);
    }

    @Override
    public boolean hasRows(TableName table) {
        return !link.rows("SELECT 1 FROM " + quoted(table) + " LIMIT 1").isEmpty();
    }

    @Override
    public boolean rollsBack() {
        return false;
    }

    @Override
    public void transaction(Runnable work) {
        work.run();
    }

    @Override
    public void createJournal() {
        link.execute("CREATE TABLE " + quoted(journal.get()) + " (unused int)");
    }

    @Override
    public Map<String, String> journal() {
        return link.rows("SHOW TBLPROPERTIES " + quoted(journal.get())).stream()
                .filter(row -> row.get(0).startsWith(JOURNAL_KEY))
                .collect(Collectors.toMap(row -> row.get(0).substring(JOURNAL_KEY.length()), row -> row.get(1)));
    }

    /** The server rewrites all of a table's properties each time. */
    @Override
    public void record(Map<String, String> steps) {
        change(
                "SET",
                steps.entrySet().stream()
                        .map(step ->
                                HiveTable.text(JOURNAL_KEY + step.getKey()) + " = " + HiveTable.text(step.getValue()))
                        .toList());
    }

    @Override
    public void forget(String start) {
        change(
                "UNSET",
                journal().keySet().stream()
                        .filter(step -> step.startsWith(start))
                        .map(step -> HiveTable.text(JOURNAL_KEY + step))
                        .toList());
    }

    private void change(String verb, List<String> properties) {
        synchronized (HiveLoader.class) {
            if (!properties.isEmpty()) {
                link.execute("ALTER TABLE " + quoted(journal.get()) + " " + verb + " TBLPROPERTIES ("
                        + String.join(", ", properties) + ")");
            }
        }
    }

    /** Its columns never get any. */
    @Override
    public boolean accepts(List<SchemaObject> columns) {
        return true;
    }

    @Override
    public void define(List<DdlEvent> events) {
        for (DdlEvent event : events) {
            String column = HiveTable.quoted(event.object().name());
            link.execute(
                    event.kind() == ObjectKind.SCHEMA
                            ? "CREATE DATABASE IF NOT EXISTS " + column
                            : "ALTER TABLE " + quoted(event.subject().topName())
                                    + (event.action() == DdlEvent.Action.CREATE
                                            ? " ADD COLUMNS" + HiveTable.list(Stream.of(event.object()))
                                            : " CHANGE " + column + " " + column + " "
                                                    + event.object().text(Attribute.TYPE)));
        }
    }

    @Override
    public void createStage(Target target, boolean becomesTable, boolean large) {
        link.execute("CREATE TABLE " + quoted(target.stage()) + " (line string) STORED AS TEXTFILE");
    }

    @Override
    public boolean takesRaw(Target target) {
        return false;
    }

    @Override
    public long load(Target target, Snapshot.Lines rows, Way way) {
        List<HiveCell> cells = target.cells().stream()
                .map(cell -> new HiveCell(cell.to(), target))
                .toList();
        Iterator<String> lines = Stream.generate(rows::next)
                .takeWhile(Objects::nonNull)
                .map(line -> encoded(line, cells))
                .iterator();
        return way == Way.BULK && node.loadDir() != null
                ? loadFile(target.stage(), lines, node.loadDir())
                : insert(target.stage(), lines);
    }

    private static String encoded(byte[] line, List<HiveCell> cells) {
        StringJoiner row = new StringJoiner(",", "r,", "");
        Row.Cells values = TextLines.read(line, 0).cells();
        for (int place = 0; values.next(); place++) {
            row.add(cells.get(place).encoded(values.text()));
        }
        return row.toString();
    }

    /** One long string takes Hive's parser far less time than as many values. */
    private long insert(TableName stage, Iterator<String> lines) {
        long count = 0;
        while (lines.hasNext()) {
            StringJoiner batch = new StringJoiner("#");
            for (; lines.hasNext() && batch.length() < STATEMENT_CHARACTERS; count++) {
                batch.add(lines.next());
            }
            link.execute("INSERT INTO " + quoted(stage) + " SELECT explode(split('" + batch + "', '#'))");
        }
        return count;
    }

    private long loadFile(TableName stage, Iterator<String> lines, Path folder) {
        Path file = folder.resolve(stage.name());
        long count = 0;
        try {
            try (Writer out = Files.newBufferedWriter(file)) {
                for (; lines.hasNext(); count++) {
                    out.append(lines.next()).append('\n');
                }
            }
            link.execute("LOAD DATA LOCAL INPATH " + HiveTable.text(file.toString()) + " INTO TABLE " + quoted(stage));
            return count;
        } catch (IOException e) {
            throw TandemException.refused(
                    "LOAD_DIR",
                    "cannot write to nodes." + node + ".load-dir (" + e + "); create it, or remove that key");
        } finally {
            FileSystemUtils.deleteRecursively(file.toFile());
        }
    }

    @Override
    public long count(TableName stage) {
        return link.number("SELECT count(*) FROM " + quoted(stage));
    }

    /** A table is filled under another name, so that it never appears half full, and an old one goes last. */
    @Override
    public void adopt(List<Target> targets) {
        for (Target target : targets) {
            TableName fresh = Stages.beside(target.stage(), "new");
            TableName old = Stages.beside(target.stage(), "old");
            link.execute("DROP TABLE IF EXISTS " + quoted(fresh));
            link.execute(HiveTable.creation(fresh, target.columns(), rules.layoutOf(target)));
            if (!rules.layoutOf(target).path().isEmpty() && hasRows(fresh)) {
                throw TandemException.refused(
                        "TARGET_HAS_ROWS",
                        node + ": the path of " + target.name() + " holds rows already; empty it, or name another");
            }
            write(target, fresh, ExistingRows.APPEND, count(target.stage()));
            if (target.fate() == Target.Fate.RECREATE) {
                rename(target.name(), old);
            }
            try {
                rename(fresh, target.name());
            } catch (DatabaseException e) {
                if (target.fate() == Target.Fate.RECREATE) {
                    rename(old, target.name());
                }
                throw e;
            }
            Stream.of(old, target.stage()).forEach(table -> link.execute("DROP TABLE IF EXISTS " + quoted(table)));
        }
    }

    private void rename(TableName from, TableName to) {
        link.execute("ALTER TABLE " + quoted(from) + " RENAME TO " + quoted(to));
    }

    /** An append that was cut off before it was recorded is known by the table's row count. */
    @Override
    public void deliver(Map<Target, Long> rows) {
        Map<String, String> steps = journal();
        rows.forEach((target, staged) -> {
            long present = target.mode() == ExistingRows.APPEND ? count(target.name()) : 0;
            String step = "expecting " + target.stage().name();
            if (target.mode() != ExistingRows.APPEND || !Long.toString(present).equals(steps.get(step))) {
                record(Map.of(step, Long.toString(present + staged)));
                write(target, target.name(), target.mode(), present + staged);
            }
        });
    }

    private void write(Target target, TableName table, ExistingRows mode, long expected) {
        List<SchemaObject> family = HiveTable.describe(link, table);
        List<String> partitioning = family.get(0).list(Attribute.PARTITION_BY);
        String content = content(target, family.subList(1, family.size()), mode);
        long rows =
                mode == ExistingRows.MERGE ? link.number("SELECT count(*) FROM (" + content + ") content") : expected;
        List<List<String>> emptied = new ArrayList<>();
        if (mode != ExistingRows.APPEND && !partitioning.isEmpty()) {
            emptied.addAll(partitions(partitioning, quoted(table)));
            emptied.removeAll(partitions(partitioning, "(" + content + ") content"));
        }
        link.execute("INSERT " + (mode == ExistingRows.APPEND ? "INTO" : "OVERWRITE") + " TABLE " + quoted(table)
                + (partitioning.isEmpty() ? "" : " PARTITION " + Names.list(partitioning, Dialect.HIVE)) + " "
                + content);
        emptied.forEach(values -> link.execute("ALTER TABLE " + quoted(table) + " DROP PARTITION "
                + IntStream.range(0, values.size())
                        .mapToObj(i -> HiveTable.quoted(partitioning.get(i)) + " = " + HiveTable.text(values.get(i)))
                        .collect(joining(", ", "(", ")"))));
        long found = count(table);
        if (found != rows) {
            throw TandemException.refused(
                    "ROW_COUNT",
                    "%s: %s has %d rows where %d are expected; see whether something else writes to it"
                            .formatted(node, target.name(), found, rows));
        }
    }

    private List<List<String>> partitions(List<String> columns, String from) {
        return link.rows(columns.stream()
                .map(column -> "coalesce(CAST(" + HiveTable.quoted(column) + " AS string), '" + NO_PARTITION + "')")
                .collect(joining(", ", "SELECT DISTINCT ", " FROM " + from)));
    }

    /** The query for what is written, with the table's columns in their order. */
    private String content(Target target, List<SchemaObject> columns, ExistingRows mode) {
        List<String> carried = target.cellNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        String staged = columns.stream()
                .map(column -> (carried.contains(column.name())
                                ? HiveCell.decoded(column, "cells[" + (carried.indexOf(column.name()) + 1) + "]")
                                : "CAST(NULL AS " + column.text(Attribute.TYPE) + ")")
                        + " AS " + HiveTable.quoted(column.name()))
                .collect(joining(
                        ", ",
                        "SELECT ",
                        " FROM (SELECT split(line, ',') AS cells FROM " + quoted(target.stage()) + ") staged"));
        if (mode != ExistingRows.MERGE) {
            return staged;
        }
        String key = target.key().stream().map(HiveTable::quoted).collect(joining(", "));
        if (!link.rows("SELECT 1 FROM (" + staged + ") s GROUP BY " + key + " HAVING count(*) > 1 LIMIT 1")
                .isEmpty()) {
            throw TandemException.refused(
                    "MERGE_KEY",
                    "rows for " + target.name() + " share their " + target.key()
                            + "; set key-columns to columns that tell rows apart");
        }
        return columns.stream()
                        .map(column -> (carried.contains(column.name())
                                        ? "CASE WHEN s.tandem_row IS NULL THEN t.%1$s ELSE s.%1$s END AS %1$s"
                                        : "t.%1$s")
                                .formatted(HiveTable.quoted(column.name())))
                        .collect(joining(
                                ", ",
                                "SELECT ",
                                " FROM " + quoted(target.name())
                                        + " t FULL OUTER JOIN (SELECT 1 AS tandem_row, given.* FROM (" + staged
                                        + ") given) s ON "))
                + target.key().stream()
                        .map(HiveTable::quoted)
                        .map(column -> "t." + column + " = s." + column)
                        .collect(joining(" AND "));
    }

    /** Hive has none. */
    @Override
    public void advanceCounters(Target target) {}

    @Override
    public void close() {
        link.abort();
    }
}
