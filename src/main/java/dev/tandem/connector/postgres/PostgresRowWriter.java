package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.connector.postgres.TargetTable.Column;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Bytes;
import dev.tandem.model.Dates;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.TableShape;
import dev.tandem.spi.RowWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inserts with COPY; updates and deletes by joining the table with arrays of values. */
final class PostgresRowWriter implements RowWriter {
    static final int PORTION_BYTES = 4 << 20;
    private static final int TOASTED_FROM = 2000;

    private final PostgresSession session;
    private final TargetTable table;
    private final TextArrays keyArrays;
    private @Nullable List<Rule> rules;

    PostgresRowWriter(PostgresSession session, TargetTable table) {
        this.session = session;
        this.table = table;
        this.keyArrays = new TextArrays(table.key());
    }

    private Actor actor() {
        return session.gate().writer(table.name());
    }

    @Override
    public List<String> missingColumns() {
        return table.missing();
    }

    @Override
    public boolean sameAs(RowWriter other) {
        return other instanceof PostgresRowWriter writer && table.equals(writer.table);
    }

    @Override
    public Optional<String> objection(Row row) {
        Row.Cells cells = row.cells();
        for (TableShape.Column column : table.shape().columns()) {
            LogicalType.Family family = column.type().family();
            String value = cells.next() && (family.isText() || family.isMoment() || family == LogicalType.Family.JSON)
                    ? cells.text()
                    : null;
            if (value != null && family.isMoment() && Dates.isNoDay(value)) {
                return Optional.of(
                        "column " + column.name()
                                + " has a zero or invalid date, which PostgreSQL cannot hold; correct it, or set unfit-values.zero-dates");
            } else if (value != null
                    && (family == LogicalType.Family.JSON
                            ? value.replace("\\\\", "").contains("\\u0000")
                            : value.indexOf('\0') >= 0)) {
                return Optional.of(
                        "column " + column.name() + " has a NUL character, which PostgreSQL cannot hold; remove it"
                                + (family.isText() ? ", or set unfit-values.nul-characters" : ""));
            }
        }
        return Optional.empty();
    }

    @Override
    public List<Row> find(List<String> columns, List<Row> values, int most) {
        Map<String, Column> all = table.allColumns(session.as(null));
        List<Column> given = IntStream.range(0, columns.size())
                .mapToObj(place -> requireNonNull(all.get(columns.get(place))).at(place))
                .toList();
        TextArrays arrays = new TextArrays(given);
        List<String> names = table.shape().columnNames();
        String printed = names.stream()
                .map(name -> all.containsKey(name)
                        ? "CASE WHEN num_nonnulls(t.%1$s) = 1 THEN concat(t.%1$s) END"
                                .formatted(all.get(name).quoted())
                        : "NULL")
                .collect(joining(", "));
        return actor().query(
                        "SELECT ARRAY[" + printed + "] FROM " + table.only() + " t WHERE EXISTS (SELECT FROM "
                                + arrays.relation() + " WHERE " + match(given) + ") LIMIT " + most + " FOR UPDATE OF t",
                        "text[]",
                        (row, number) -> Row.of((String[]) row.getArray(1).getArray()),
                        arrays.parameters(values));
    }

    @Override
    public void insert(List<Row> rows) {
        Actor actor = actor();
        if (actor.isGuarded()) {
            portions(rows).forEach(portion -> insert(actor, table.name(), table.columns(), table.newer(), portion));
            return;
        }
        List<Column> all =
                Stream.concat(table.columns().stream(), table.newer().stream()).toList();
        Row fills = Row.of(table.newer().stream().map(Column::fill).toArray(String[]::new));
        BitSet written = new BitSet();
        table.columns().forEach(column -> written.set(column.cell()));
        BitSet every = new BitSet();
        every.set(0, table.newer().size());
        Iterator<Row> remaining = rows.iterator();
        CopyStream.in(session.as(null), TargetTable.copyInto(table.name(), all), packet -> {
            writeCells(fills, every, packet, writeCells(remaining.next(), written, packet, true));
            packet.add('\n');
            return remaining.hasNext();
        });
    }

