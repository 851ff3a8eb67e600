package dev.tandem.spi;

import dev.tandem.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The counters behind generated keys. What an engine has no use for does nothing there. */
public interface Sequences {
    record Report(TableName sequence, boolean exhausted) {}

    Sequences NONE = new Sequences() {};

    /** The last value of each sequence that has given one. */
    default Map<TableName, Long> values() {
        return new HashMap<>();
    }

    /** Moves counters on to these values, but never back. */
    default void advance(Map<TableName, Long> values) {}

    /** As {@link #values}, by the table whose keys the counter gives. */
    default Map<TableName, Long> ofTables(List<TableName> tables) {
        return Map.of();
    }

    /** As {@link #advance}, by table. */
    default void advanceTables(Map<TableName, Long> values) {}

    /**
     * Confines a counter to one half of the values beyond {@code base}. Returns whether another job had done so.
     *
     * @param overrule whether to replace a half that the sequence was given before
     */
    default boolean assign(TableName sequence, boolean upperHalf, long base, boolean overrule) {
        return false;
    }

    /** Confines all counters in an upper half to one of so many equal parts of it. */
    default void takeLane(int number, int lanes) {}

    /** Moves back the counters that have left their range, and names them. */
    default List<Report> keepInRange() {
        return List.of();
    }

    /** Beside another engine: has the counters of these tables give numbers of one stride, beyond every key that the tables hold. */
    default void keepAhead(List<TableName> tables, Stride stride) {}
}
