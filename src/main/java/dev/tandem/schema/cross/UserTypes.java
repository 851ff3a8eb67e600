package dev.tandem.schema.cross;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.translate.PostgresExpression;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The enums and domains in a PostgreSQL catalog, which MySQL only has as the types of columns. */
record UserTypes(Catalog source) {
    /** The enum or domain that a type's name stands for. */
    Optional<SchemaObject> userType(String type) {
        if (!type.contains(".") || type.endsWith("]")) {
            return Optional.empty();
        }
        List<String> path = Tokens.of(type, Dialect.POSTGRESQL).path();
        return source.children(null).stream()
                .filter(schema ->
                        schema.kind() == ObjectKind.SCHEMA && schema.name().equals(path.get(0)))
                .flatMap(schema -> source.children(schema.id()).stream())
                .filter(found -> (found.kind() == ObjectKind.ENUM || found.kind() == ObjectKind.DOMAIN)
                        && found.name().equals(path.get(path.size() - 1)))
                .findFirst();
    }

    String base(String type) {
        return userType(type)
                .filter(found -> found.kind() == ObjectKind.DOMAIN)
                .map(domain -> base(SqlType.parse(domain.text(Attribute.DEFINITION), Dialect.POSTGRESQL)
                        .toString()))
                .orElse(type);
    }

    /** A value that was added names its neighbour, and the others stand in the order of their making. */
    List<String> labels(SchemaObject type) {
        List<String> labels = new ArrayList<>();
        source.children(type.id()).stream()
                .sorted(Comparator.comparing((SchemaObject value) -> value.id().length())
                        .thenComparing(SchemaObject::id))
                .forEach(value -> {
                    int follows = labels.indexOf(value.text(Attribute.FOLLOWS));
                    int precedes = labels.indexOf(value.text(Attribute.PRECEDES));
                    labels.add(follows >= 0 ? follows + 1 : precedes >= 0 ? precedes : labels.size(), value.name());
                });
        return labels;
    }

    static String enumOf(List<String> labels) {
        return labels.isEmpty() || labels.stream().anyMatch(label -> label.endsWith(" "))
                ? "varchar(63)"
                : labels.stream().map(PostgresExpression::literal).collect(joining(",", "enum(", ")"));
    }
}
