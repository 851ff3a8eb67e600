package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.tandem.jdbc.Watchdog;
import dev.tandem.spi.ChangeSource;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;

/** Streams the binary log as a replica would. The library logs in and carries the events; they are decoded here, straight into rows. */
final class BinlogSource implements ChangeSource {
    private static final int CANNOT_READ_LOG = 1236;
    private static final int BUFFER_BYTES = 1 << 20;
    private static final int HEARTBEAT_MILLIS = 5_000;
    /** A server with nothing to send sends heartbeats, so this much silence is a hang. */
    private static final int SILENCE_MILLIS = 30_000;
    /** Held, so that the level stays. Its failures reach us as exceptions. */
    private static final java.util.logging.Logger LIBRARY_LOG =
            java.util.logging.Logger.getLogger("com.github.shyiko.mysql.binlog");

    private final MySqlNode node;
    private final GtidHistory history;
    private final Function<Listener, BinlogDecoder> decoders;
    private final AtomicReference<Exception> failure = new AtomicReference<>();

    BinlogSource(MySqlNode node, GtidHistory history, Function<Listener, BinlogDecoder> decoders) {
        this.node = node;
        this.history = history;
        this.decoders = decoders;
        LIBRARY_LOG.setLevel(java.util.logging.Level.OFF);
    }

    @Override
    public void deliverTo(Listener listener) {
        try (Socket socket = new Socket()) {
            socket.setKeepAlive(true);
            socket.setSoTimeout(SILENCE_MILLIS);
            socket.setReceiveBufferSize(BUFFER_BYTES);
            node.connections().onCut(() -> close(socket));
            BinaryLogClient client = client(socket);
            client.setEventDeserializer(new Tap(decoders.apply(listener)));
            client.connect();
        } catch (IOException e) {
            failure.compareAndSet(null, e);
        }
        Exception cause = requireNonNullElse(failure.get(), new EOFException("the server hung up"));
        if (cause instanceof RuntimeException ours) {
            throw ours;
        } else if (cause instanceof SocketTimeoutException) {
            throw Watchdog.hung(node.name(), cause);
        } else if (cause instanceof ServerException refusal
                && refusal.getErrorCode() == CANNOT_READ_LOG
                && !String.valueOf(cause.getMessage()).contains("same server_")) {
            throw MySqlCapture.gap(
                    node,
                    "the binary log no longer has all that follows the job's checkpoint, most likely because it was purged"
                            + " (the server says: " + cause.getMessage() + ")");
        }
        throw Errors.ofStatement(
                node.name(), new SQLException("cannot read the binary log: " + cause.getMessage(), "08006", cause));
    }

    private void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            failure.compareAndSet(null, e);
        }
    }

    private BinaryLogClient client(Socket socket) {
        Configuration settings = node.connections().configuration();
        HostAddress address = settings.addresses().get(0);
        BinaryLogClient client = new BinaryLogClient(
                address.host,
                address.port,
                requireNonNullElse(settings.user(), ""),
                requireNonNullElse(settings.password(), ""));
        // Two readers with one id would throw each other out.
        client.setServerId((1L << 31) + new SecureRandom().nextInt(Integer.MAX_VALUE));
        client.setGtidSet(history.startSet());
        client.setKeepAlive(false);
        client.setHeartbeatInterval(HEARTBEAT_MILLIS);
        client.setConnectTimeout(Connections.LOGIN_MILLIS);
        client.setSocketFactory(() -> socket);
        new BinlogTls(settings).secure(client);
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient failed, Exception cause) {
                failure.compareAndSet(null, cause);
            }
        });
        return client;
    }

    /** Takes each event's bytes before the library looks at them. */
    private final class Tap extends EventDeserializer {
        private final BinlogDecoder decoder;
        private final Event nothing;

        Tap(BinlogDecoder decoder) {
            EventHeaderV4 header = new EventHeaderV4();
            header.setEventType(EventType.UNKNOWN);
            this.decoder = decoder;
            this.nothing = new Event(header, null);
        }

        @Override
        public Event nextEvent(com.github.shyiko.mysql.binlog.io.ByteArrayInputStream in) throws IOException {
            try {
                decoder.read(in);
                return nothing;
            } catch (IOException | RuntimeException e) {
                // After any other exception the library would go on with the next event.
                failure.compareAndSet(null, e);
                throw new EOFException();
            }
        }
    }

    @Override
    public String token(long floor, long applied) {
        return history.token(floor, applied);
    }

    /** The server keeps its log by age, whoever reads it. */
    @Override
    public void acknowledge(long position) {
        history.forgetUpTo(position);
    }
}
