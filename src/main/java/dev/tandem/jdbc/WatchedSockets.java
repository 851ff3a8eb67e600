package dev.tandem.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.SocketFactory;

/** The socket factory that a driver is given by name, so that the {@link Watchdog} gets hold of a connection's socket. */
public final class WatchedSockets extends SocketFactory {
    /** Inherited, because PostgreSQL's driver logs in on a thread of its own. */
    private static final InheritableThreadLocal<Consumer<WatchedSocket>> TAKER = new InheritableThreadLocal<>();

    static <T> T handingTo(Consumer<WatchedSocket> taker, Supplier<T> login) {
        TAKER.set(taker);
        try {
            return login.get();
        } finally {
            TAKER.remove();
        }
    }

    @Override
    public Socket createSocket() {
        Consumer<WatchedSocket> taker = TAKER.get();
        if (taker == null) {
            return new Socket();
        }
        WatchedSocket socket = new WatchedSocket();
        taker.accept(socket);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return getDefault().createSocket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return getDefault().createSocket(host, port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return getDefault().createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return getDefault().createSocket(host, port, local, localPort);
    }
}
