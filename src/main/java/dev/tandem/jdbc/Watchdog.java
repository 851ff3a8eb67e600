package dev.tandem.jdbc;

import dev.tandem.config.NodeSettings;
import dev.tandem.spi.DatabaseException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts this process's connections to one node when they hang. No time limit can tell a hang from a long statement, so
 * it asks the server, on a new connection, what a silent one's session is doing. It outlives a job's run, because the
 * sessions that a run leaves behind hold the slot and the locks that the next one needs.
 */
public final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final int ANSWER_MILLIS = 10_000;
    /** One look may fall between the end of a statement and the arrival of its answer. */
    private static final int LOOKS = 2;

    private static final Map<NodeSettings, Watchdog> OF_NODES = new ConcurrentHashMap<>();
    private static final Executor IN_A_SECOND =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Executors.newCachedThreadPool(task -> {
                Thread thread = new Thread(task, "watchdog");
                thread.setDaemon(true);
                return thread;
            }));

    private final String node;
    private final Sessions sessions;
    private final Set<Watched> watched = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean onRounds = new AtomicBoolean();
    /** Closed at our end. The server may never have heard of it. */
    private final Set<String> abandoned = ConcurrentHashMap.newKeySet();

    private static final class Watched {
        final Supplier<Link> another;
        volatile @Nullable WatchedSocket socket;
        volatile @Nullable String session;
        volatile boolean hung;
        long workedAt;
        long suspectSince;
        int looks;

        Watched(Supplier<Link> another) {
            this.another = another;
        }

        long waitingSince() {
            WatchedSocket own = socket;
            return own == null ? WatchedSocket.NOT_WAITING : own.waitingSince();
        }

        boolean isClosed() {
            WatchedSocket own = socket;
            return own == null || own.isClosed();
        }

        void close() {
            WatchedSocket own = socket;
            try {
                if (own != null) {
                    own.close();
                }
            } catch (IOException e) {
                LOG.debug("A socket cannot be closed", e);
            }
        }
    }

    private Watchdog(String node, Sessions sessions) {
        this.node = node;
        this.sessions = sessions;
    }

    public static Watchdog of(NodeSettings node, Sessions sessions) {
        return OF_NODES.computeIfAbsent(node, key -> new Watchdog(node.name(), sessions));
    }

    /**
     * Opens a connection that is watched until it is closed.
     *
     * @param login has to use {@link WatchedSockets}, and to give up by itself
     * @param plainLogin gives the connection on which to ask about this one
     */
    public Link open(
            Links links,
            Supplier<Connection> login,
            Supplier<Connection> plainLogin,
            Function<SQLException, DatabaseException> errors) {
        Watched one = new Watched(() -> new Link(plainLogin.get(), errors));
        Link link;
        try {
            link = new Link(
                    WatchedSockets.handingTo(socket -> one.socket = socket, login),
                    error -> one.hung ? hung(node, error) : errors.apply(error));
        } catch (RuntimeException e) {
            one.close();
            throw e;
        }
        if (one.isClosed()) {
            // The URL names a socket factory of its own, or no TCP address.
            return links.admit(links.track(link));
        }
        watched.add(one);
        keepWatching();
        links.track(link);
        one.session = sessions.name(link);
        endAbandoned(link);
        return links.admit(link);
    }

    public static DatabaseException hung(String node, Exception cause) {
        return new DatabaseException(
                DatabaseException.Kind.UNAVAILABLE,
                "CONNECTION_HUNG",
                node,
                "a connection hung, and was closed; if that recurs, check the network and any firewall or proxy before the server",
                new SQLException("the connection hung", "08006", cause));
    }

    private void endAbandoned(Link link) {
        noteClosed();
        List<String> names = List.copyOf(abandoned);
        try {
            if (!names.isEmpty()) {
                sessions.end(link, names);
            }
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            LOG.debug("Old sessions cannot be ended: {}", e.getMessage());
        }
        names.forEach(abandoned::remove);
    }

    private synchronized void noteClosed() {
        for (Watched one : List.copyOf(watched)) {
            String session = one.session;
            if (one.isClosed() && watched.remove(one) && session != null) {
                abandoned.add(session);
            }
        }
    }

    private void keepWatching() {
        if (!watched.isEmpty() && onRounds.compareAndSet(false, true)) {
            IN_A_SECOND.execute(() -> {
                try {
                    round();
                } finally {
                    onRounds.set(false);
                    keepWatching();
                }
            });
        }
    }

    private void round() {
        noteClosed();
        long due = WatchedSocket.now() - PATIENCE.toNanos();
        List<Watched> silent = watched.stream()
                .filter(one -> Math.max(one.waitingSince(), one.workedAt) < due)
                .toList();
        if (silent.isEmpty()) {
            return;
        }
        try (Link asking = silent.get(0).another.get()) {
            asking.call(connection -> {
                connection.setNetworkTimeout(Runnable::run, ANSWER_MILLIS);
                return true;
            });
            for (Watched one : silent) {
                String session = one.session;
                judge(one, session != null && sessions.isWorking(asking, session), due);
            }
        } catch (DatabaseException e) {
            // A server that refuses us, for want of a free connection perhaps, may well be working.
            boolean answers = !e.sqlState().matches("|08(?!004).*");
            silent.forEach(one -> judge(one, answers, due));
        }
    }

    private static void judge(Watched one, boolean working, long due) {
        long since = one.waitingSince();
        if (working || since >= due) {
            one.workedAt = WatchedSocket.now();
            one.looks = 0;
            return;
        }
        one.looks = since == one.suspectSince ? one.looks + 1 : 1;
        one.suspectSince = since;
        if (one.looks >= LOOKS) {
            one.hung = true;
            one.close();
        }
    }
}
