package dev.tandem.ddl.resolve;

import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A model's tables, views and sequences, by name as its dialect compares names. */
final class Relations {
    private final Dialect dialect;
    private final Map<TableName, Relation> byName = new LinkedHashMap<>();
    private final Map<TableName, Relation> byKeyName = new HashMap<>();
    /** By the name of the table that they refer to or inherit from; it may name some that no longer do. */
    private final Map<TableName, Set<Relation>> dependents = new HashMap<>();

    Relations(Dialect dialect) {
        this.dialect = dialect;
    }

    String fold(String name) {
        return dialect == Dialect.POSTGRESQL ? name : name.toLowerCase(Locale.ROOT);
    }

    TableName key(String schema, String name) {
        boolean usual = schema.equalsIgnoreCase(
                dialect == Dialect.POSTGRESQL ? "public" : dialect == Dialect.SQLSERVER ? "dbo" : "");
        return dialect == Dialect.MYSQL
                ? new TableName(schema.equals("public") ? "" : schema, name)
                : new TableName(usual ? "" : fold(schema), fold(name));
    }

    TableName key(Relation relation) {
        return key(relation.self().schema(), relation.name());
    }

    /** The table that a key refers to. */
    Optional<TableName> referenced(SchemaObject key) {
        List<String> name = key.list(Attribute.REFERENCES);
        return name.isEmpty() ? Optional.empty() : Optional.of(key(name.get(0), name.get(1)));
    }

    List<TableName> parents(SchemaObject table) {
        return table.list(Attribute.PARENTS).stream()
                .map(parent -> Tokens.of(parent, dialect).path())
                .map(path -> key(path.size() > 1 ? path.get(0) : "", path.get(path.size() - 1)))
                .toList();
    }

    Collection<Relation> all() {
        return byName.values();
    }

    Optional<Relation> get(TableName key) {
        return Optional.ofNullable(byName.get(key));
    }

    /** The relation that is or holds the object. An index may be named without its table. */
    Optional<Relation> of(Located object) {
        TableName name = key(object.schema(), object.top().name());
        Optional<Relation> byIndex = holderOf(object.schema(), object.top().name());
        return object.top().kind() == ObjectKind.INDEX ? byIndex : get(name);
    }

    /** The table that has a constraint or an index of this name. */
    Optional<Relation> holderOf(String schema, String keyName) {
        return Optional.ofNullable(byKeyName.get(key(schema, keyName)))
                .filter(table -> byName.get(key(table)) == table
                        && Stream.of(ObjectKind.INDEX, ObjectKind.CONSTRAINT)
                                .anyMatch(kind -> table.find(SchemaObject.named(kind, keyName))
                                        .isPresent()));
    }

    void add(Relation relation) {
        byName.put(key(relation), relation);
        parents(relation.self().object()).forEach(parent -> dependsOn(relation, parent));
        relation.keys().forEach(key -> register(relation, key));
    }

    void remove(Relation relation) {
        byName.remove(key(relation));
    }

    void addKey(Relation table, SchemaObject key) {
        table.put(key);
        register(table, key);
    }

    private void register(Relation table, SchemaObject key) {
        byKeyName.put(key(table.self().schema(), key.name()), table);
        referenced(key).ifPresent(parent -> dependsOn(table, parent));
    }

    void dependsOn(Relation table, TableName other) {
        dependents.computeIfAbsent(other, name -> new LinkedHashSet<>()).add(table);
    }

    List<Relation> dependents(TableName key) {
        return List.copyOf(dependents.getOrDefault(key, Set.of()));
    }

    List<Relation> children(Relation table) {
        return dependents(key(table)).stream()
                .filter(other ->
                        other != table && parents(other.self().object()).contains(key(table)))
                .toList();
    }
}
