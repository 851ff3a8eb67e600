package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.ChangeSource;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** Streams a slot through the server's own pgoutput plug-in. */
final class PgOutputSource implements ChangeSource {
    /** Held on purpose: the driver closes a connection that is no longer referenced, though its stream is. */
    private final Link link;

    private final PGReplicationStream stream;
    private final PgOutputDecoder decoder;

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
            for (ByteBuffer message = stream.read(); message != null; message = stream.read()) {
                decoder.decode(message, listener);
            }
            throw new SQLException("the server ended the replication stream", "08006");
        });
    }

    @Override
    public void acknowledge(long position) {
        LogSequenceNumber next = LogSequenceNumber.valueOf(position + 1);
        stream.setFlushedLSN(next);
        stream.setAppliedLSN(next);
    }
}
