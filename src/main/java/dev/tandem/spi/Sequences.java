package dev.tandem.spi;

import dev.tandem.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The counters behind generated keys. */
public interface Sequences {
    record Report(TableName sequence, boolean exhausted) {}

    /** For a node without counters that need tending. */
    Sequences NONE = new Sequences() {
        @Override
        public Map<TableName, Long> values() {
            return new HashMap<>();
        }

        @Override
        public void advance(Map<TableName, Long> values) {}

        @Override
        public void assign(TableName sequence, boolean upperHalf, long base, boolean overrule) {}

        @Override
        public List<Report> keepInRange() {
            return List.of();
        }

        @Override
        public void keepAhead(List<TableName> tables, Stride stride) {}
    };

    /** The last value of each sequence that has given one. */
    Map<TableName, Long> values();

    /** Moves counters on to these values, but never back. */
    void advance(Map<TableName, Long> values);

    /**
     * Confines a counter to one half of the values beyond {@code base}.
     *
     * @param overrule whether to replace a half that the sequence was given before
     */
    void assign(TableName sequence, boolean upperHalf, long base, boolean overrule);

    /** Moves back the counters that have left their half, and names them. */
    List<Report> keepInRange();

    /** Beside another engine: has the counters of these tables give numbers of one stride, beyond every key that the tables hold. */
    void keepAhead(List<TableName> tables, Stride stride);
}
