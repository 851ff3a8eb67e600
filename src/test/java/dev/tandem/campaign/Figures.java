package dev.tandem.campaign;

import static java.util.stream.Collectors.joining;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How much a run has done. */
final class Figures {
    enum Count {
        DAEMON_KILLS,
        DATABASE_KILLS,
        CUTS,
        STALLS,
        HANGS,
        CHANGES,
        DDL_STATEMENTS,
        CONFLICTS,
        COMMITS_IN_DOUBT,
        SECONDS
    }

    private final Map<Count, Long> counts = new EnumMap<>(Count.class);

    void add(Count count, long amount) {
        counts.merge(count, amount, Long::sum);
    }

    void add(Figures other) {
        other.counts.forEach(this::add);
    }

    long of(Count count) {
        return counts.getOrDefault(count, 0L);
    }

    @Override
    public String toString() {
        return Stream.of(Count.values())
                .map(count -> String.format(
                        Locale.ROOT,
                        "%,d %s",
                        of(count),
                        count.name().toLowerCase(Locale.ROOT).replace('_', ' ')))
                .collect(joining(", "));
    }
}
