package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a backlog through the slot's SQL functions. They decode three times as fast as the log sender, which pays a system call
 * for each message. They also consume what they return, so they work on a temporary copy of the job's slot.
 */
final class CatchUp {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
    private static final long WORTH_STARTING = 16 << 20;
    private static final long FIRST_STEP = 8 << 20;
    private static final long USUAL_STEP = 64 << 20;
    /** Each step reads the log again from the oldest open transaction. Beyond this, the log sender is cheaper. */
    private static final long MOST_REREAD = 2L << 30;

    private static final long RELEASE_EVERY = 1L << 30;
    private static final int COPY_HEADER = 19;
    private static final int ROW_HEADER = 6;

    private final Connections connections;
    private final String slot;
    private final LongSupplier acknowledged;
    private long position;
    private boolean inStep;

    CatchUp(Connections connections, String slot, long after, LongSupplier acknowledged) {
        this.connections = connections;
        this.slot = slot;
        this.position = after;
        this.acknowledged = acknowledged;
    }

    /**
     * It never takes the server's last free slot. A copy is no failover slot, so it would not wait for the standbys, and could pass
     * on what a failover then loses.
     */
    static boolean isWorthIt(Link link, long after) {
        return link.one(
                Boolean.class,
                "SELECT pg_current_wal_flush_lsn() - '0/0' > ?"
                        + " AND (SELECT count(*) FROM pg_replication_slots) + 1 < current_setting('max_replication_slots')::int"
                        + " AND coalesce(current_setting('synchronized_standby_slots', true), '') = ''",
                after + WORTH_STARTING);
    }

    /** Returns the position up to which every transaction has been passed on. */
    long run(Consumer<ByteBuffer> messages) {
        try (Link link = connections.open()) {
            link.execute("SET work_mem = '128MB'");
            String copy = link.one(
                    String.class,
                    "SELECT slot_name FROM pg_copy_logical_replication_slot(?, 'tandem_catch_up_' || pg_backend_pid(), true)",
                    slot);
            advance(link, copy, position);
            long released = position;
            for (long step = FIRST_STEP; step > 0; step = nextStep(link, copy, step)) {
                read(link, copy, step, messages);
                if (acknowledged.getAsLong() > released + RELEASE_EVERY) {
                    released = acknowledged.getAsLong();
                    advance(link, slot, released);
                }
            }
            link.jdbc().queryForList("SELECT pg_drop_replication_slot(?)", copy);
        } catch (DatabaseException e) {
            // A step that fails before its first message, for want of a slot or of temporary space, leaves the rest to
            // the log sender.
            if (inStep) {
                throw e;
            }
            LOG.debug("{}", e.getMessage());
        }
        return position;
    }

    private static void advance(Link link, String name, long past) {
        link.jdbc()
                .queryForList(
                        "SELECT pg_replication_slot_advance(slot_name, greatest(confirmed_flush_lsn, '0/0'::pg_lsn + ?::numeric))"
                                + " FROM pg_replication_slots WHERE slot_name = ?",
                        past + 1,
                        name);
    }

    private void read(Link link, String copy, long bytes, Consumer<ByteBuffer> messages) {
        Snapshot.Lines rows =
                CopyStream.outBinary(link, """
                SELECT data FROM pg_logical_slot_get_binary_changes(%s, '0/0'::pg_lsn + %d, NULL,
                    'proto_version', '1', 'publication_names', %s, 'messages', 'true')""".formatted(Quote.text(copy), position + bytes, Quote.text(slot)));
        int start = COPY_HEADER + ROW_HEADER;
        for (byte[] row = rows.next(); row != null; row = rows.next()) {
            // The end mark is shorter than any row.
            if (row.length > start) {
                inStep = true;
                messages.accept(ByteBuffer.wrap(row, start, row.length - start));
            }
            start = ROW_HEADER;
        }
        position = link.one(
                Long.class,
                "SELECT confirmed_flush_lsn - '0/0' - 1 FROM pg_replication_slots WHERE slot_name = ?",
                copy);
        inStep = false;
    }

    /** 0 once the log sender should take over. */
    private static long nextStep(Link link, String copy, long last) {
        long reread = link.one(
                Long.class,
                "SELECT CASE WHEN pg_current_wal_flush_lsn() - confirmed_flush_lsn > ? THEN confirmed_flush_lsn - restart_lsn ELSE -1 END"
                        + " FROM pg_replication_slots WHERE slot_name = ?",
                FIRST_STEP / 2,
                copy);
        return reread < 0 || reread > MOST_REREAD ? 0 : Math.min(2 * last, Math.max(USUAL_STEP, reread / 2));
    }
}
