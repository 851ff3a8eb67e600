package dev.tandem.ddl.resolve;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Changes a model's tables as the engine would, with all that it does on the side. */
final class TableChanges {
    private static final List<String> ON = List.of("true");
    private static final Map<String, String> SERIALS =
            Map.of("smallserial", "smallint", "serial", "integer", "bigserial", "bigint");

    /** Far more than a server allows; beyond it, looking for a foreign key's index would take quadratic time. */
    private static final int MOST_MYSQL_KEYS = 500;

    private final Dialect dialect;
    private final Relations relations;
    private final GeneratedNames names;

    TableChanges(Dialect dialect, Relations relations, GeneratedNames names) {
        this.dialect = dialect;
        this.relations = relations;
        this.names = names;
    }

    /** Takes over the columns of the tables that a new one is like, or inherits from. */
    void derive(Relation table) {
        SchemaObject self = table.self().object();
        relations.parents(self).stream()
                .flatMap(parent -> relations.get(parent).stream())
                .flatMap(parent -> parent.columns().stream())
                .forEach(column -> table.put(column.with(Attribute.INHERITED, ON)));
        if (self.has(Attribute.LIKE)) {
            relations
                    .get(relations.key(
                            self.list(Attribute.LIKE).get(0),
                            self.list(Attribute.LIKE).get(1)))
                    .ifPresent(original -> {
                        boolean whole = dialect != Dialect.POSTGRESQL
                                || self.text(Attribute.CLAUSES).matches(".*INCLUDING (ALL|DEFAULTS).*");
                        original.columns()
                                .forEach(column ->
                                        table.put(whole ? column : column.with(Attribute.DEFAULT, List.of())));
                        if (dialect != Dialect.POSTGRESQL
                                || self.text(Attribute.CLAUSES).matches(".*INCLUDING (ALL|INDEXES).*")) {
                            List.copyOf(original.keys()).stream()
                                    .filter(key -> key.kind() != ObjectKind.FOREIGN_KEY)
                                    .forEach(key -> addKey(
                                            table,
                                            (dialect == Dialect.POSTGRESQL) != (key.kind() == ObjectKind.CHECK)
                                                    ? key.renamed("")
                                                    : key));
                        }
                    });
        }
    }

    /** Adds a column, or replaces the one of its name. */
    void putColumn(Relation table, SchemaObject stated, List<String> after) {
        SchemaObject column = withSerial(table, stated);
        SchemaObject primary = dialect == Dialect.MYSQL ? table.get(ObjectKind.PRIMARY_KEY, "PRIMARY") : null;
        if (column.has(Attribute.IDENTITY)
                || (primary != null
                        && primary.list(Attribute.KEY).stream().anyMatch(name -> table.same(name, stated.name())))) {
            column = column.with(Attribute.NOT_NULL, ON);
        }
        table.put(column);
        if (!after.isEmpty()) {
            table.moveAfter(column, after.get(0));
        }
        if (dialect == Dialect.MYSQL && stated.text(Attribute.TYPE).equals("serial")) {
            addKey(table, SchemaObject.named(ObjectKind.UNIQUE_KEY, "").with(Attribute.KEY, List.of(column.name())));
        }
    }

    private SchemaObject withSerial(Relation table, SchemaObject column) {
        String type = column.text(Attribute.TYPE);
        if (dialect == Dialect.MYSQL && type.equals("serial")) {
            return column.with(
                    Map.of(Attribute.TYPE, List.of("bigint unsigned"), Attribute.IDENTITY, List.of("BY DEFAULT")));
        } else if (dialect != Dialect.POSTGRESQL || !SERIALS.containsKey(type)) {
            return column;
        }
        String sequence = names.postgresql(table, column.name(), "seq");
        relations.add(new Relation(
                new Located(
                        SchemaObject.named(ObjectKind.SEQUENCE, sequence)
                                .with(Attribute.OWNER_TABLE, List.of(table.name())),
                        table.self().schema(),
                        null),
                relations::fold));
        String name = Names.quoted(new TableName(table.self().schema(), sequence), dialect)
                .replace("'", "''");
        return column.with(Map.of(
                Attribute.TYPE,
                List.of(requireNonNull(SERIALS.get(type))),
                Attribute.NOT_NULL,
                ON,
                Attribute.DEFAULT,
                List.of("nextval('" + name + "'::regclass)")));
    }

