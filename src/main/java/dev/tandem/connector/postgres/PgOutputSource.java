package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.ChangeSource;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** Streams a slot through the server's own pgoutput plug-in. */
final class PgOutputSource implements ChangeSource {
    private static final int MESSAGES_BETWEEN_PAUSES = 256;
    private static final Duration PAUSE = Duration.ofMillis(5);

    /** Below this, the job's own rows cost less to read than the stream costs to open again. */
    private static final int ECHOES_WORTH_FILTERING = 10_000;

    private static final int SLOT_RELEASE_MILLIS = 10_000;

    private final Connections connections;
    private final String slot;
    private final PgOutputDecoder decoder;
    private final EchoFilter filter;

    /** Held on purpose: the driver closes a connection that is no longer referenced, though its stream is. */
    private Link link;

    private volatile PGReplicationStream stream;
    private long sincePause;
    private long nextFilterTry = ECHOES_WORTH_FILTERING;

    PgOutputSource(Connections connections, String slot, long after, PgOutputDecoder decoder, EchoFilter filter) {
        this.connections = connections;
        this.slot = slot;
        this.decoder = decoder;
        this.filter = filter;
        this.link = connections.openForReplication();
        this.stream = start(link, slot, after, false);
    }

    private static PGReplicationStream start(Link link, String slot, long after, boolean filtered) {
        Properties options = new Properties();
        options.putAll(Map.of("proto_version", "1", "publication_names", slot, "messages", "true"));
        options.putAll(filtered ? Map.of("origin", "none") : Map.of());
        return link.call(connection -> connection
                .unwrap(PGConnection.class)
                .getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName(slot)
                .withStartPosition(LogSequenceNumber.valueOf(after + 1))
                .withSlotOptions(options)
                .withStatusInterval(1, TimeUnit.SECONDS)
                // Otherwise the driver confirms keep-alive positions, past what we may need to read again.
                .withAutomaticFlush(false)
                .start());
    }

    @Override
    public void deliverTo(Listener listener) {
        while (true) {
            long position = link.call(connection -> readUntilFiltering(listener));
            int sender = link.call(
                    connection -> connection.unwrap(PGConnection.class).getBackendPID());
            link.abort();
            link = connections.openForReplication();
            // The slot is only free once its old sender has ended.
            link.execute("SELECT pg_terminate_backend(active_pid, " + SLOT_RELEASE_MILLIS
                    + ") FROM pg_replication_slots WHERE active_pid = " + sender);
            stream = start(link, slot, position, true);
        }
    }

    /** Returns the position behind which the stream is to go on without the job's own rows. */
    private long readUntilFiltering(Listener listener) throws SQLException {
        for (ByteBuffer message = stream.read(); message != null; message = next()) {
            long heartbeat = decoder.decode(message, listener);
            if (heartbeat > 0 && decoder.echoes() >= nextFilterTry) {
                boolean on = filter.tryTurnOn();
                nextFilterTry = on ? Long.MAX_VALUE : decoder.echoes() + ECHOES_WORTH_FILTERING;
                if (on) {
                    return heartbeat;
                }
            }
        }
        throw new SQLException("the server ended the replication stream", "08006");
    }

    @Override
    public void requireWhole() {
        filter.requireWhole();
    }

    /**
     * The server sends each message on its own. While it sends many, a short pause lets the network join them into
     * large packets, and spares the server a wake-up of ours for each.
     */
    private @Nullable ByteBuffer next() throws SQLException {
        if (++sincePause < MESSAGES_BETWEEN_PAUSES) {
            return stream.read();
        }
        ByteBuffer message = stream.readPending();
        if (message != null) {
            return message;
        }
        sincePause = 0;
        LockSupport.parkNanos(PAUSE.toNanos());
        return stream.read();
    }

    @Override
    public void acknowledge(long position) {
        LogSequenceNumber next = LogSequenceNumber.valueOf(position + 1);
        stream.setFlushedLSN(next);
        stream.setAppliedLSN(next);
    }
}
