package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes many rows with each statement. Keys are matched exactly, whatever the column's collation takes for equal. */
final class MySqlRowWriter implements RowWriter {
    private static final int KEYS_AT_ONCE = 2000;

    private final MySqlSession session;
    private final TargetTable table;
    private final List<Codec> key;
    private @Nullable List<Rule> rules;

    MySqlRowWriter(MySqlSession session, TargetTable table) {
        this.session = session;
        this.table = table;
        this.key = table.key().stream().flatMap(Optional::stream).toList();
    }

    private Link link() {
        return session.writingTo(table.definition().name());
    }

    @Override
    public List<String> missingColumns() {
        return table.missing();
    }

    @Override
    public boolean sameAs(RowWriter other) {
        return other instanceof MySqlRowWriter writer && table.definition().equals(writer.table.definition());
    }

    @Override
    public Optional<String> objection(Row row) {
        Row.Cells cells = row.cells();
        try {
            for (Optional<Codec> column : table.cells()) {
                cells.next();
                column.ifPresent(codec -> codec.literal(cells.text()));
            }
            return Optional.empty();
        } catch (Codec.Unfit e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    /** The literals of those cells that have a column here. */
    private List<String> literals(List<Optional<Codec>> columns, Row row) {
        List<String> literals = new ArrayList<>(columns.size());
        Row.Cells cells = row.cells();
        for (Optional<Codec> column : columns) {
            cells.next();
            column.ifPresent(codec -> literals.add(Inserts.literal(codec, cells.text(), session.node())));
        }
        return literals;
    }

    private String tuple(List<Optional<Codec>> columns, Row row) {
        List<String> literals = literals(columns, row);
        return literals.size() == 1 ? literals.get(0) : "(" + String.join(",", literals) + ")";
    }

    /** One condition for each portion of the values. It goes by the columns' collations. */
    private Stream<String> among(List<Optional<Codec>> columns, List<Row> values) {
        String names =
                columns.stream().flatMap(Optional::stream).map(Codec::quoted).collect(joining(",", "(", ") IN ("));
        return IntStream.iterate(0, start -> start < values.size(), start -> start + KEYS_AT_ONCE)
                .mapToObj(start -> values.subList(start, Math.min(values.size(), start + KEYS_AT_ONCE)).stream()
                        .map(row -> tuple(columns, row))
                        .collect(joining(",", names, ")")));
    }

    private String exactly(Row keyRow) {
        List<String> literals = literals(table.key(), keyRow);
        return IntStream.range(0, key.size())
                .mapToObj(
                        i -> (table.shape().isKeyless() ? "" : key.get(i).quoted() + " = " + literals.get(i) + " AND ")
                                + key.get(i).is(literals.get(i)))
                .collect(joining(" AND "));
    }

    @Override
    public void insert(List<Row> rows) {
        write(rows, "");
    }

    private void write(List<Row> rows, String end) {
        Inserts inserts = new Inserts(link(), session.node(), table.name(), table.cells(), end);
        rows.forEach(inserts::add);
        inserts.flush();
    }

    /** An insert that may meet a row by another unique key would overwrite that row, so there it is only given rows that are known to exist. */
    @Override
    public List<Row> update(List<Row> rows, boolean resetNewerColumns) {
        if (rows.isEmpty()) {
            return List.of();
        }
        List<String> resets = resetNewerColumns
                ? table.newer().stream()
                        .map(column -> Quote.name(column.name()) + " = DEFAULT")
                        .toList()
                : List.of();
        Predicate<Row> single = row -> table.needsValues() || row.isPartial();
        Map<Boolean, List<Row>> byFound = Map.of(true, rows, false, List.of());
        if (!table.upsertable() || rows.stream().anyMatch(single)) {
            Set<String> present =
                    keysPresent(rows.stream().map(table.shape()::keyOf).toList());
            byFound = rows.stream()
                    .collect(Collectors.partitioningBy(row ->
                            present.contains(tuple(table.key(), table.shape().keyOf(row)))));
        }
        List<Row> found = requireNonNull(byFound.get(true));
        found.stream().filter(single).forEach(row -> updateOne(table.shape().keyOf(row), row, resets));
        write(
                found.stream().filter(single.negate()).toList(),
                Stream.concat(
                                table.columns().stream()
                                        .map(column -> column.quoted() + "=VALUES(" + column.quoted() + ")"),
                                resets.stream())
                        .collect(joining(",", " ON DUPLICATE KEY UPDATE ", "")));
        return requireNonNull(byFound.get(false));
    }

    /** Locks the rows, and returns their keys as they are stored. */
    private Set<String> keysPresent(List<Row> keys) {
        String select = key.stream()
                .map(Codec::selected)
                .collect(joining(", ", "SELECT ", " FROM " + table.name() + " WHERE "));
        return among(table.key(), keys)
                .flatMap(condition -> session
                        .link()
                        .jdbc()
                        .query(
                                select + condition + " FOR UPDATE",
                                (row, number) -> tuple(table.key(), TargetTable.row(table.key(), row, 1)))
                        .stream())
                .collect(Collectors.toSet());
    }

    private boolean updateOne(Row keyRow, Row row, List<String> resets) {
        List<String> assignments = new ArrayList<>(resets);
        Row.Cells cells = row.cells();
        for (Optional<Codec> column : table.cells()) {
            cells.next();
            // Assigning a column to itself keeps ON UPDATE from changing it.
            column.ifPresent(codec -> assignments.add(codec.quoted() + " = "
                    + (cells.isUnchanged() ? codec.quoted() : Inserts.literal(codec, cells.text(), session.node()))));
        }
        String statement =
                "UPDATE " + table.name() + " SET " + String.join(", ", assignments) + " WHERE " + exactly(keyRow);
        return run(statement) > 0;
    }

    private int run(String statement) {
        return Math.toIntExact(link().count(Inserts.sendable(statement, session.node())));
    }

    @Override
    public boolean move(Row oldKey, Row partial) {
        return updateOne(oldKey, partial, List.of());
    }

    @Override
    public int delete(List<Row> keys) {
        String delete = "DELETE FROM " + table.name() + " WHERE ";
        if (table.shape().isKeyless()) {
            return keys.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting())).entrySet().stream()
                    .mapToInt(twins -> run(delete + exactly(twins.getKey()) + " LIMIT " + twins.getValue()))
                    .sum();
        }
        List<Row> exact = keys;
        if (key.stream().anyMatch(Codec::isCollated)) {
            Set<String> present = keysPresent(keys);
            exact = keys.stream()
                    .filter(row -> present.contains(tuple(table.key(), row)))
                    .toList();
        }
        return among(table.key(), exact)
                .mapToInt(condition -> run(delete + condition))
                .sum();
    }

