package dev.tandem.compare;

import dev.tandem.model.DataReport;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a sync has found, and what it has done or would do.
 *
 * @param keptIn where the overwritten rows are; empty if nothing was written
 * @param after a second comparison; null if nothing was written
 */
public record SyncReport(
        String from,
        String to,
        boolean executed,
        List<Table> tables,
        String keptIn,
        DataReport before,
        @Nullable DataReport after) {
    /** The changes that a table on the losing side needs. {@code problems} tell which of them could not be made or written down. */
    public record Table(String name, long inserts, long updates, long deletes, List<String> problems) {
        public String summary() {
            return String.format(Locale.ROOT, "%,d to insert, %,d to update, %,d to delete", inserts, updates, deletes);
        }
    }

    /** How the two sides stand at the end. */
    public DataReport outcome() {
        return after != null ? after : before;
    }
}
