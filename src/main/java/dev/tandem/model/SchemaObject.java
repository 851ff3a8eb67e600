package dev.tandem.model;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a node's catalog. It names its parent by id, so a rename changes one entry only.
 * A flag that is off, and a value that is not set, are both left out of {@code attributes}.
 */
public record SchemaObject(
        String id, ObjectKind kind, @Nullable String parent, String name, Map<Attribute, List<String>> attributes) {

    /** An object that is only known by its name. */
    public static SchemaObject named(ObjectKind kind, String name) {
        return new SchemaObject("", kind, null, name, Map.of());
    }

    public SchemaObject renamed(String newName) {
        return new SchemaObject(id, kind, parent, newName, attributes);
    }

    public SchemaObject as(ObjectKind otherKind) {
        return new SchemaObject(id, otherKind, parent, name, attributes);
    }

    public boolean has(Attribute attribute) {
        return attributes.containsKey(attribute);
    }

    public List<String> list(Attribute attribute) {
        return attributes.getOrDefault(attribute, List.of());
    }

    /** The attribute's value, or the empty string. */
    public String text(Attribute attribute) {
        return String.join(", ", list(attribute));
    }

    public boolean differs(Attribute attribute, SchemaObject other) {
        return !list(attribute).equals(other.list(attribute));
    }

    public SchemaObject with(Attribute attribute, List<String> values) {
        return with(Map.of(attribute, values));
    }

    /** This object with some attributes replaced; an empty list removes one. */
    public SchemaObject with(Map<Attribute, List<String>> changes) {
        Map<Attribute, List<String>> merged = new EnumMap<>(Attribute.class);
        merged.putAll(attributes);
        merged.putAll(changes);
        merged.values().removeIf(List::isEmpty);
        return new SchemaObject(id, kind, parent, name, Map.copyOf(merged));
    }

    /** Whether this is a column whose values the server works out, so that it cannot be written. */
    public boolean isComputed() {
        return has(Attribute.GENERATED_AS) || text(Attribute.CLAUSES).contains("GENERATED ALWAYS AS ROW");
    }

    /** Whether this is a table with rows of its own, which a partitioned table is not. */
    public boolean holdsRows() {
        return kind == ObjectKind.TABLE && !has(Attribute.PARTITION_BY);
    }
}
