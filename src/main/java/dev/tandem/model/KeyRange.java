package dev.tandem.model;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows whose value in one column lies above one bound and up to another. With no column, the whole table. */
public record KeyRange(
        @Nullable String column,
        @Nullable String above,
        @Nullable String upTo) {
    public static final KeyRange WHOLE = new KeyRange(null, null, null);

    public static List<KeyRange> between(String column, List<String> bounds) {
        if (bounds.isEmpty()) {
            return List.of(WHOLE);
        }
        return IntStream.rangeClosed(0, bounds.size())
                .mapToObj(i -> new KeyRange(
                        column, i == 0 ? null : bounds.get(i - 1), i == bounds.size() ? null : bounds.get(i)))
                .toList();
    }
}