    /** Returns the key with the name that it has got. */
    SchemaObject addKey(Relation table, SchemaObject stated) {
        SchemaObject key = dialect == Dialect.POSTGRESQL ? adopting(table, stated) : stated;
        if (dialect == Dialect.MYSQL && isIndex(key) && table.keys().size() < MOST_MYSQL_KEYS) {
            // The index that the server made for a foreign key gives way to one that serves it too.
            table.keys().removeIf(other -> other.has(Attribute.INHERITED) && startsWith(table, stated, other));
        }
        key = key.renamed(names.of(table, key));
        relations.addKey(table, key);
        if (key.kind() == ObjectKind.PRIMARY_KEY) {
            key.list(Attribute.KEY).stream()
                    .map(name -> table.get(ObjectKind.COLUMN, name))
                    .filter(Objects::nonNull)
                    .forEach(column -> table.put(column.with(Attribute.NOT_NULL, ON)));
        } else if (dialect == Dialect.MYSQL
                && key.kind() == ObjectKind.FOREIGN_KEY
                && table.keys().size() < MOST_MYSQL_KEYS
                && table.keys().stream().noneMatch(other -> isIndex(other) && startsWith(table, other, stated))) {
            addKey(
                    table,
                    SchemaObject.named(
                                    ObjectKind.INDEX,
                                    stated.name().isEmpty() ? stated.text(Attribute.BACKING_INDEX) : stated.name())
                            .with(Map.of(Attribute.KEY, key.list(Attribute.KEY), Attribute.INHERITED, ON)));
        }
        return key;
    }

    private static SchemaObject adopting(Relation table, SchemaObject key) {
        SchemaObject index = table.get(ObjectKind.INDEX, key.text(Attribute.BACKING_INDEX));
        if (index == null) {
            return key;
        }
        table.remove(index);
        return key.renamed(key.name().isEmpty() ? index.name() : key.name())
                .with(Attribute.KEY, index.list(Attribute.KEY));
    }

    private static boolean isIndex(SchemaObject key) {
        return !key.has(Attribute.METHOD)
                && (key.kind() == ObjectKind.INDEX
                        || key.kind() == ObjectKind.PRIMARY_KEY
                        || key.kind() == ObjectKind.UNIQUE_KEY);
    }

    private static boolean startsWith(Relation table, SchemaObject index, SchemaObject key) {
        List<KeyPart> parts = KeyPart.of(index);
        List<String> wanted = key.list(Attribute.KEY);
        return parts.size() >= wanted.size()
                && IntStream.range(0, wanted.size())
                        .allMatch(i -> table.same(parts.get(i).column(), wanted.get(i))
                                && parts.get(i).prefix().isEmpty());
    }

    void dropColumn(Relation table, SchemaObject column) {
        Predicate<String> named = name -> table.same(name, column.name());
        table.remove(column);
        if (dialect == Dialect.MYSQL) {
            table.replaceAll(key -> key.with(KeyPart.attributes(KeyPart.of(key).stream()
                    .filter(part -> !named.test(part.column()))
                    .toList())));
            table.keys().removeIf(key -> key.kind() != ObjectKind.CHECK && !key.has(Attribute.KEY));
        }
        table.keys().removeIf(key -> Mentions.any(key, named, dialect));
        dropReferences(table, key -> key.list(Attribute.REFERENCED_KEY).stream().anyMatch(named));
    }

    void dropReferences(Relation table, Predicate<SchemaObject> which) {
        Optional<TableName> name = Optional.of(relations.key(table));
        relations
                .dependents(relations.key(table))
                .forEach(other ->
                        other.keys().removeIf(key -> relations.referenced(key).equals(name) && which.test(key)));
    }

    void renameColumn(Relation table, SchemaObject column, String name) {
        Predicate<String> named = each -> table.same(each, column.name());
        table.renameColumn(column, name);
        table.replaceAll(
                part -> Mentions.any(part, named, dialect) ? Mentions.renamed(part, named, name, dialect) : part);
        changeReferences(
                table,
                key -> key.with(
                        Attribute.REFERENCED_KEY, Mentions.renamed(key.list(Attribute.REFERENCED_KEY), named, name)));
    }

    private void changeReferences(Relation table, UnaryOperator<SchemaObject> change) {
        Optional<TableName> name = Optional.of(relations.key(table));
        relations
                .dependents(relations.key(table))
                .forEach(other ->
                        other.replaceAll(key -> relations.referenced(key).equals(name) ? change.apply(key) : key));
    }

    void rename(Relation table, String schema, String name) {
        String old = table.name();
        List<Relation> dependents = relations.dependents(relations.key(table));
        changeReferences(table, key -> key.with(Attribute.REFERENCES, List.of(schema, name)));
        relations.remove(table);
        table.self(new Located(table.self().object().renamed(name), schema, null));
        if (dialect == Dialect.MYSQL) {
            List.copyOf(table.keys()).stream()
                    .filter(key ->
                            key.name().startsWith(old + "_ibfk_") || key.name().startsWith(old + "_chk_"))
                    .forEach(key -> {
                        table.remove(key);
                        table.put(key.renamed(name + key.name().substring(old.length())));
                    });
        }
        relations.add(table);
        dependents.forEach(other -> relations.dependsOn(other, relations.key(table)));
    }
}
