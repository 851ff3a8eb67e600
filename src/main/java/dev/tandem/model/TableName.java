package dev.tandem.model;

/** The name of a table, view or sequence, exactly as the catalog spells it. */
public record TableName(String schema, String name) {
    /** PostgreSQL's default schema, under whose name a database without schemas appears. */
    public static final String USUAL_SCHEMA = "public";

    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
