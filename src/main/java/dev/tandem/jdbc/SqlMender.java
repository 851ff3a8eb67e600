package dev.tandem.jdbc;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.spi.Mender;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the menders of the engines share. */
public abstract class SqlMender implements Mender {
    /** A foreign key that refers to a table. {@code acts} if a delete there changes the child's rows, and {@code clears} if an update loses their values. */
    public record Reference(
            TableName child, boolean acts, boolean clears, List<String> childColumns, List<String> columns) {}

    protected final Link link;
    private final Map<TableName, List<Reference>> references = new HashMap<>();

    protected SqlMender(Link link) {
        this.link = link;
        link.autoCommit(false);
    }

    protected abstract String name(String column);

    protected abstract String name(TableName table);

    protected abstract String literal(Probe.Column column, @Nullable String value);

    /** The condition that a column has exactly this value. With {@code lookup}, an index can serve it. */
    protected abstract String is(Probe.Column column, String value, boolean lookup);

    /** What follows WHERE so that a statement takes only one of the rows that meet the condition. */
    protected abstract String one(Table table, String condition);

    protected abstract List<Reference> referencesTo(TableName table);

    /** The condition that no row of a child refers to the row at hand. */
    protected abstract String unreferenced(Table table, Row seen, Reference reference);

    protected abstract Snapshot.Lines read(List<Probe.Column> columns, String from);

    /** What stands between an insert's columns and its values. */
    protected String insertClause() {
        return "";
    }

    private List<Reference> references(Table table) {
        return references.computeIfAbsent(table.relation().name(), this::referencesTo);
    }

    @Override
    public Set<TableName> children(Table table) {
        return references(table).stream().map(Reference::child).collect(Collectors.toSet());
    }

    private static List<Integer> written(Table table) {
        return IntStream.range(0, table.columns().size())
                .filter(place -> !table.columns().get(place).isComputed())
                .boxed()
                .toList();
    }

    @Override
    public String insert(Table table, Row row) {
        List<@Nullable String> values = row.texts();
        List<Integer> written = written(table);
        return "INSERT INTO %s (%s)%s VALUES (%s)"
                .formatted(
                        name(table.relation().name()),
                        written.stream()
                                .map(place -> name(table.columns().get(place).name()))
                                .collect(joining(", ")),
                        insertClause(),
                        written.stream()
                                .map(place -> literal(table.columns().get(place), values.get(place)))
                                .collect(joining(", ")));
    }

    /** A column that changes by itself in every update has to be given its value, even if it has that already. */
    @Override
    public String update(Table table, Row seen, Row row) {
        List<@Nullable String> old = seen.texts();
        List<@Nullable String> values = row.texts();
        Set<String> changed = IntStream.range(0, values.size())
                .filter(place -> !Objects.equals(old.get(place), values.get(place)))
                .mapToObj(place -> table.columns().get(place).name())
                .collect(Collectors.toSet());
        String assignments = written(table).stream()
                .filter(place -> place >= table.keys()
                        && (changed.contains(table.columns().get(place).name())
                                || table.columns().get(place).type().family().isMoment()))
                .map(place -> name(table.columns().get(place).name()) + " = "
                        + literal(table.columns().get(place), values.get(place)))
                .collect(joining(", "));
        if (assignments.isEmpty()) {
            throw new MisfitException("only a generated column differs; make its expression the same on both sides");
        }
        return "UPDATE " + table.relation().from() + " SET " + assignments + " WHERE "
                + guarded(
                        table,
                        seen,
                        reference -> reference.clears()
                                && reference.columns().stream().anyMatch(changed::contains));
    }

    @Override
    public String delete(Table table, Row seen) {
        return "DELETE FROM " + table.relation().from() + " WHERE " + guarded(table, seen, Reference::acts);
    }

    private String guarded(Table table, Row seen, Predicate<Reference> harmful) {
        return one(
                table,
                Stream.concat(
                                Stream.of(matching(table, seen)),
                                references(table).stream()
                                        .filter(harmful)
                                        .map(reference -> unreferenced(table, seen, reference)))
                        .collect(joining(" AND ")));
    }

    protected String matching(Table table, Row seen) {
        List<@Nullable String> values = seen.texts();
        return IntStream.range(0, values.size())
                .mapToObj(place -> {
                    String value = values.get(place);
                    Probe.Column column = table.columns().get(place);
                    return value == null ? isNull(column) : is(column, value, place < table.keys());
                })
                .collect(joining(" AND "));
    }

    protected String isNull(Probe.Column column) {
        return name(column.name()) + " IS NULL";
    }

    @Override
    public Optional<Row> whole(Table table, Row seen) {
        Snapshot.Lines lines = read(
                table.relation().columns(),
                " FROM " + table.relation().from() + " WHERE " + one(table, matching(table, seen)) + " FOR UPDATE");
        Optional<Row> found = Optional.empty();
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
            found = Optional.of(TextLines.read(line, 0));
        }
        return found;
    }

    @Override
    public int[] run(List<String> statements) {
        return link.call(connection -> {
            try (java.sql.Statement batch = connection.createStatement()) {
                batch.setEscapeProcessing(false);
                for (String statement : statements) {
                    batch.addBatch(statement);
                }
                return batch.executeBatch();
            }
        });
    }

    @Override
    public void commit() {
        link.autoCommit(true);
        link.autoCommit(false);
    }

    @Override
    public void rollback() {
        link.rollBackIfAlive();
        link.autoCommit(false);
    }

    @Override
    public void close() {
        link.abort();
    }
}
