package dev.tandem.model;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An insert, update or delete. {@code before} is there for a delete, and for an update that moves the row to another
 * key, sets off a cascade or may change a counter. For a delete or a move it may hold only the key columns.
 */
public record RowChange(
        TableShape table,
        Operation operation,
        @Nullable Row before,
        @Nullable Row after) implements Change {
    private static final int HEAP_OVERHEAD = 110;

    public enum Operation {
        INSERT,
        UPDATE,
        DELETE
    }

    public static RowChange insert(TableShape table, Row row) {
        return new RowChange(table, Operation.INSERT, null, row);
    }

    public static RowChange update(TableShape table, @Nullable Row before, Row after) {
        return new RowChange(table, Operation.UPDATE, before, before == null ? after : after.completedFrom(before));
    }

    public static RowChange delete(TableShape table, Row row) {
        return new RowChange(table, Operation.DELETE, row, null);
    }

    /** The row that the change leaves behind, or else the one that it removes. */
    public Row row() {
        return after != null ? after : requireNonNull(before);
    }

    /** Whether foreign keys may have changed other rows in answer, without the log saying so. */
    public boolean cascades() {
        return before != null && table.isCascading();
    }

    public void forEachKey(Consumer<Row> action) {
        if (before != null) {
            action.accept(table.keyOf(before));
        }
        if (after != null) {
            action.accept(table.keyOf(after));
        }
    }

    /** Roughly the heap that this change takes. */
    public int weight() {
        return HEAP_OVERHEAD + (before == null ? 0 : before.size()) + (after == null ? 0 : after.size());
    }

    /** Whether it is an update that gives the row another key. */
    public boolean moves() {
        return before != null && after != null && !table.keyOf(before).equals(table.keyOf(after));
    }
}
