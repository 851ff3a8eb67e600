package dev.tandem.connector.mysql;

import dev.tandem.model.RowChange;
import java.io.IOException;

/** The head of an event with rows, and the way to them. */
final class RowsEvent {
    private static final RowChange.Operation[] OPERATIONS = RowChange.Operation.values();
    private static final int NO_FOREIGN_KEY_CHECKS = 2;

    final long table;
    final RowChange.Operation operation;
    /** Whether foreign keys acted on these changes. */
    final boolean checked;
    /** Whether the rows have all their columns. */
    final boolean whole;

    private final Packet event;
    private final boolean compressed;

    RowsEvent(Packet event, int operation, boolean hasExtraData, boolean compressed) {
        this.event = event;
        this.compressed = compressed;
        this.operation = OPERATIONS[operation];
        this.table = event.number(6);
        this.checked = (event.number(2) & NO_FOREIGN_KEY_CHECKS) == 0;
        if (hasExtraData) {
            event.part((int) event.number(2) - Short.BYTES);
        }
        int columns = event.packed();
        boolean all = true;
        for (int image = this.operation == RowChange.Operation.UPDATE ? 2 : 1; image > 0; image--) {
            for (int column = 0; column < columns; column++) {
                all &= (event.bytes[event.at + column / Byte.SIZE] >> column % Byte.SIZE & 1) != 0;
            }
            event.at += (columns + 7) / Byte.SIZE;
        }
        this.whole = all;
    }

    /** Such an event only ends a statement, and no table map need have its table. */
    boolean isEmpty() {
        return !event.hasMore();
    }

    Packet rows() throws IOException {
        return compressed ? event.inflated() : event;
    }
}
