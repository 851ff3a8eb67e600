package dev.tandem.connector.postgres;

import dev.tandem.model.KeyRange;
import java.util.List;
import java.util.function.Function;

/** Finds the values that cut a table into ranges of about equal size. */
final class KeySample {
    private static final int PAGES_PER_RANGE = 20;

    private KeySample() {}

    /** {@code from} names the table in SQL, and {@code bytes} is its size. */
    static List<KeyRange> ranges(
            Function<String, List<String>> query, String from, long bytes, String column, long count) {
        List<String> bounds = query.apply(
                """
                SELECT format('%%s', unnest(percentile_disc(ARRAY(SELECT generate_series(1, %1$d - 1) / %1$d::float8)) WITHIN GROUP (ORDER BY %2$s)))
                FROM %3$s TABLESAMPLE SYSTEM (least(100, 100.0 * %4$d * 8192 / %5$d))""".formatted(count, Quote.name(column), from, count * PAGES_PER_RANGE, Math.max(1, bytes)));
        return KeyRange.between(column, bounds.stream().distinct().toList());
    }
}
