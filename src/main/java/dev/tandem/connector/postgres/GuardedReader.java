package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a snapshot's tables, inside the guard where a query could run an owner's code. The guard needs a transaction that
 * may write, so it has a connection of its own, which never commits.
 */
final class GuardedReader implements AutoCloseable {
    private static final String ROWS = "pg_temp.tandem_read";

    private final Connections connections;
    private final Link link;
    private final String snapshotName;
    private volatile @Nullable Link guarded;

    GuardedReader(Connections connections, Link link, String snapshotName) {
        this.connections = connections;
        this.link = link;
        this.snapshotName = snapshotName;
    }

    private Optional<String> guardian(String table) {
        return Optional.ofNullable(
                link.jdbc().queryForObject("SELECT tandem.guardian(?::regclass, false)", String.class, table));
    }

    /** Without anything that the last read left behind. */
    private Link guarded() {
        Link open = guarded;
        if (open == null) {
            open = connections.open();
            guarded = open;
            open.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT " + Quote.text(snapshotName)
                    + "; SET lock_timeout = '1s'; SAVEPOINT fresh");
        }
        open.execute("ROLLBACK TO fresh");
        return open;
    }

    /** A query on the table, with one column of text. */
    List<String> texts(String table, String query) {
        return guardian(table)
                .map(owner -> guarded().texts("SELECT unnest(tandem.guarded(?::name, ?, NULL, true))", owner, query))
                .orElseGet(() -> link.texts(query));
    }

    /** {@code select} reads the table, and has no WHERE yet. */
    Snapshot.Lines lines(String table, String select, String condition) {
        String query = select + " WHERE " + condition;
        Optional<String> owner = guardian(table);
        if (owner.isEmpty()) {
            return CopyStream.out(link, query);
        }
        Link open = guarded();
        open.execute("CREATE TEMPORARY TABLE " + ROWS + " AS " + select + " WITH NO DATA; GRANT INSERT ON " + ROWS
                + " TO " + Quote.name(owner.get()));
        open.texts("SELECT tandem.guarded(?::name, ?, NULL, false)", owner.get(), "INSERT INTO " + ROWS + " " + query);
        return CopyStream.out(open, "TABLE " + ROWS);
    }

    @Override
    public void close() {
        Optional.ofNullable(guarded).ifPresent(Link::abort);
    }
}
