package dev.tandem.model;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** How many rows have had each outcome. */
public record RowCounts(
        long equal,
        long different,
        long onlyInSource,
        long onlyInTarget,
        long tolerated,
        long inFlight,
        long unchecked) {
    public static final RowCounts NONE = of(outcome -> 0);

    public static RowCounts of(ToLongFunction<RowOutcome> count) {
        return new RowCounts(
                count.applyAsLong(RowOutcome.EQUAL),
                count.applyAsLong(RowOutcome.DIFFERENT),
                count.applyAsLong(RowOutcome.ONLY_IN_SOURCE),
                count.applyAsLong(RowOutcome.ONLY_IN_TARGET),
                count.applyAsLong(RowOutcome.TOLERATED),
                count.applyAsLong(RowOutcome.IN_FLIGHT),
                count.applyAsLong(RowOutcome.UNCHECKED));
    }

    public long get(RowOutcome outcome) {
        return switch (outcome) {
            case EQUAL -> equal;
            case DIFFERENT -> different;
            case ONLY_IN_SOURCE -> onlyInSource;
            case ONLY_IN_TARGET -> onlyInTarget;
            case TOLERATED -> tolerated;
            case IN_FLIGHT -> inFlight;
            case UNCHECKED -> unchecked;
        };
    }

    public RowCounts plus(RowCounts other) {
        return of(outcome -> get(outcome) + other.get(outcome));
    }

    public long differences() {
        return different + onlyInSource + onlyInTarget;
    }

    /** Such as "1,204 equal, 3 different". Of the outcomes that no row has had, only the first is named. */
    public String summary() {
        return Stream.of(RowOutcome.values())
                .filter(outcome -> outcome == RowOutcome.EQUAL || get(outcome) > 0)
                .map(outcome -> String.format(
                        Locale.ROOT, "%,d %s", get(outcome), outcome.label().replace('-', ' ')))
                .collect(joining(", "));
    }
}
