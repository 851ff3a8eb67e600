package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.TableShape;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Struct;

/** All that Tandem knows of a table in a database without a connector of its own. */
record Structure(String name, List<TableShape.Column> columns, List<String> key) {
    /** From a table in one of Debezium's schema change records. */
    static Structure of(String name, Struct table, Optional<Dialect> dialect) {
        return new Structure(
                name,
                table.<Struct>getArray("columns").stream()
                        .map(column -> new TableShape.Column(
                                column.getString("name"),
                                PlainTypes.of(
                                        column.getInt32("jdbcType"),
                                        column.getString("typeName"),
                                        requireNonNullElse(column.getInt32("length"), 0),
                                        requireNonNullElse(column.getInt32("scale"), 0),
                                        dialect)))
                        .toList(),
                requireNonNullElse(table.getArray("primaryKeyColumnNames"), List.of()));
    }

    /** Why its rows cannot be replicated, if they cannot. */
    Optional<String> obstacle() {
        return key.isEmpty()
                ? Optional.of("has no primary key")
                : columns.stream()
                        .filter(column -> column.type().family() == LogicalType.Family.OTHER)
                        .findFirst()
                        .map(column -> "has a type in column " + column.name() + " that Tandem cannot carry");
    }
}