    /** No function can take COPY's rows from the client, so the guard gets them as arrays. */
    static void insert(Actor actor, String into, List<Column> given, List<Column> filled, List<Row> rows) {
        TextArrays arrays = new TextArrays(given);
        List<Column> all = Stream.concat(given.stream(), filled.stream()).toList();
        actor.update(
                "INSERT INTO %s %s SELECT %s FROM %s"
                        .formatted(
                                into,
                                all.isEmpty() ? "" : "(" + TargetTable.names(all) + ") OVERRIDING SYSTEM VALUE",
                                Stream.concat(
                                                given.stream().map(Column::given),
                                                filled.stream().map(Column::fillLiteral))
                                        .collect(joining(", ")),
                                given.isEmpty() ? "generate_series(1, " + rows.size() + ")" : arrays.relation()),
                arrays.parameters(rows));
    }

    /** Returns whether the line is still empty. */
    private static boolean writeCells(Row row, BitSet chosen, Bytes line, boolean startsLine) {
        boolean empty = startsLine;
        Row.Cells cells = row.cells();
        for (int cell = 0; cells.next(); cell++) {
            if (!chosen.get(cell)) {
                continue;
            }
            if (!empty) {
                line.add('\t');
            }
            empty = false;
            if (cells.hasValue()) {
                TextLines.writeValue(cells.array(), cells.offset(), cells.length(), line);
            } else {
                TextLines.writeNull(line);
            }
        }
        return empty;
    }

    @Override
    public List<Row> update(List<Row> rows, boolean resetNewerColumns) {
        BitSet none = new BitSet();
        Map<BitSet, List<Row>> byGaps = new HashMap<>();
        for (Row row : rows) {
            byGaps.computeIfAbsent(row.isPartial() ? unchangedCells(row) : none, gaps -> new ArrayList<>())
                    .add(row);
        }
        List<Row> notFound = new ArrayList<>();
        byGaps.forEach((gaps, alike) ->
                portions(alike).forEach(portion -> notFound.addAll(update(given(gaps), portion, resetNewerColumns))));
        return notFound;
    }

    /** A statement's arrays are copied several times on their way. */
    static List<List<Row>> portions(List<Row> rows) {
        List<List<Row>> portions = new ArrayList<>();
        long bytes = 0;
        for (int start = 0, end = 1; end <= rows.size(); end++) {
            bytes += rows.get(end - 1).size();
            if (bytes >= PORTION_BYTES || end == rows.size()) {
                portions.add(rows.subList(start, end));
                start = end;
                bytes = 0;
            }
        }
        return portions;
    }

    private static BitSet unchangedCells(Row row) {
        BitSet unchanged = new BitSet();
        Row.Cells cells = row.cells();
        for (int cell = 0; cells.next(); cell++) {
            unchanged.set(cell, cells.isUnchanged());
        }
        return unchanged;
    }

    private List<Column> given(BitSet gaps) {
        return table.columns().stream()
                .filter(column -> !gaps.get(column.cell()))
                .toList();
    }

    private List<Row> update(List<Column> given, List<Row> rows, boolean resetNewerColumns) {
        // No UPDATE may set an ALWAYS identity column, so a row where it changed is not found, and is then replaced.
        Map<Boolean, List<Column>> matched = given.stream()
                .collect(Collectors.partitioningBy(column ->
                        column.alwaysIdentity() || table.shape().keyNames().contains(column.name())));
        List<Column> identifying = requireNonNull(matched.get(true));
        BitSet large = largeCells(rows);
        String assignments = Stream.concat(
                        requireNonNull(matched.get(false)).stream()
                                .map(column -> column.quoted() + " = "
                                        + (large.get(column.cell()) ? column.givenUnlessThere("t") : column.given())),
                        table.newer().stream()
                                .filter(column -> resetNewerColumns)
                                .map(column -> column.quoted() + " = " + column.fillLiteral()))
                .collect(joining(", "));
        if (!assignments.isEmpty()) {
            TextArrays arrays = new TextArrays(given);
            int updated = actor().update(
                            "UPDATE " + table.only() + " t SET " + assignments + " FROM " + arrays.relation()
                                    + " WHERE " + match(identifying),
                            arrays.parameters(rows));
            if (updated == rows.size()) {
                return List.of();
            }
        }
        TextArrays arrays = new TextArrays(identifying);
        List<Row> notFound = actor().query(
                        "SELECT n FROM " + arrays.numberedRelation() + " WHERE NOT EXISTS (SELECT FROM " + table.only()
                                + " t WHERE " + match(identifying) + ")",
                        "int",
                        (row, number) -> rows.get(row.getInt(1) - 1),
                        arrays.parameters(rows));
        if (identifying.size() > table.key().size() && !notFound.isEmpty()) {
            delete(notFound.stream().map(table.shape()::keyOf).toList());
        }
        return notFound;
    }

