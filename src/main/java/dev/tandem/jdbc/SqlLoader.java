package dev.tandem.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Loader;
import dev.tandem.spi.RejectedRows;
import dev.tandem.spi.Target;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the loaders of all engines with transactions share: the journal, and the statements that take rows from a stage to its table. */
public abstract class SqlLoader implements Loader {
    /** A foreign key; {@code acts} is whether a delete of its parent changes the child. */
    public record Reference(
            String name,
            TableName child,
            List<String> columns,
            TableName parent,
            List<String> referenced,
            boolean acts) {}

    /** How long a share waits for the others to make what they all need. */
    protected static final Duration TURN = Duration.ofMinutes(10);

    protected final Link link;
    protected final String node;
    private final Dialect dialect;
    private final Supplier<TableName> journal;
    private boolean inTransaction;

    protected SqlLoader(Link link, String node, Dialect dialect, Supplier<TableName> journal) {
        this.link = link;
        this.node = node;
        this.dialect = dialect;
        this.journal = journal;
    }

    protected abstract String quoted(TableName table);

    /** Those from or to these tables. */
    protected abstract List<Reference> references(Set<TableName> tables);

    /** Switches triggers and foreign keys off until {@link #resumeRules}, and returns whether it could. */
    protected abstract boolean suspendRules(Collection<Target> targets);

    protected abstract void resumeRules();

    /** Names the table for a statement that changes its rows. */
    protected abstract String own(Target target);

    /** Sets columns of "t" to those of "s", where the condition holds. */
    protected abstract String update(Target target, List<String> columns, String condition);

    /** Deletes from "s" the rows that "t" has. */
    protected abstract String deleteStaged(Target target, String condition);

    /** What stands between the columns and the query of an INSERT. */
    protected abstract String insertClause();

    private String name(String column) {
        return Names.quoted(column, dialect);
    }

    @Override
    public boolean hasRows(TableName table) {
        return !link.texts("SELECT 1 FROM " + quoted(table) + " LIMIT 1").isEmpty();
    }

    @Override
    public boolean rollsBack() {
        return true;
    }

    @Override
    public void transaction(Runnable work) {
        if (inTransaction) {
            work.run();
            return;
        }
        link.autoCommit(false);
        inTransaction = true;
        try {
            work.run();
        } catch (RuntimeException e) {
            link.rollBackIfAlive();
            throw e;
        } finally {
            inTransaction = false;
        }
        link.autoCommit(true);
    }

    @Override
    public void createJournal() {
        link.execute("CREATE TABLE " + quoted(journal.get()) + " (step varchar(100) PRIMARY KEY, result "
                + (dialect == Dialect.MYSQL ? "longtext CHARACTER SET utf8mb4) ENGINE = InnoDB" : "text)"));
    }

    @Override
    public Map<String, String> journal() {
        Map<String, String> steps = new HashMap<>();
        link.jdbc().query("SELECT step, result FROM " + quoted(journal.get()), row -> {
            steps.put(row.getString(1), row.getString(2));
        });
        return steps;
    }

    @Override
    public void record(Map<String, String> steps) {
        link.jdbc()
                .update(
                        "INSERT INTO " + quoted(journal.get()) + " VALUES (?, ?)" + ", (?, ?)".repeat(steps.size() - 1),
                        steps.entrySet().stream()
                                .flatMap(step -> Stream.of(step.getKey(), step.getValue()))
                                .toArray());
    }

    @Override
    public void forget(String start) {
        link.jdbc().update("DELETE FROM " + quoted(journal.get()) + " WHERE left(step, ?) = ?", start.length(), start);
    }

    /** Tries the columns in a temporary table, unless none has an expression. */
    protected boolean takes(List<SchemaObject> columns, Function<SchemaObject, String> definition, String dropping) {
        if (columns.stream()
                .noneMatch(column -> column.has(Attribute.GENERATED_AS)
                        || column.text(Attribute.DEFAULT).matches("(?is)(?!current_timestamp).*\\(.*"))) {
            return true;
        }
        try {
            link.execute(columns.stream()
                    .map(definition)
                    .collect(
                            joining(", ", "CREATE TEMPORARY TABLE tandem_trial (", "); " + dropping + "tandem_trial")));
            return true;
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            // A user who may not try has no reason to give expressions up.
            return e.reason().matches("(?i).*(access|permission) denied.*");
        }
    }

    @Override
    public long count(TableName stage) {
        return link.one(Long.class, "SELECT count(*) FROM " + quoted(stage));
    }

    @Override
    public void deliver(Map<Target, Long> rows) {
        Map<TableName, Target> byHolder = new HashMap<>();
        rows.keySet().forEach(target -> byHolder.put(target.holder(), target));
        List<Reference> references = references(byHolder.keySet());
        boolean suspended = suspendRules(rows.keySet());
        List<Target> ordered = parentsFirst(rows.keySet(), references);
        for (int place = ordered.size() - 1; place >= 0; place--) {
            if (ordered.get(place).mode() == ExistingRows.REPLACE) {
                link.execute("DELETE FROM " + own(ordered.get(place)));
            }
        }
        for (Target target : ordered) {
            try {
                fill(target, requireNonNull(rows.get(target)));
            } catch (DatabaseException e) {
                throw e.kind() != DatabaseException.Kind.DATA
                        ? e
                        : new RejectedRows(
                                e.code(),
                                node + ": " + target.name() + " does not take its rows: " + e.reason(),
                                target.name());
            }
        }
        if (suspended) {
            references.stream()
                    .filter(key -> byHolder.containsKey(key.child())
                            || requireNonNull(byHolder.get(key.parent())).mode() != ExistingRows.APPEND)
                    .forEach(this::requireParents);
            resumeRules();
        }
    }

