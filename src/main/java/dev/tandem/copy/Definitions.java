package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TandemException;
import dev.tandem.scan.RangeRunner;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Loader;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a run's objects other than its tables. One that the target refuses costs no rows, so it is reported and the run goes on. */
final class Definitions {
    private final JobSettings job;
    private final Supplier<Loader> loaders;
    private final Map<DdlEvent, String> refused = Collections.synchronizedMap(new LinkedHashMap<>());

    Definitions(JobSettings job, Supplier<Loader> loaders) {
        this.job = job;
        this.loaders = loaders;
    }

    /** One may need another, so those that fail are tried again for as long as others succeed. */
    void inAnyOrder(List<DdlEvent> events, Loader loader) {
        List<DdlEvent> open = events;
        for (int before = Integer.MAX_VALUE; open.size() < before; ) {
            before = open.size();
            open = open.stream()
                    .filter(event -> !attempt(List.of(event), loader))
                    .toList();
        }
    }

    private boolean attempt(List<DdlEvent> events, Loader loader) {
        try {
            loader.define(events);
            events.forEach(refused::remove);
            return true;
        } catch (TandemException e) {
            if (e instanceof DatabaseException error && !error.isRejection()) {
                throw e;
            }
            events.forEach(event ->
                    refused.put(event, e instanceof DatabaseException error ? error.reason() : e.getMessage()));
            return false;
        }
    }

    /** Each table's indexes and checks are built beside those of the others. What links tables follows in turn. */
    void finish(List<DdlEvent> events, Loader loader) {
        Map<Boolean, List<DdlEvent>> local = events.stream()
                .collect(
                        Collectors.partitioningBy(event -> event.subject().top().kind() == ObjectKind.TABLE
                                && !event.subject().top().has(Attribute.PARTITION_BOUND)
                                && event.kind().compareTo(ObjectKind.UNIQUE_KEY) >= 0
                                && event.kind().compareTo(ObjectKind.INDEX) <= 0));
        List<DdlEvent> earlier = List.copyOf(refused.keySet());
        RangeRunner.run(
                requireNonNull(local.get(true)).stream()
                        .collect(Collectors.groupingBy(event -> event.subject().topName()))
                        .values(),
                job.copyWorkers(),
                RangeRunner.UNTIL_DONE,
                () -> worker(loaders.get()));
        List<DdlEvent> rest = Stream.concat(earlier.stream(), requireNonNull(local.get(false)).stream())
                .toList();
        inAnyOrder(rest, loader);
    }

    private RangeRunner.Worker<List<DdlEvent>> worker(Loader loader) {
        return new RangeRunner.Worker<>() {
            @Override
            public void run(List<DdlEvent> events) {
                if (!attempt(events, loader) && events.size() > 1) {
                    inAnyOrder(events, loader);
                }
            }

            @Override
            public void close() {
                loader.close();
            }
        };
    }

    List<String> errors() {
        return refused.entrySet().stream()
                .map(entry -> entry.getKey() + " failed on " + job.target() + ": " + entry.getValue())
                .toList();
    }
}
