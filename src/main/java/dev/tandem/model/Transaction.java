package dev.tandem.model;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * A committed source transaction, or a piece of a large one.
 *
 * @param position its place in the node's log; later commits have larger positions
 * @param commitTime microseconds since 1970
 * @param id what a snapshot of the node knows it by
 * @param last whether this piece ends the transaction
 */
public record Transaction(long position, long commitTime, int id, List<Change> changes, boolean last) {
    private static final int HEAP_OVERHEAD = 100;

    public Transaction withCommitTime(long time) {
        return time == commitTime ? this : new Transaction(position, time, id, changes, last);
    }

    public Instant time() {
        return Instant.EPOCH.plus(commitTime, ChronoUnit.MICROS);
    }

    /** Whether it holds DDL or a TRUNCATE. */
    public boolean hasStatements() {
        for (Change change : changes) {
            if (!(change instanceof RowChange)) {
                return true;
            }
        }
        return false;
    }

    /** Roughly the heap that this piece takes. */
    public long weight() {
        long weight = HEAP_OVERHEAD;
        for (Change change : changes) {
            weight += change instanceof RowChange row ? row.weight() : HEAP_OVERHEAD;
        }
        return weight;
    }
}
