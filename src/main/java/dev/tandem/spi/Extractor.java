package dev.tandem.spi;

import dev.tandem.model.KeyRange;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Optional;

/** Reads a site's data as of one moment. */
public interface Extractor extends AutoCloseable {
    /**
     * What is read of a table or a view.
     *
     * @param key a column that tells rows apart, alone or as the first of several
     * @param where a condition in the site's dialect, or the empty string
     */
    record Query(Located table, List<SchemaObject> columns, Optional<SchemaObject> key, String where) {}

    /**
     * Ranges that cover a query's rows.
     *
     * @param lasting whether they still hold the same rows at a later moment
     */
    record Split(List<KeyRange> ranges, boolean lasting) {
        public static final Split WHOLE = new Split(List.of(KeyRange.WHOLE), true);
    }

    /** For one thread. */
    interface Reader extends AutoCloseable {
        /** {@code raw} asks for the engine's own format, in which one more line ends the rows. */
        Snapshot.Lines read(Query query, KeyRange range, boolean raw);

        long count(Query query);

        @Override
        void close();
    }

    /** About how much of a table one range holds. */
    long PART_BYTES = 16 << 20;

    /** From the server's statistics; 0 if it has none. */
    long expectedRows(TableName table);

    Split split(Query query);

    /** How many readers there can be. */
    int readers();

    Reader reader();

    @Override
    void close();
}
