package dev.tandem.spi;

import dev.tandem.config.JobSettings;
import dev.tandem.model.Transaction;

/** A node's committed transactions, in commit order and without the rows that the job itself wrote. */
public interface ChangeSource {
    String GAP = "LOG_GAP";

    /** How the message about a gap ends. */
    static String wayBack(JobSettings job) {
        return ", so changes may be missing; run 'tandem rejoin %1$s' to merge the nodes, or 'tandem resync %1$s' to copy the tables again"
                .formatted(job.name());
    }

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

    /** Called on the delivering thread while the listener keeps it waiting. */
    default void keepAlive() {}
}
