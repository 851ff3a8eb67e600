package dev.tandem.spi;

import dev.tandem.model.Transaction;

/** A node's committed transactions, in commit order and without the rows that the job itself wrote. */
public interface ChangeSource {
    String GAP = "LOG_GAP";

    interface Listener {
        void transaction(Transaction piece);

        /** Every transaction up to this position has been delivered. */
        void heartbeat(long beat, long position);
    }

    /** Blocks, and only ends by throwing: when the connection fails or the node is closed. */
    void deliverTo(Listener listener);

    /** What {@link Capture#open} needs beside these two positions, which have been delivered. May be called from any thread. */
    default String token(long floor, long applied) {
        return "";
    }

    /** Lets the node discard its log up to a position. May be called from any thread. */
    void acknowledge(long position);

    /** Throws if something may be missing from what has been delivered. May be called from any thread. */
    default void requireWhole() {}
}
