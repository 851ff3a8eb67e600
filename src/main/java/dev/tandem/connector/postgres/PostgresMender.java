package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.SqlMender;
import dev.tandem.model.Attribute;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Repairs rows in PostgreSQL. Values are matched as they are printed, which also works for types without an "=". */
final class PostgresMender extends SqlMender {
    /** Triggers and checks may leave schemas out. */
    private static final String USUAL_PATH = "SET search_path = pg_catalog, \"$user\", public";

    PostgresMender(Link link) {
        super(link);
        // Of several rows that are alike, each statement must come to the same one first.
        link.execute(USUAL_PATH + "; SET synchronize_seqscans = off");
        commit();
    }

    @Override
    public String preamble() {
        return "SET client_encoding = 'UTF8';\n" + Connections.PRINTING + ";\n" + USUAL_PATH + ";\nBEGIN;";
    }

    @Override
    protected String name(String column) {
        return Quote.name(column);
    }

    @Override
    protected String name(TableName table) {
        return Quote.name(table);
    }

    @Override
    public Optional<String> objection(Table table) {
        return Optional.empty();
    }

    @Override
    public boolean hasTriggers(Table table) {
        return link.one(Boolean.class, """
                SELECT relhasrules OR EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid))))
                FROM pg_class c WHERE oid = to_regclass(?)""", name(table.relation().name()));
    }

    @Override
    public int[] run(List<String> statements) {
        int[] matched = super.run(statements);
        link.execute("SET CONSTRAINTS ALL IMMEDIATE");
        return matched;
    }

    @Override
    protected String insertClause() {
        return " OVERRIDING SYSTEM VALUE";
    }

    @Override
    protected String literal(Probe.Column column, @Nullable String value) {
        if (value != null && value.indexOf('\0') >= 0) {
            throw new MisfitException("column " + column.name()
                    + " has a NUL character, which PostgreSQL cannot hold (see unfit-values.nul-characters)");
        }
        if (value != null && Rounding.wouldRound(value, column.type())) {
            throw new MisfitException("column " + column.name() + " has a value that "
                    + column.object().text(Attribute.TYPE) + " would round or cut");
        }
        return value == null ? "NULL" : Quote.text(value);
    }

    @Override
    protected String isNull(Probe.Column column) {
        return column.type().family() == LogicalType.Family.OTHER
                ? "num_nulls(" + name(column.name()) + ") = 1"
                : super.isNull(column);
    }

    @Override
    protected String is(Probe.Column column, String value, boolean lookup) {
        String name = name(column.name());
        String equal = name + " = " + Quote.text(value);
        String printed = "concat(" + name + ") COLLATE \"C\" = " + Quote.text(value)
                + (value.isEmpty() ? " AND num_nulls(" + name + ") = 0" : "");

        return column.order().equals(Probe.BY_VALUE)
                ? equal
                : lookup && !column.order().isEmpty() ? equal + " AND " + printed : printed;
    }

    /** A key of a type that is only known by its text, such as an enum, has an index all the same. */
    @Override
    protected String matching(Table table, Row seen) {
        List<@Nullable String> values = seen.texts();
        return IntStream.range(0, values.size())
                        .filter(place -> table.columns().get(place).order().isEmpty()
                                && table.relation()
                                        .key()
                                        .contains(table.columns().get(place).name()))
                        .mapToObj(place -> name(table.columns().get(place).name()) + " = "
                                + literal(table.columns().get(place), values.get(place)) + " AND ")
                        .collect(joining())
                + super.matching(table, seen);
    }

    @Override
    protected String one(Table table, String condition) {

        return table.tellsRowsApart()
                ? condition
                : "(tableoid, ctid) = (SELECT tableoid, ctid FROM "
                        + table.relation().from() + " WHERE " + condition + " LIMIT 1)";
    }

    @Override
    protected List<Reference> referencesTo(TableName table) {
        String names =
                "ARRAY(SELECT attname::text FROM unnest(%s) WITH ORDINALITY AS k (number, place) JOIN pg_attribute ON attrelid = %s AND attnum = number ORDER BY place)";
        return link.jdbc()
                .query(
                        """
                        SELECT n.nspname, c.relname, confdeltype IN ('c', 'n', 'd'), %s, %s, confupdtype IN ('n', 'd')
                        FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                        WHERE contype = 'f' AND confrelid = to_regclass(?)""".formatted(names.formatted("conkey", "conrelid"), names.formatted("confkey", "confrelid")),
                        (row, number) -> new Reference(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getBoolean(3),
                                row.getBoolean(6),
                                List.of((String[]) row.getArray(4).getArray()),
                                List.of((String[]) row.getArray(5).getArray())),
                        name(table));
    }

    @Override
    protected String unreferenced(Table table, Row seen, Reference reference) {
        String own = name(table.relation().name());
        return IntStream.range(0, reference.columns().size())
                .mapToObj(
                        place -> "tandem_child." + name(reference.childColumns().get(place)) + " = " + own + "."
                                + name(reference.columns().get(place)))
                .collect(joining(
                        " AND ",
                        "NOT EXISTS (SELECT FROM " + name(reference.child()) + " AS tandem_child WHERE ",
                        " AND (tandem_child.tableoid, tandem_child.ctid) <> (%1$s.tableoid, %1$s.ctid))"
                                .formatted(own)));
    }

    @Override
    protected Snapshot.Lines read(List<Probe.Column> columns, String from) {
        // The driver only begins a transaction before a statement, and not before a COPY.
        link.execute("SELECT");
        return CopyStream.out(
                link, columns.stream().map(column -> name(column.name())).collect(joining(", ", "SELECT ", from)));
    }

    /** A sequence that steps by more than one may share its numbers with another node's, so it keeps its stride. */
    @Override
    public List<String> advanceCounters(Table table) {
        return link
                .texts(
                        """
                SELECT format('BEGIN PERFORM setval(%1$L, s.last_value + (t.top - s.last_value + %4$s - 1) / %4$s * %4$s) FROM %1$s s, (SELECT max(%2$I) AS top FROM %3$s) t WHERE t.top >= s.last_value; END',
                              seqrelid::regclass, attname, ?::text, seqincrement)
                FROM pg_attribute JOIN pg_sequence ON seqrelid = to_regclass(pg_get_serial_sequence(?, attname))
                WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped AND seqincrement > 0
                  AND atttypid = ANY ('{int2,int4,int8}'::regtype[])""",
                        table.relation().from(),
                        name(table.relation().name()),
                        name(table.relation().name()))
                .stream()
                .map(block -> "DO " + Quote.text(block))
                .toList();
    }
}
