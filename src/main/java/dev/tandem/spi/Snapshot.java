package dev.tandem.spi;

import dev.tandem.model.KeyRange;
import dev.tandem.model.Located;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** A node's data at one moment. */
public interface Snapshot extends AutoCloseable {
    /** Rows as tab-separated lines with backslash escapes, which is what the engines' bulk loaders read. */
    interface Lines {
        /** The next line with its line feed, or null at the end. */
        byte @Nullable [] next();
    }

    /** Thrown when DDL that committed after the snapshot has made a table unreadable in it. */
    String OUTDATED = "SNAPSHOT_OUTDATED";

    boolean sees(int transactionId);

    /** Whether a transaction that it does not see may have reached the log long ago. */
    boolean missesOldCommits();

    /** The job's bookkeeping on this node, as of the snapshot. */
    JdbcTemplate state();

    /** Another reader of the same moment, for another thread. */
    Snapshot share();

    /** The table and its parts, where the job's catalog of the node may spell them with names that have changed since. */
    Optional<List<SchemaObject>> describe(String tableId);

    TableShape shape(Located table);

    /** Ranges of about equal size that cover the table. */
    List<KeyRange> split(TableShape table, boolean textSortsAlike);

    Lines read(TableShape table, KeyRange range);

    /** The rows with these keys, and perhaps others. */
    default Lines find(TableShape table, List<Row> keys) {
        return read(table, KeyRange.WHOLE);
    }

    @Override
    void close();
}
