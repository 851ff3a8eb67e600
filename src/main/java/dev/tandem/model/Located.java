package dev.tandem.model;

import org.jspecify.annotations.Nullable;

/**
 * A schema object with the names needed to find it on another node.
 *
 * @param schema empty for a schema or an extension
 * @param holder the table, view or type that the object is part of
 */
public record Located(
        SchemaObject object, String schema, @Nullable SchemaObject holder) {
    public ObjectKind kind() {
        return object.kind();
    }

    /** The holder, or the object itself if it has none. */
    public SchemaObject top() {
        return holder != null ? holder : object;
    }

    public TableName topName() {
        return new TableName(schema, top().name());
    }

    public Located part(SchemaObject part) {
        return new Located(part, schema, top());
    }

    public Located with(SchemaObject replacement) {
        return new Located(replacement, schema, holder);
    }

    @Override
    public String toString() {
        return (schema.isEmpty() ? "" : schema + ".")
                + (holder == null ? "" : holder.name() + (object.name().isEmpty() ? "" : "."))
                + object.name();
    }
}
