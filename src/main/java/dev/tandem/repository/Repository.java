package dev.tandem.repository;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.NodeSettings;
import dev.tandem.config.RepositorySettings;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** The database that keeps history. While it is out of reach, what is meant for it waits in memory, and rows keep flowing. */
public final class Repository implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Repository.class);
    private static final String SCHEMA = "tandem_repository";
    private static final int MOST_WAITING = 10_000;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);
    /** A caller waits this long for its write, so that a crash loses none while the repository is well. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final RepositorySettings settings;
    private final Path file;
    private final BlockingQueue<Consumer<JdbcTemplate>> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final ExecutorService writer = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "repository");
        thread.setDaemon(true);
        return thread;
    });
    private final AtomicLong clock = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private @Nullable SingleConnectionDataSource connection;
    private volatile boolean well;
    private boolean down;
    private boolean migrated;

    /** Does not connect yet. */
    public Repository(RepositorySettings settings, Path dataDir) {
        this.settings = settings;
        this.file = dataDir.resolve("repository.db");
    }

    public History history(String job) {
        return new History(this, job, settings.retention());
    }

    public JobStore jobs() {
        return new JobStore(this);
    }

    /** Whether other daemons can use it too. */
    public boolean isShared() {
        return settings.server() != null;
    }

    /** Whether it is a file that has not been made yet. */
    boolean isAbsent() {
        return settings.server() == null && !Files.exists(file);
    }

    /** Orders what is written, also across restarts. */
    long nextNumber() {
        return clock.updateAndGet(last -> Math.max(last + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));
    }

    /** Never throws. The work must do no harm if it runs twice. */
    void write(Consumer<JdbcTemplate> work) {
        queue(work, well);
    }

    /** Like {@link #write}, and never waits. */
    void later(Consumer<JdbcTemplate> work) {
        queue(work, false);
    }

    private void queue(Consumer<JdbcTemplate> work, boolean wait) {
        if (!waiting.offer(work)) {
            dropped.incrementAndGet();
        } else if (!writer.isShutdown()) {

            CompletableFuture<Boolean> flushed = CompletableFuture.supplyAsync(() -> !down && flush(), writer);
            if (wait
                    && !flushed.completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                            .join()) {
                well = false;
            }
        }
    }

    private boolean flush() {
        try {
            for (Consumer<JdbcTemplate> next = waiting.peek(); next != null; next = waiting.peek()) {
                run(next);
                waiting.remove();
            }
            if (down || dropped.get() > 0) {
                LOG.warn(
                        "The repository takes writes again; {} did not fit in memory and are missing from the history",
                        dropped.getAndSet(0));
            }
            down = false;
            well = true;
        } catch (RuntimeException e) {
            if (!down) {
                LOG.warn("{}", unavailable(e).getMessage());
            }
            down = true;
            well = false;
            disconnect();
            CompletableFuture.delayedExecutor(RETRY_AFTER.toMillis(), TimeUnit.MILLISECONDS, writer)
                    .execute(this::flush);
        }
        return well;
    }

    private void run(Consumer<JdbcTemplate> work) {
        if (connection == null) {
            migrate();
            connection = pointed(new SingleConnectionDataSource());
            connection.setSuppressClose(true);
        }
        JdbcTemplate jdbc = new JdbcTemplate(connection);
        new TransactionTemplate(new DataSourceTransactionManager(connection))
                .executeWithoutResult(status -> work.accept(jdbc));
    }

    private void disconnect() {
        if (connection != null) {
            connection.destroy();
            connection = null;
        }
        synchronized (this) {
            migrated = false;
        }
    }

    private synchronized void migrate() {
        if (migrated) {
            return;
        }
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Flyway flyway = Flyway.configure(Repository.class.getClassLoader())
                .dataSource(pointed(new DriverManagerDataSource()))
                .locations("classpath:db/repository")
                .schemas(settings.server() == null ? "main" : SCHEMA)
                .ignoreMigrationPatterns(new String[0])
                .load();
        try {
            flyway.migrate();
        } catch (FlywayException e) {
            if (!(e.getCause() instanceof SQLException)
                    && Stream.of(flyway.info().all())
                            .anyMatch(step -> step.getState() == MigrationState.FUTURE_SUCCESS)) {
                throw TandemException.refused(
                        "NEWER_STATE",
                        "a newer Tandem has upgraded the repository; run that one. Rows keep flowing meanwhile");
            }
            throw e;
        }
        migrated = true;
    }

    private <T extends DriverManagerDataSource> T pointed(T source) {
        NodeSettings server = settings.server();
        Properties properties = new Properties();
        properties.putAll(
                server == null
                        ? Map.of("journal_mode", "WAL", "synchronous", "NORMAL", "busy_timeout", "5000")
                        : Map.of(
                                "currentSchema",
                                SCHEMA,
                                "connectTimeout",
                                "10",
                                "socketTimeout",
                                "60",
                                "ApplicationName",
                                "tandem repository"));
        source.setConnectionProperties(properties);
        // The drivers are inside the jar, where the JDK's own search for them does not look from every thread.
        source.setDriverClassName(server == null ? "org.sqlite.JDBC" : "org.postgresql.Driver");
        source.setUrl(server == null ? "jdbc:sqlite:" + file.toUri() : server.url());
        source.setUsername(server == null ? null : server.user());
        source.setPassword(server == null ? null : server.password());
        return source;
    }

    /** Sees all that was written before the call, unless the repository was down then. */
    <T> T read(Function<JdbcTemplate, T> query) {
        CompletableFuture.runAsync(() -> {}, writer)
                .completeOnTimeout(null, PATIENCE.multipliedBy(10).toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return now(query);
    }

    /** Runs on the caller's thread, and throws if the repository is down. */
    <T> T now(Function<JdbcTemplate, T> query) {
        try {
            migrate();
            return query.apply(new JdbcTemplate(pointed(new DriverManagerDataSource())));
        } catch (DataAccessException | FlywayException | UncheckedIOException e) {
            throw unavailable(e);
        }
    }

    private TandemException unavailable(RuntimeException failure) {
        if (failure instanceof TandemException known) {
            return known;
        }
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof SQLException)) {
            cause = cause.getCause();
        }
        // A driver's message can quote the URL, with a password in it.
        String problem = String.valueOf(cause.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("jdbc:\\S+", "its URL");
        return TandemException.temporary(
                "REPOSITORY",
                "cannot use the repository (" + problem + "); check "
                        + (settings.server() == null ? file : "its server and repository.url")
                        + ". Rows keep flowing meanwhile");
    }

    @Override
    public void close() {
        CompletableFuture.runAsync(this::disconnect, writer)
                .completeOnTimeout(null, PATIENCE.multipliedBy(10).toMillis(), TimeUnit.MILLISECONDS)
                .join();
        writer.shutdown();
    }
}