    private static BitSet largeCells(List<Row> rows) {
        BitSet large = new BitSet();
        for (Row row : rows) {
            Row.Cells cells = row.cells();
            for (int cell = 0; row.size() > TOASTED_FROM && cells.next(); cell++) {
                if (cells.hasValue() && cells.length() > TOASTED_FROM) {
                    large.set(cell);
                }
            }
        }
        return large;
    }

    private static String match(List<Column> columns) {
        return columns.stream().map(column -> column.matches("t")).collect(joining(" AND "));
    }

    @Override
    public boolean move(Row oldKey, Row partial) {
        BitSet gaps = unchangedCells(partial);
        TextArrays arrays = new TextArrays(given(gaps));
        List<TargetTable.Column> columns =
                Stream.concat(table.columns().stream(), table.own().stream()).toList();
        String values = columns.stream()
                .map(column ->
                        column.cell() < 0 || gaps.get(column.cell()) ? "moved." + column.quoted() : column.given())
                .collect(joining(", "));
        return 0
                < actor().update(
                                "WITH moved AS (" + deleteByKey() + " RETURNING t.*) INSERT INTO " + table.name() + " ("
                                        + TargetTable.names(columns) + ") OVERRIDING SYSTEM VALUE SELECT " + values
                                        + " FROM moved, " + arrays.relation(),
                                Stream.of(keyArrays.parameters(List.of(oldKey)), arrays.parameters(List.of(partial)))
                                        .flatMap(Arrays::stream)
                                        .toArray());
    }

    private String deleteByKey() {
        return "DELETE FROM " + table.only() + " t USING " + keyArrays.relation() + " WHERE " + match(table.key());
    }

    @Override
    public int delete(List<Row> keys) {
        if (!table.shape().isKeyless()) {
            return actor().update(deleteByKey(), keyArrays.parameters(keys));
        }
        return actor().update(
                        """
                WITH unwanted AS (SELECT %s AS content, count(*) AS copies FROM %s GROUP BY 1)
                DELETE FROM %s d USING (
                    SELECT t.tableoid AS holder, t.ctid AS place, copies, row_number() OVER (PARTITION BY content) AS twin
                    FROM %3$s t JOIN unwanted ON content = %s) hit
                WHERE d.tableoid = holder AND d.ctid = place AND twin <= copies""".formatted(givenContent(), keyArrays.relation(), table.only(), storedContent()),
                        keyArrays.parameters(keys));
    }

    /** Rows without a key are compared as printed, which also works for NULL and for types without an "=". */
    private String givenContent() {
        return table.key().stream().map(Column::given).collect(joining(", ", "ROW(", ")::text"));
    }

    private String storedContent() {
        return table.key().stream().map(column -> "t." + column.quoted()).collect(joining(", ", "ROW(", ")::text"));
    }

    @Override
    public void deleteAllExcept(List<Row> keys) {
        if (keys.isEmpty()) {
            actor().execute("DELETE FROM " + table.only());
            return;
        }
        String same = table.shape().isKeyless() ? givenContent() + " = " + storedContent() : match(table.key());
        actor().update(
                        "DELETE FROM " + table.only() + " t WHERE NOT EXISTS (SELECT FROM " + keyArrays.relation()
                                + " WHERE " + same + ")",
                        keyArrays.parameters(keys));
    }

    @Override
    public void lock(List<Row> keys, boolean wait) {
        actor().query(
                        "SELECT count(*) FROM (SELECT FROM " + table.only() + " t, " + keyArrays.relation() + " WHERE "
                                + match(table.key()) + " FOR NO KEY UPDATE OF t" + (wait ? "" : " NOWAIT") + ") locked",
                        "bigint",
                        (row, number) -> row.getLong(1),
                        keyArrays.parameters(keys));
    }

    @Override
    public List<Rule> uncheckedRules() {
        if (rules == null) {
            rules = UncheckedRule.of(session, table);
        }
        return rules;
    }
}
