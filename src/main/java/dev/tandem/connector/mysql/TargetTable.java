package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.spi.MisfitException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table as the target has it now, matched by column name against a source shape.
 *
 * @param cells for each of the source's columns, the one that it is written to, if any
 * @param key the key's columns, in the order of a key's cells
 * @param upsertable whether an insert that meets a row can only have met the one with its very key
 * @param needsValues whether the table has a column that an insert of the source's rows cannot fill
 */
record TargetTable(
        Definition definition,
        TableShape shape,
        List<Optional<Codec>> cells,
        List<Optional<Codec>> key,
        List<SchemaObject> newer,
        List<String> missing,
        boolean upsertable,
        boolean needsValues) {

    static TargetTable read(MySqlSession session, TableShape shape) {
        String node = session.node().name();
        Definition table = session.find(shape.name())
                .filter(found -> found.table().kind() == ObjectKind.TABLE)
                .orElseThrow(() -> new MisfitException("the table does not exist on " + node))
                .with(Attribute.START, List.of());
        table.table().list(Attribute.OPTIONS).stream()
                .filter(option -> option.matches("(?i)ENGINE\\W+(?!InnoDB|RocksDB)\\w+"))
                .findFirst()
                .ifPresent(engine -> {
                    throw new MisfitException("on " + node + " it has " + engine
                            + ", which cannot roll back; make it an InnoDB table there");
                });
        Trigger.on(session.channel().link(), List.of(table.name())).stream()
                .filter(trigger -> trigger.table().equals(table.name()) && trigger.firesForTandem())
                .findFirst()
                .ifPresent(trigger -> {
                    throw new MisfitException("on " + node + ", " + trigger.problem() + "; " + Trigger.FIX);
                });
        Function<String, Optional<Codec>> writable = name -> table.part(ObjectKind.COLUMN, name)
                .filter(column -> !column.isComputed())
                .map(Codec::new);
        List<Optional<Codec>> key = shape.keyNames().stream().map(writable).toList();
        if (!shape.isKeyless() && key.stream().anyMatch(Optional::isEmpty)) {
            throw new MisfitException("the key " + shape.keyNames() + " does not exist on " + node);
        }
        List<SchemaObject> own = table.columns().stream()
                .filter(column ->
                        !column.isComputed() && shape.columnNames().stream().noneMatch(column.name()::equalsIgnoreCase))
                .toList();
        List<SchemaObject> unique = Stream.concat(
                        table.ofKind(ObjectKind.PRIMARY_KEY).stream(), table.ofKind(ObjectKind.UNIQUE_KEY).stream())
                .toList();
        Predicate<SchemaObject> required = column ->
                column.has(Attribute.NOT_NULL) && !column.has(Attribute.DEFAULT) && !column.has(Attribute.IDENTITY);
        boolean soleKey = unique.size() == 1
                && !unique.get(0).has(Attribute.KEY_PREFIXES)
                && Set.copyOf(unique.get(0).list(Attribute.KEY)).equals(Set.copyOf(shape.keyNames()));
        JobSettings job = session.node().job();
        return new TargetTable(
                table,
                shape,
                shape.columnNames().stream().map(writable).toList(),
                key,
                job.expectsNewerColumns()
                        ? own.stream()
                                .filter(required.negate())
                                .filter(column -> !column.has(Attribute.IDENTITY))
                                .toList()
                        : List.of(),
                shape.columnNames().stream()
                        .filter(name -> table.part(ObjectKind.COLUMN, name).isEmpty())
                        .toList(),
                soleKey && key.stream().flatMap(Optional::stream).noneMatch(Codec::isCollated),
                own.stream().anyMatch(required)
                        || unique.stream()
                                .noneMatch(found ->
                                        Set.copyOf(found.list(Attribute.KEY)).equals(Set.copyOf(shape.keyNames()))));
    }

    String name() {
        return Quote.name(definition.name());
    }

    List<Codec> columns() {
        return cells.stream().flatMap(Optional::stream).toList();
    }

    /** The source's columns, with NULL for those that are not read here. */
    String selected() {
        return cells.stream()
                .map(cell -> cell.map(Codec::selected).orElse("NULL"))
                .collect(joining(", "));
    }

    /** Reads what {@link #selected} gave, from this column of the result on. */
    static Row row(List<Optional<Codec>> columns, ResultSet result, int first) throws SQLException {
        Row.Builder row = new Row.Builder();
        for (int i = 0; i < columns.size(); i++) {
            row.add(columns.get(i).isPresent() ? columns.get(i).get().read(result, first + i) : null);
        }
        return row.build();
    }

    /** The condition for a range's rows. */
    static String range(Definition table, KeyRange range) {
        if (range.column() == null) {
            return "true";
        }
        Codec column = new Codec(table.part(ObjectKind.COLUMN, range.column())
                .orElseThrow(() -> new MisfitException("column " + range.column() + " does not exist")));
        try {
            return (range.above() == null ? "true" : column.quoted() + " > " + column.literal(range.above()))
                    + (range.upTo() == null ? "" : " AND " + column.quoted() + " <= " + column.literal(range.upTo()));
        } catch (Codec.Unfit e) {
            throw new MisfitException(requireNonNull(e.getMessage()));
        }
    }
}
