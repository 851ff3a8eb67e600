package dev.tandem.campaign;

import dev.tandem.support.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A thread of the application. It repeats one step on one node, through deadlocks and restarts of the server. */
final class Client {
    interface Step {
        /** Returns how long after this step's start the next one is due. */
        Duration run(Statement statement) throws SQLException;
    }

    private static final Duration BETWEEN_LOGINS = Duration.ofMillis(100);

    private final Store node;
    private final Step step;
    private final CompletableFuture<Void> thread;
    private volatile boolean stopping;

    Client(Store node, Step step) {
        this.node = node;
        this.step = step;
        this.thread = CompletableFuture.runAsync(this::run, task -> {
            Thread own = new Thread(task, "client");
            own.setDaemon(true);
            own.start();
        });
    }

    private void run() {
        while (!stopping) {
            try (Connection connection = node.connect();
                    Statement statement = connection.createStatement()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                while (!stopping) {
                    once(statement);
                }
            } catch (SQLException e) {
                LockSupport.parkNanos(BETWEEN_LOGINS.toNanos());
            }
        }
    }

    private void once(Statement statement) throws SQLException {
        long began = System.nanoTime();
        try {
            long due = began + step.run(statement).toNanos();
            LockSupport.parkNanos(due - System.nanoTime());
        } catch (SQLException e) {
            // No fault explains a bad value, or a table or column that is not there.
            if (Objects.toString(e.getSQLState(), "").matches("(22|42).*")) {
                throw new AssertionError("the application's statement failed", e);
            }
            statement.execute("ROLLBACK");
        }
    }

    void requireAlive() {
        thread.getNow(null);
    }

    void stop() {
        stopping = true;
    }

    void join() {
        thread.orTimeout(2, TimeUnit.MINUTES).join();
    }
}