    @Override
    public void deleteAllExcept(List<Row> keys) {
        run("DELETE FROM " + table.name() + " WHERE NOT ("
                + (keys.isEmpty()
                        ? "false"
                        : table.shape().isKeyless()
                                ? keys.stream().map(this::exactly).collect(joining(" OR "))
                                : among(table.key(), keys).collect(joining(" OR ")))
                + ")");
    }

    @Override
    public void lock(List<Row> keys, boolean wait) {
        // A key that cannot be written here has no row to lock.
        List<Row> possible = keys.stream().filter(this::fits).toList();
        among(table.key(), possible)
                .forEach(condition -> session.link()
                        .execute("SELECT count(*) FROM " + table.name() + " WHERE " + condition + " FOR UPDATE"
                                + (wait ? "" : " NOWAIT")));
    }

    private boolean fits(Row keyRow) {
        try {
            return !literals(table.key(), keyRow).isEmpty();
        } catch (DatabaseException e) {
            return false;
        }
    }

    @Override
    public List<Row> find(List<String> columns, List<Row> values, int most) {
        List<Optional<Codec>> given = columns.stream()
                .map(name -> table.definition().part(ObjectKind.COLUMN, name).map(Codec::new))
                .toList();
        List<Row> found = new ArrayList<>();
        among(given, values)
                .takeWhile(condition -> found.size() < most)
                .forEach(condition -> found.addAll(session.link()
                        .jdbc()
                        .query(
                                "SELECT " + table.selected() + " FROM " + table.name() + " WHERE " + condition
                                        + " LIMIT " + (most - found.size()) + " FOR UPDATE",
                                (row, number) -> TargetTable.row(table.cells(), row, 1))));
        return found;
    }

    @Override
    public List<Rule> uncheckedRules() {
        if (rules == null) {
            rules = UncheckedRule.of(session, table, this::among);
        }
        return rules;
    }
}
