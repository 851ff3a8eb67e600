package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.ChangeSource;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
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
    private final UnaryOperator<Listener> presentation;
    private final EchoFilter filter;

    private final long after;

    /** Held on purpose: the driver closes a connection that is no longer referenced, though its stream is. */
    private Link link;

    private volatile @Nullable PGReplicationStream current;
    private volatile long acknowledged;
    private long sincePause;
    private long nextFilterTry = ECHOES_WORTH_FILTERING;

    PgOutputSource(
            Connections connections,
            String slot,
            long after,
            PgOutputDecoder decoder,
            UnaryOperator<Listener> presentation,
            EchoFilter filter,
            boolean hasBacklog) {
        this.presentation = presentation;
        this.connections = connections;
        this.slot = slot;
        this.after = after;
        this.decoder = decoder;
        this.filter = filter;
        this.link = connections.openForReplication();
        this.current = hasBacklog ? null : start(link, slot, after, false);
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
    public void deliverTo(Listener receiver) {
        Listener listener = presentation.apply(receiver);
        if (current == null) {
            long caughtUp = new CatchUp(connections, slot, after, () -> acknowledged)
                    .run(message -> decoder.decode(message, listener));
            current = start(link, slot, caughtUp, false);
        }
        while (true) {
            long position = link.call(connection -> readUntilFiltering(requireNonNull(current), listener));
            int sender = link.call(
                    connection -> connection.unwrap(PGConnection.class).getBackendPID());
            link.abort();
            link = connections.openForReplication();
            // The slot is only free once its old sender has ended.
            link.execute("SELECT pg_terminate_backend(active_pid, " + SLOT_RELEASE_MILLIS
                    + ") FROM pg_replication_slots WHERE active_pid = " + sender);
            current = start(link, slot, position, true);
        }
    }

    /** Returns the position behind which the stream is to go on without the job's own rows. */
    private long readUntilFiltering(PGReplicationStream stream, Listener listener) throws SQLException {
        for (ByteBuffer message = stream.read(); message != null; message = next(stream)) {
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

    /** The server ends a stream that it has not heard from for {@code wal_sender_timeout}. */
    @Override
    public void keepAlive() {
        PGReplicationStream stream = current;
        if (stream != null) {
            link.call(connection -> {
                stream.forceUpdateStatus();
                return true;
            });
        }
    }

    @Override
    public void requireWhole() {
        filter.requireWhole();
    }

    /**
     * The server sends each message on its own. While it sends many, a short pause lets the network join them into
     * large packets, and spares the server a wake-up of ours for each.
     */
    private @Nullable ByteBuffer next(PGReplicationStream stream) throws SQLException {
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
        acknowledged = position;
        PGReplicationStream stream = current;
        if (stream != null) {
            stream.setFlushedLSN(LogSequenceNumber.valueOf(position + 1));
            stream.setAppliedLSN(LogSequenceNumber.valueOf(position + 1));
        }
    }
}
