package dev.tandem.jdbc;

import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that Tandem knows of a table or a view in a database without a connector of its own. */
public record Structure(String name, List<TableShape.Column> columns, List<String> key) {
    /** Why its rows cannot be replicated, if they cannot. */
    public Optional<String> obstacle() {
        return key.isEmpty()
                ? Optional.of("has no primary key")
                : columns.stream()
                        .filter(column -> column.type().family() == LogicalType.Family.OTHER)
                        .findFirst()
                        .map(column -> "has a type in column " + column.name() + " that Tandem cannot carry");
    }

    /** In PostgreSQL's dialect. */
    public SchemaObject primaryKey(String id, String table) {
        return new SchemaObject(
                id,
                ObjectKind.PRIMARY_KEY,
                table,
                name + "_pkey",
                Map.of(
                        Attribute.DEFINITION,
                        List.of("PRIMARY KEY " + Names.list(key, Dialect.POSTGRESQL)),
                        Attribute.KEY,
                        key));
    }
}
