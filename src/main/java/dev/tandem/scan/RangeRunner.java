package dev.tandem.scan;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Works through ranges on several threads, each with a worker of its own, until they are done or time is up. */
public final class RangeRunner {
    public interface Worker<T> extends AutoCloseable {
        void run(T range);

        @Override
        void close();
    }

    public static final Duration UNTIL_DONE = Duration.ofDays(36_500);

    private RangeRunner() {}

    /** Every worker runs at least one range, and finishes the one that it has begun. */
    public static <T> void run(Collection<T> ranges, int threads, Duration timeBox, Supplier<Worker<T>> workers) {
        Queue<T> queue = new ConcurrentLinkedQueue<>(ranges);
        Instant end = Instant.now().plus(timeBox);
        Runnable work = () -> {
            try (Worker<T> worker = workers.get()) {
                for (T range = queue.poll();
                        range != null;
                        range = Instant.now().isBefore(end) ? queue.poll() : null) {
                    worker.run(range);
                }
            } finally {
                queue.clear();
            }
        };
        String name = Thread.currentThread().getName() + " copy";
        resultOf(CompletableFuture.allOf(IntStream.range(0, Math.min(threads, ranges.size()))
                        .mapToObj(i -> CompletableFuture.runAsync(work, task -> new Thread(task, name).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> true));
    }

    /** Waits for work on another thread, and throws what that threw. */
    public static <T> T resultOf(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
