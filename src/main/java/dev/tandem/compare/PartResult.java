package dev.tandem.compare;

import dev.tandem.model.RowCounts;
import dev.tandem.model.RowOutcome;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one part has given.
 *
 * @param spool its rows that are needed later, in the order of their keys
 */
record PartResult(
        Part part,
        RowCounts counts,
        Both<Long> rows,
        Both<Long> digests,
        boolean fetched,
        boolean resumed,
        @Nullable Path spool) {
    static PartResult equal(Part part, long rows, long digest, boolean fetched, boolean resumed) {
        return new PartResult(
                part,
                RowCounts.of(outcome -> outcome == RowOutcome.EQUAL ? rows : 0),
                new Both<>(rows, rows),
                new Both<>(digest, digest),
                fetched,
                resumed,
                null);
    }

    /** The rows that differ, or have at the last look. */
    long suspects() {
        return counts.differences() + unsettled();
    }

    long unsettled() {
        return counts.inFlight() + counts.unchecked();
    }
}
