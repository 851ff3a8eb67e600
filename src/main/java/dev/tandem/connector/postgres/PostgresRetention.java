package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.Retention;
import java.util.Optional;

/** A job's replication slot, as far as it keeps the write-ahead log. */
record PostgresRetention(Link link, String slot) implements Retention {
    @Override
    public Optional<Kept> kept() {
        return link
                .jdbc()
                .query(
                        "SELECT pg_current_wal_lsn() - restart_lsn, safe_wal_size FROM pg_replication_slots WHERE slot_name = ? AND restart_lsn IS NOT NULL",
                        (row, number) -> new Kept(
                                row.getLong(1),
                                row.getString(2) == null ? Long.MAX_VALUE : row.getLong(1) + row.getLong(2)),
                        slot)
                .stream()
                .findFirst();
    }

    @Override
    public void release() {
        // A reader that was just cut off holds the slot until its server process notices.
        link.jdbc()
                .queryForList(
                        "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE slot_name = ? AND active",
                        slot);
        link.execute(drop());
    }

    String drop() {
        return "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = "
                + Quote.text(slot);
    }
}
