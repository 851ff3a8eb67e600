package dev.tandem.model;

import java.util.List;

/** A table's name and columns at one moment of its node's log. */
public final class TableShape {
    /** A column with its engine's type number and modifier, which tell whether another column can hold its values. */
    public record Column(String name, int type, int modifier) {}

    private final String id;
    private final TableName name;
    private final List<Column> columns;
    private final List<String> keyNames;
    private final boolean keyless;
    private final int[] key;

    /** In a table without a key, {@code keyNames} are all the columns that are not generated. */
    public TableShape(String id, TableName name, List<Column> columns, List<String> keyNames, boolean keyless) {
        this.id = id;
        this.name = name;
        this.columns = List.copyOf(columns);
        // Sorted, so that both nodes make the same key whatever their column order.
        this.keyNames = keyNames.stream().sorted().toList();
        this.keyless = keyless;
        this.key = this.keyNames.stream().mapToInt(columnNames()::indexOf).toArray();
    }

    /** The table's identity on its own node, which a rename does not change. */
    public String id() {
        return id;
    }

    public TableName name() {
        return name;
    }

    public List<Column> columns() {
        return columns;
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public List<String> keyNames() {
        return keyNames;
    }

    public boolean isKeyless() {
        return keyless;
    }

    public Row keyOf(Row row) {
        return row.project(key);
    }

    public boolean sameAs(TableShape other) {
        return name.equals(other.name)
                && columns.equals(other.columns)
                && keyNames.equals(other.keyNames)
                && keyless == other.keyless;
    }
}
