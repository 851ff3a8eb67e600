package dev.tandem.compare;

import dev.tandem.model.RowOutcome;
import java.util.Arrays;

/** One row's outcome, with each side's line. A side that lacks the row has an empty one. */
@SuppressWarnings("ArrayRecordComponent")
record Match(RowOutcome outcome, byte[] key, byte[] source, byte[] target) {
    static final byte[] NONE = {};

    private static final int HEAP_OVERHEAD = 80;

    /** A line that has yet to meet the other side's. */
    static Match lone(boolean side, byte[] key, byte[] line) {
        return side
                ? new Match(RowOutcome.ONLY_IN_SOURCE, key, line, NONE)
                : new Match(RowOutcome.ONLY_IN_TARGET, key, NONE, line);
    }

    byte[] line(boolean side) {
        return side ? source : target;
    }

    /** For a row that is not equal: which kind of difference it is, if it is one. */
    RowOutcome difference() {
        return source.length == 0
                ? RowOutcome.ONLY_IN_TARGET
                : target.length == 0 ? RowOutcome.ONLY_IN_SOURCE : RowOutcome.DIFFERENT;
    }

    Match as(RowOutcome other) {
        return new Match(other, key, source, target);
    }

    int weight() {
        return HEAP_OVERHEAD + key.length + source.length + target.length;
    }

    static int byKey(Match one, Match other) {
        return Arrays.compareUnsigned(one.key, other.key);
    }
}
