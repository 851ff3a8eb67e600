package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.TandemException;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One run of Debezium's embedded engine. Its records are taken on the caller's thread, which the engine never interrupts. */
final class Engine implements AutoCloseable {
    /** Held, so that the level stays. Its failures reach us as exceptions. */
    private static final java.util.logging.Logger BINLOG_CLIENT =
            java.util.logging.Logger.getLogger("com.github.shyiko.mysql.binlog");

    private static final long LOOK_MILLIS = 50;
    private static final Duration LONGEST_STOP = Duration.ofSeconds(10);

    private final BlockingQueue<List<ChangeEvent<SourceRecord, SourceRecord>>> batches = new ArrayBlockingQueue<>(2);
    private final AtomicReference<@Nullable Map<String, ?>> confirmed = new AtomicReference<>();
    private final Function<Throwable, TandemException> explain;
    private final DebeziumEngine<?> engine;
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    Engine(Properties properties, ClassLoader loader, Function<Throwable, TandemException> explain) {
        this.explain = explain;
        BINLOG_CLIENT.setLevel(java.util.logging.Level.OFF);
        try {
            engine = DebeziumEngine.create(Connect.class)
                    .using(properties)
                    .using(loader)
                    .using((succeeded, message, error) -> failure = error)
                    .notifying(this::offer)
                    .build();
        } catch (RuntimeException e) {
            throw explain.apply(e);
        }
        thread = new Thread(engine, "debezium");
        thread.setContextClassLoader(loader);
        thread.setDaemon(true);
        thread.start();
    }

    private void offer(
            List<ChangeEvent<SourceRecord, SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        Map<String, ?> offset = batch.isEmpty() ? null : confirmed.getAndSet(null);
        if (offset != null) {
            DebeziumEngine.Offsets offsets = committer.buildOffsets();
            offset.forEach(offsets::set);
            committer.markProcessed(batch.get(0), offsets);
        }
        committer.markBatchFinished();
        for (boolean taken = false; !taken && !closed; ) {
            taken = batches.offer(batch, LOOK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Lets the server discard its log up to an offset. No other offset is ever committed. */
    void confirm(Map<String, ?> offset) {
        confirmed.set(offset);
    }

    /** The next records, or none after a short wait. Throws once the engine has ended. */
    List<SourceRecord> poll() {
        try {
            boolean running = thread.isAlive();
            List<ChangeEvent<SourceRecord, SourceRecord>> batch = batches.poll(LOOK_MILLIS, TimeUnit.MILLISECONDS);
            if (!closed && batch != null) {
                return batch.stream().map(ChangeEvent::value).toList();
            } else if (!closed && !running) {
                throw explain.apply(requireNonNullElse(failure, new IllegalStateException("the connector has ended")));
            } else if (!closed) {
                return List.of();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw TandemException.temporary("STOPPING", "the job is stopping");
    }

    /** Whether the server has answered that it no longer has the log that was asked for. */
    boolean hasLostItsPlace() {
        return ExceptionUtils.getThrowableList(failure).stream()
                .anyMatch(cause ->
                        String.valueOf(cause.getMessage()).matches("(?s)(?!.*same server_).*Error code: 1236\\b.*"));
    }

    @Override
    public void close() {
        closed = true;
        Thread closer = new Thread(this::stop, "debezium stop");
        closer.setDaemon(true);
        closer.start();
        try {
            closer.join(LONGEST_STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The engine refuses to stop while it starts or stops. */
    private void stop() {
        while (thread.isAlive()) {
            try {
                engine.close();
                return;
            } catch (IOException | RuntimeException e) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS));
            }
        }
    }
}
