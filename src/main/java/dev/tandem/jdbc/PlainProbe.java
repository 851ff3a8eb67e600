package dev.tandem.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.ValueSettings;
import dev.tandem.model.Attribute;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.spi.Probe;
import dev.tandem.spi.RowSieve;
import dev.tandem.spi.Snapshot;
import java.sql.ResultSetMetaData;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads for a comparison through a JDBC driver alone, so every row is fetched. */
public final class PlainProbe implements Probe {
    private final PlainDatabase database;
    private final Link link;
    private final ValueSettings values;
    private final Function<Predicate<TableName>, List<SchemaObject>> catalog;
    private final Function<TableName, String> quoted;
    private final Function<SchemaObject, LogicalType> types;
    private final Function<Column, Optional<String>> printing;

    /** {@code catalog} describes the wanted tables, each with its schema's name as its parent. {@code printing} gives the
     * expression by which the server prints a column that the driver cannot read.
     */
    public PlainProbe(
            PlainDatabase database,
            ValueSettings values,
            Function<Predicate<TableName>, List<SchemaObject>> catalog,
            Function<TableName, String> quoted,
            Function<SchemaObject, LogicalType> types,
            Function<Column, Optional<String>> printing) {
        this.printing = printing;
        this.database = database;
        this.link = database.open();
        this.values = values;
        this.catalog = catalog;
        this.quoted = quoted;
        this.types = types;
    }

    @Override
    public Server server() {
        return new Server(
                database.product() + " "
                        + link.call(connection -> connection.getMetaData().getDatabaseProductVersion()),
                "",
                "",
                false);
    }

    @Override
    public String position() {
        return "";
    }

    @Override
    public Map<String, Optional<Instant>> jobs() {
        return Map.of();
    }

    private static TableName nameOf(SchemaObject relation) {
        return new TableName(requireNonNull(relation.parent()), relation.name());
    }

    @Override
    public List<Entry> entries(Predicate<TableName> wanted) {
        return catalog.apply(wanted).stream()
                .filter(object -> object.kind().isRelation())
                .map(relation -> new Entry(nameOf(relation), relation.kind() != ObjectKind.TABLE, null))
                .toList();
    }

    @Override
    public List<Relation> describe(List<Entry> entries) {
        List<SchemaObject> objects =
                catalog.apply(entries.stream().map(Entry::name).collect(Collectors.toSet())::contains);
        Map<String, List<SchemaObject>> parts =
                objects.stream().collect(Collectors.groupingBy(object -> String.valueOf(object.parent())));
        return objects.stream()
                .filter(object -> object.kind().isRelation())
                .map(relation -> {
                    List<SchemaObject> own = parts.getOrDefault(relation.id(), List.of());
                    return new Relation(
                            nameOf(relation),
                            relation.kind() == ObjectKind.TABLE,
                            quoted.apply(nameOf(relation)),
                            own.stream()
                                    .filter(part -> part.kind() == ObjectKind.COLUMN)
                                    .map(column -> new Column(column, types.apply(column), ""))
                                    .toList(),
                            own.stream()
                                    .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY)
                                    .flatMap(key -> key.list(Attribute.KEY).stream())
                                    .toList(),
                            0,
                            0);
                })
                .toList();
    }

    @Override
    public Relation query(TableName name, String sql) {
        String from = sql + " q";
        boolean untyped = database.product().equals("SQLite");
        return new Relation(
                name,
                false,
                from,
                link.columns("SELECT * FROM " + from + " WHERE 1 = 0", (result, place) -> {
                    ResultSetMetaData columns = result.getMetaData();
                    return new Column(
                            SchemaObject.named(
                                    ObjectKind.COLUMN,
                                    columns.getColumnLabel(place).replaceFirst("^q\\.", "")),
                            untyped
                                    ? JdbcTypes.byAffinity(columns.getColumnTypeName(place))
                                    : JdbcTypes.of(
                                            columns.getColumnType(place),
                                            columns.getColumnTypeName(place),
                                            columns.getPrecision(place),
                                            columns.getScale(place),
                                            Optional.empty()),
                            "");
                }),
                List.of(),
                0,
                0);
    }

    @Override
    public Snapshot.Lines read(Slice slice, List<Axis> order) {
        List<Column> columns = slice.cells().stream().map(Cell::column).toList();
        Function<Column, String> selected =
                column -> printing.apply(column).orElseGet(() -> database.quoted(column.name()));
        return database.query(
                link,
                columns.stream().map(selected).collect(joining(", ", "SELECT ", slice.from()))
                        + (order.isEmpty()
                                ? ""
                                : order.stream()
                                        .map(axis -> selected.apply(axis.cell().column()))
                                        .collect(joining(", ", " ORDER BY ", ""))),
                columns.stream()
                        .map(column -> new TableShape.Column(
                                column.name(),
                                printing.apply(column).isPresent() ? LogicalType.Family.VARCHAR.any() : column.type()))
                        .toList(),
                values);
    }

    @Override
    public long count(Slice slice) {
        return link.number("SELECT count(*)" + slice.from());
    }

    @Override
    public Optional<RowSieve> sieve() {
        return Optional.empty();
    }

    @Override
    public void close() {
        link.abort();
    }
}
