package dev.tandem.model;

/** The name of a table, view or sequence, exactly as the catalog spells it. */
public record TableName(String schema, String name) {
    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
