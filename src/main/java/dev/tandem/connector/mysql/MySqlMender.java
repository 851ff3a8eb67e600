package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.SqlMender;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Snapshot;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Repairs rows in MySQL or MariaDB. */
final class MySqlMender extends SqlMender {
    private final String database;
    private final IdentityHashMap<Probe.Column, Codec> codecs = new IdentityHashMap<>();

    MySqlMender(Link link, String database) {
        super(link);
        this.database = database;
        link.execute("SET lock_wait_timeout = 30, innodb_lock_wait_timeout = 30, foreign_key_checks = 1");
    }

    @Override
    public String preamble() {
        return Connections.PRINTING + ";\nBEGIN;";
    }

    @Override
    protected String name(String column) {
        return Quote.name(column);
    }

    @Override
    protected String name(TableName table) {
        return (table.schema().equals(Server.SCHEMA) ? "" : Quote.name(table.schema()) + ".")
                + Quote.name(table.name());
    }

    @Override
    public Optional<String> objection(Table table) {
        return link.texts("""
                        SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
                        WHERE table_schema = database() AND table_name = ? AND transactions <> 'YES'""", table.relation().name().name()).stream()
                .map(engine -> "it is a " + engine + " table, which cannot roll back; make it an InnoDB table")
                .findFirst();
    }

    @Override
    public boolean hasTriggers(Table table) {
        return !Trigger.on(link, List.of(table.relation().name().name())).isEmpty();
    }

    private Codec codec(Probe.Column column) {
        return codecs.computeIfAbsent(column, key -> new Codec(column.object()));
    }

    /** The command-line client would drop a carriage return before a line feed. */
    @Override
    protected String literal(Probe.Column column, @Nullable String value) {
        try {
            return codec(column)
                    .literal(value)
                    .replace("\r", "\\r")
                    .replace("\n", "\\n")
                    .replace("\032", "\\Z");
        } catch (Codec.Unfit e) {
            throw new MisfitException(requireNonNull(e.getMessage()));
        }
    }

    @Override
    protected String is(Probe.Column column, String value, boolean lookup) {
        Codec codec = codec(column);
        if (column.type().family() == LogicalType.Family.JSON) {
            return "CAST(" + codec.selected() + " AS BINARY) = x'"
                    + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'";
        }
        String literal = literal(column, value);
        return (lookup && !codec.is(literal).startsWith(codec.quoted())
                        ? codec.quoted() + " = " + literal + " AND "
                        : "")
                + codec.is(literal);
    }

    @Override
    protected String one(Table table, String condition) {
        return condition + " LIMIT 1";
    }

    @Override
    protected List<Reference> referencesTo(TableName table) {
        Map<List<String>, Reference> found = new LinkedHashMap<>();
        link.jdbc()
                .query(
                        """
                        SELECT k.table_schema, k.table_name, k.constraint_name, r.delete_rule, k.column_name, k.referenced_column_name, r.update_rule
                        FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
                          ON r.constraint_schema = k.constraint_schema AND r.constraint_name = k.constraint_name AND r.table_name = k.table_name
                        WHERE k.referenced_table_schema = database() AND k.referenced_table_name = ? ORDER BY k.ordinal_position""",
                        row -> {
                            TableName child = new TableName(
                                    row.getString(1).equalsIgnoreCase(database) ? Server.SCHEMA : row.getString(1),
                                    row.getString(2));
                            boolean clears = row.getString(7).startsWith("SET");
                            boolean acts = !Set.of("RESTRICT", "NO ACTION").contains(row.getString(4));
                            Reference reference = found.computeIfAbsent(
                                    List.of(child.toString(), row.getString(3)),
                                    key -> new Reference(child, acts, clears, new ArrayList<>(), new ArrayList<>()));
                            reference.childColumns().add(row.getString(5));
                            reference.columns().add(row.getString(6));
                        },
                        table.name());
        return List.copyOf(found.values());
    }

    /** A statement may only read the table that it changes through a derived table, which DISTINCT keeps from being merged. */
    @Override
    protected String unreferenced(Table table, Row seen, Reference reference) {
        Function<List<String>, String> list =
                columns -> columns.stream().map(Quote::name).collect(joining(", "));
        return "NOT EXISTS (SELECT 1 FROM (SELECT DISTINCT 1 FROM %s WHERE (%s) IN (SELECT %s FROM %s WHERE %s)) AS tandem_child)"
                .formatted(
                        name(reference.child()),
                        list.apply(reference.childColumns()),
                        list.apply(reference.columns()),
                        table.relation().from(),
                        matching(table, seen));
    }

    @Override
    protected Snapshot.Lines read(List<Probe.Column> columns, String from) {
        return Scan.lines(link, columns.stream().map(this::codec).toList(), from);
    }

    /** AUTO_INCREMENT moves by itself. */
    @Override
    public List<String> advanceCounters(Table table) {
        return List.of();
    }
}
