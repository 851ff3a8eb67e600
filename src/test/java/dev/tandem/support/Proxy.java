package dev.tandem.support;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes TCP connections on to another port on loopback, and can cut them or let them hang. */
public final class Proxy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Proxy.class);
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener;
    private final int serverPort;
    private final Set<Passage> passages = ConcurrentHashMap.newKeySet();
    private final AtomicLong opened = new AtomicLong();
    private volatile boolean dark;

    public Proxy(int serverPort) {
        this.serverPort = serverPort;
        try {
            listener = new ServerSocket(0, 100, LOOPBACK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many connections have reached the server so far. */
    public long opened() {
        return opened.get();
    }

    /** Closes every connection, at both ends. */
    public void cut() {
        passages.forEach(Passage::close);
    }

    /** As a firewall that has forgotten them: the open connections lose all that is sent, and neither end learns of the other's close. */
    public void hang() {
        passages.forEach(Passage::hang);
    }

    /** The connection that the server sees coming from this port, unless it hangs. */
    public Optional<Passage> from(int clientPort) {
        return passages.stream()
                .filter(passage -> !passage.hung && passage.server.getLocalPort() == clientPort)
                .findFirst();
    }

    /** While it is dark, new connections hang too. */
    public void dark(boolean on) {
        dark = on;
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                new Passage(listener.accept()).open();
            } catch (IOException e) {
                LOG.debug("The proxy takes no connection", e);
            }
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void shut(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        shut(listener);
        cut();
    }

    /** One connection. */
    public final class Passage {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
        private volatile boolean hung = dark;

        Passage(Socket client) {
            this.client = client;
        }

        public void hang() {
            hung = true;
        }

        /** Passes nothing on during the work, and loses nothing. */
        public void stallDuring(Runnable work) {
            gate = new CompletableFuture<>();
            try {
                work.run();
            } finally {
                gate.complete(null);
            }
        }

        void open() throws IOException {
            passages.add(this);
            try {
                server.connect(new InetSocketAddress(LOOPBACK, serverPort));
            } catch (IOException e) {
                close();
                throw e;
            }
            opened.incrementAndGet();
            inBackground(() -> pump(client, server));
            inBackground(() -> pump(server, client));
        }

        private void pump(Socket from, Socket to) {
            byte[] buffer = new byte[64 << 10];
            try {
                to.setTcpNoDelay(true);
                for (int count = from.getInputStream().read(buffer);
                        count >= 0 && !hung;
                        count = from.getInputStream().read(buffer)) {
                    gate.join();
                    to.getOutputStream().write(buffer, 0, count);
                }
            } catch (IOException e) {
                LOG.debug("A connection through the proxy has ended", e);
            }
            if (!hung) {
                close();
            }
        }

        void close() {
            passages.remove(this);
            shut(client);
            shut(server);
        }
    }
}
