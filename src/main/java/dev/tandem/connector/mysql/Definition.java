package dev.tandem.connector.mysql;

import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A table or a view with its parts: the columns in their order, and then the keys. */
record Definition(SchemaObject table, List<SchemaObject> parts) {
    static final String SCHEMA_ID = "database";

    static Definition of(List<SchemaObject> family) {
        return new Definition(family.get(0), family.subList(1, family.size()));
    }

    String id() {
        return table.id();
    }

    String name() {
        return table.name();
    }

    TableName tableName() {
        return new TableName(Server.SCHEMA, name());
    }

    List<SchemaObject> objects() {
        return Stream.concat(Stream.of(table), parts.stream()).toList();
    }

    List<SchemaObject> ofKind(ObjectKind kind) {
        return parts.stream().filter(part -> part.kind() == kind).toList();
    }

    List<SchemaObject> columns() {
        return ofKind(ObjectKind.COLUMN);
    }

    Optional<SchemaObject> part(ObjectKind kind, String name) {
        return parts.stream()
                .filter(part -> part.kind() == kind && part.name().equalsIgnoreCase(name))
                .findFirst();
    }

    Definition with(Attribute attribute, List<String> values) {
        return new Definition(table.with(attribute, values), parts);
    }

    Definition withParts(UnaryOperator<SchemaObject> change) {
        return new Definition(table, parts.stream().map(change).toList());
    }

    /** Under an id of its own, with the id that each part is given. */
    Definition identified(String id, Function<SchemaObject, String> partIds) {
        return new Definition(new SchemaObject(id, table.kind(), SCHEMA_ID, name(), table.attributes()), parts)
                .withParts(
                        part -> new SchemaObject(partIds.apply(part), part.kind(), id, part.name(), part.attributes()));
    }

    boolean isSelected() {
        return table.has(Attribute.JOBS);
    }

    boolean isVersioned() {
        return table.list(Attribute.OPTIONS).contains(Completion.VERSIONING);
    }

    TableShape shape() {
        return new TableShape(
                id(),
                tableName(),
                Types.columns(parts, Dialect.MYSQL),
                table.list(Attribute.KEY),
                table.has(Attribute.KEYLESS));
    }
}
