package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.ChangeSource;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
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

    /** Held on purpose: the driver closes a connection that is no longer referenced, though its stream is. */
    private final Link link;

    private final PGReplicationStream stream;
    private final PgOutputDecoder decoder;
    private long sincePause;

    PgOutputSource(Link link, String slot, long after, PgOutputDecoder decoder) {
        this.link = link;
        this.decoder = decoder;
        this.stream = link.call(connection -> connection
                .unwrap(PGConnection.class)
                .getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName(slot)
                .withStartPosition(LogSequenceNumber.valueOf(after + 1))
                .withSlotOption("proto_version", 1)
                .withSlotOption("publication_names", slot)
                .withSlotOption("messages", true)
                .withStatusInterval(1, TimeUnit.SECONDS)
                // Otherwise the driver confirms keep-alive positions, past what we may need to read again.
                .withAutomaticFlush(false)
                .start());
    }

    @Override
    public void deliverTo(Listener listener) {
        link.call(connection -> {
            for (ByteBuffer message = stream.read(); message != null; message = next()) {
                decoder.decode(message, listener);
            }
            throw new SQLException("the server ended the replication stream", "08006");
        });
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
