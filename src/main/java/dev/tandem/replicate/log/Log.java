package dev.tandem.replicate.log;

import dev.tandem.model.Transaction;
import java.time.Duration;
import java.util.List;

/** What has been read of one node's own writes. */
public interface Log {
    /** The log of a one-way job's target, where nothing is known of local writes. */
    Log UNREAD = new Log() {
        @Override
        public long position() {
            return 0;
        }

        @Override
        public long barrier(Duration deadline) {
            return 0;
        }

        @Override
        public Iterable<Transaction> between(long after, long upTo) {
            return List.of();
        }

        @Override
        public long lastChange() {
            return 0;
        }

        @Override
        public long lastWrite(String tableId) {
            return 0;
        }

        @Override
        public DdlTrail trail() {
            return DdlTrail.none();
        }

        @Override
        public long lastDdl() {
            return 0;
        }

        @Override
        public long keptFrom() {
            return 0;
        }

        @Override
        public void pin(boolean pinned) {}
    };

    Duration NO_DEADLINE = Duration.ofDays(365);

    /** Every transaction up to here has been read whole. */
    long position();

    /**
     * Returns a position behind all that had committed before the call, once the reader is there.
     *
     * @throws ReaderBehindException after the deadline
     */
    long barrier(Duration deadline);

    Iterable<Transaction> between(long after, long upTo);

    long lastWrite(String tableId);

    /** The position of the last transaction that changed something. */
    long lastChange();

    DdlTrail trail();

    /** The position of the last DDL that was not the job's own. */
    long lastDdl();

    /** Transactions beyond this position can still be read, also after a restart. */
    long keptFrom();

    /** While pinned, {@link #keptFrom} stands still. */
    void pin(boolean pinned);
}
