package dev.tandem.spi;

import java.util.function.Consumer;
import dev.tandem.model.KeyRange;
import dev.tandem.model.RowChange;
/** Loads one range of a table from a snapshot. */
public interface BulkWriter {
    /** Replaces the range's rows, and returns how many it loaded. */
    long replace(KeyRange range, Snapshot.Lines rows);

    /**
     * Writes nothing to the table, but names the deletes, and then the inserts, that would make the range equal to
     * these rows. Returns how many rows it was given.
     */
    long differences(KeyRange range, Snapshot.Lines rows, Consumer<RowChange> sink);
}
