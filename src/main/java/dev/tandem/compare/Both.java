package dev.tandem.compare;

import dev.tandem.scan.RangeRunner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One thing for the source and one for the target. */
record Both<T>(T source, T target) {
    private static final ExecutorService SECOND_HAND = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "compare target");
        thread.setDaemon(true);
        return thread;
    });

    T get(boolean ofSource) {
        return ofSource ? source : target;
    }

    <R> Both<R> map(Function<T, R> change) {
        return new Both<>(change.apply(source), change.apply(target));
    }

    boolean all(Predicate<T> test) {
        return test.test(source) && test.test(target);
    }

    Stream<T> stream() {
        return Stream.of(source, target);
    }

    static <R> Both<R> of(Function<Boolean, R> ofSide) {
        return new Both<>(ofSide.apply(true), ofSide.apply(false));
    }

    /** Does the work for both sides at the same time. Neither is still at it when this returns or throws. */
    static <R> Both<R> atOnce(Function<Boolean, R> work) {
        CompletableFuture<R> target = CompletableFuture.supplyAsync(() -> work.apply(false), SECOND_HAND);
        R source;
        try {
            source = work.apply(true);
        } finally {
            target.handle((result, failure) -> true).join();
        }
        return new Both<>(source, RangeRunner.resultOf(target));
    }
}
