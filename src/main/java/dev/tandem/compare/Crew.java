package dev.tandem.compare;

import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.scan.RangeRunner;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A comparison's threads, and what they are doing. */
final class Crew {
    private final int size;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final LongAdder rows = new LongAdder();
    private volatile String activity = "connecting";
    private volatile long expectedRows;
    private volatile int busy = 1;

    Crew(int size) {
        this.size = size;
    }

    /** Beyond the time, no further item is begun. */
    <T> void run(String what, Collection<T> items, Duration time, Consumer<T> work) {
        activity = what;
        busy = Math.max(1, Math.min(size, items.size()));
        RangeRunner.run(items, size, time, () -> new RangeRunner.Worker<T>() {
            @Override
            public void run(T item) {
                requireRunning();
                work.accept(item);
            }

            @Override
            public void close() {
                // Connections are borrowed for one query at a time.
            }
        });
    }

    /** A stop does not wait for the work, which ends by itself. */
    <T> T waitFor(String what, Supplier<T> work) {
        activity = "waiting for " + what;
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, task -> {
            Thread thread = new Thread(task, "compare wait");
            thread.setDaemon(true);
            thread.start();
        });
        CompletableFuture.anyOf(result, stopped).handle((any, failure) -> true).join();

        requireRunning();
        return RangeRunner.resultOf(result);
    }

    /** A watch that only opens after a stop is closed again. */
    Optional<Replicator.Watch> watch(Replicator job, Consumer<Transaction> writes, Duration patience) {
        return waitFor("job " + job.job(), () -> {
            Optional<Replicator.Watch> opened = job.watch(writes, patience);
            if (stopped.isDone()) {
                opened.ifPresent(Replicator.Watch::close);
            }
            return opened;
        });
    }

    void requireRunning() {
        if (stopped.isDone()) {
            throw TandemException.refused("STOPPED", "the comparison has been stopped");
        }
    }

    void stop() {
        stopped.complete(true);
    }

    /** All sorts together take a fifth of the heap. */
    long sortMemory() {
        return Math.min(64 << 20, Math.max(1 << 20, Runtime.getRuntime().maxMemory() / 10 / busy));
    }

    void begin(String what, long rowsInAll) {
        activity = what;
        expectedRows = rowsInAll;
        rows.reset();
    }

    LongAdder rows() {
        return rows;
    }

    Comparison.Progress progress() {
        return new Comparison.Progress(activity, rows.sum(), Math.max(rows.sum(), expectedRows));
    }
}