    /** Of the tables in a ring, any may come first. */
    private static List<Target> parentsFirst(Collection<Target> targets, List<Reference> references) {
        Map<TableName, List<Reference>> byChild = references.stream().collect(Collectors.groupingBy(Reference::child));
        Map<TableName, Integer> order = new HashMap<>();
        Set<TableName> seen = new HashSet<>();
        targets.forEach(target -> place(target.holder(), byChild, seen, order));
        return targets.stream()
                .sorted(Comparator.comparing(target -> requireNonNull(order.get(target.holder()))))
                .toList();
    }

    private static void place(
            TableName table,
            Map<TableName, List<Reference>> byChild,
            Set<TableName> seen,
            Map<TableName, Integer> order) {
        if (seen.add(table)) {
            byChild.getOrDefault(table, List.of()).forEach(key -> place(key.parent(), byChild, seen, order));
            order.put(table, order.size());
        }
    }

    private void fill(Target target, long rows) {
        long written = 0;
        if (target.mode() == ExistingRows.MERGE) {
            String matches = target.key().stream()
                    .map(column -> "t." + name(column) + " = s." + name(column))
                    .collect(joining(" AND "));
            // A key can be equal and yet be spelt differently.
            List<String> columns = target.cells().stream()
                    .map(Target.Cell::to)
                    .filter(column ->
                            !column.has(Attribute.IDENTITY) || !target.key().contains(column.name()))
                    .map(column -> name(column.name()))
                    .toList();
            long updated = columns.isEmpty() ? -1 : link.count(update(target, columns, matches));
            written = link.count(deleteStaged(target, matches));
            if (updated >= 0 && updated != written) {
                throw new RejectedRows(
                        "MERGE_KEY",
                        "%s: %d rows of the source match %d of %s by %s; set key-columns to columns that tell rows apart on both nodes"
                                .formatted(node, written, updated, target.name(), target.key()),
                        target.name());
            }
        }
        String columns = target.cellNames().stream().map(this::name).collect(joining(", "));
        // MySQL takes no insert through a view that computes a column.
        List<String> stored = target.table().kind() == ObjectKind.VIEW
                ? target.columns().stream().map(SchemaObject::name).toList()
                : target.cellNames();
        written += link.count("INSERT INTO " + quoted(target.holder()) + " " + Names.list(stored, dialect)
                + insertClause() + " SELECT " + columns + " FROM " + quoted(target.stage()));
        if (written != rows) {
            throw TandemException.refused(
                    "ROW_COUNT",
                    "%s: %s took %d of %d rows; look for a trigger or a rule on it, and start the job again"
                            .formatted(node, target.name(), written, rows));
        }
    }

    protected void requireParents(Reference key) {
        String set = key.columns().stream()
                .map(column -> "c." + name(column) + " IS NOT NULL")
                .collect(joining(" AND "));
        String matches = IntStream.range(0, key.columns().size())
                .mapToObj(i -> "p." + name(key.referenced().get(i)) + " = c."
                        + name(key.columns().get(i)))
                .collect(joining(" AND "));
        if (link.one(
                Boolean.class,
                "SELECT EXISTS (SELECT 1 FROM %s c WHERE %s AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s))"
                        .formatted(quoted(key.child()), set, quoted(key.parent()), matches))) {
            throw new RejectedRows(
                    "ORPHANS",
                    "%s: rows of %s would have no parent in %s (foreign key %s); copy both tables, with conditions that agree"
                            .formatted(node, key.child(), key.parent(), key.name()),
                    key.child(),
                    key.parent());
        }
    }

    /** Dropping a table must not take anything with it that the job does not make again. */
    protected void requireUnreferenced(List<Target> targets) {
        Set<TableName> going = targets.stream()
                .filter(target -> target.fate() == Target.Fate.RECREATE)
                .map(Target::name)
                .collect(Collectors.toSet());
        (going.isEmpty() ? List.<Reference>of() : references(going))
                .stream()
                        .filter(key -> !going.contains(key.child()))
                        .findFirst()
                        .ifPresent(key -> {
                            throw inTheWay(key.parent(), "foreign key " + key.name() + " of " + key.child());
                        });
    }

    protected TandemException inTheWay(TableName table, String dependent) {
        return TandemException.refused(
                "TABLE_IN_USE",
                "%s: %s cannot be dropped, because %s depends on it; use existing-rows: replace in the place of drop-and-recreate"
                        .formatted(node, table, dependent));
    }

    protected TandemException inUse(JobSettings job) {
        return TandemException.temporary(
                "JOB_IN_USE",
                node + ": another Tandem process is running job " + job.name()
                        + (job.share() == null ? " or a share of it" : " or the whole job")
                        + "; wait for it, or stop it");
    }

    @Override
    public void close() {
        link.abort();
    }
}
