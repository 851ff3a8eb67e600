package dev.tandem.spi;

import dev.tandem.model.KeyRange;
import dev.tandem.model.RowChange;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Loads one range of a table from a snapshot. */
public interface BulkWriter {
    /** Replaces the range's rows, and returns how many it loaded. */
    long replace(KeyRange range, Snapshot.Lines rows);

    /**
     * Writes nothing to the table, but names the deletes and inserts that would make the range equal to these rows.
     * Where a key has both, its insert comes right after its delete.
     */
    Compared differences(KeyRange range, Snapshot.Lines rows, Consumer<RowChange> sink);

    /**
     * What a comparison was based on.
     *
     * @param rows how many it was given
     * @param saw whether it saw the writes of a transaction on this node
     */
    record Compared(long rows, IntPredicate saw) {}
}
