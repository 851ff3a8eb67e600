package dev.tandem.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's name and columns at one moment of its node's log. */
public final class TableShape {
    public record Column(String name, LogicalType type) {}

    private final String id;
    private final TableName name;
    private final List<Column> columns;
    private final List<String> keyNames;
    private final boolean keyless;
    private final int[] key;
    private final boolean keyNeedsForm;
    private final boolean cascading;

    /** In a table without a key, {@code keyNames} are all the columns that are not generated. */
    public TableShape(String id, TableName name, List<Column> columns, List<String> keyNames, boolean keyless) {
        this(id, name, columns, keyNames, keyless, false);
    }

    private TableShape(
            String id,
            TableName name,
            List<Column> columns,
            List<String> keyNames,
            boolean keyless,
            boolean cascading) {
        this.cascading = cascading;
        this.id = id;
        this.name = name;
        this.columns = List.copyOf(columns);
        // Sorted, so that both nodes make the same key whatever their column order and letter case.
        this.keyNames = keyNames.stream()
                .sorted(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder()))
                .toList();
        this.keyless = keyless;
        this.key = placesOf(this.keyNames);
        this.keyNeedsForm = Arrays.stream(key)
                .anyMatch(place ->
                        KeyForm.differsByEngine(columns.get(place).type().family(), keyless));
    }

    /** The same table, for changes that set off foreign key actions which the log leaves out. */
    public TableShape cascading() {
        return new TableShape(id, name, columns, keyNames, keyless, true);
    }

    /** The same table without some columns, which are not part of its key. */
    public TableShape without(Set<String> names) {
        return new TableShape(
                id,
                name,
                columns.stream()
                        .filter(column -> !names.contains(column.name()) || keyNames.contains(column.name()))
                        .toList(),
                keyNames,
                keyless);
    }

    /** The same table under another name, and without some columns even if they are part of its key. */
    public TableShape as(TableName otherName, Set<String> left) {
        return new TableShape(
                id,
                otherName,
                columns.stream().filter(column -> !left.contains(column.name())).toList(),
                keyNames.stream().filter(column -> !left.contains(column)).toList(),
                keyless,
                cascading);
    }

    /** The same table under another name, with a new name for each column, or null for one that is gone. */
    public TableShape renamed(TableName otherName, List<@Nullable String> names) {
        return new TableShape(
                id,
                otherName,
                IntStream.range(0, columns.size())
                        .filter(place -> names.get(place) != null)
                        .mapToObj(place -> new Column(
                                requireNonNull(names.get(place)),
                                columns.get(place).type()))
                        .toList(),
                Arrays.stream(key).mapToObj(names::get).filter(Objects::nonNull).toList(),
                keyless,
                cascading);
    }

    boolean isCascading() {
        return cascading;
    }

    public int[] placesOf(List<String> names) {
        return names.stream().mapToInt(columnNames()::indexOf).toArray();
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
        Row values = row.project(key);
        return !keyNeedsForm
                ? values
                : values.mapped((place, value) -> {
                    LogicalType.Family family = columns.get(key[place]).type().family();
                    return KeyForm.differsByEngine(family, keyless) ? KeyForm.of(value, family) : value;
                });
    }

    public boolean sameAs(TableShape other) {
        return name.equals(other.name)
                && columns.equals(other.columns)
                && keyNames.equals(other.keyNames)
                && keyless == other.keyless;
    }
}
