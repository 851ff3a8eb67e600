package dev.tandem.replicate.conflict;

import dev.tandem.model.Change;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.Log;
import java.util.function.BiConsumer;

/** One node of a job, as the conflict protocol sees it: its own writes, and what it had seen of the other's. */
public record Peer(String name, Log log, AppliedHistory history) {
    /** The later commit wins, and the node's name breaks a tie. */
    boolean beats(long commitTime, Peer rival, long rivalTime) {
        return commitTime != rivalTime ? commitTime > rivalTime : name.compareTo(rival.name) > 0;
    }

    /** The changes to one table's rows in a stretch of the log. */
    void forEachWrite(TableName table, long after, long upTo, BiConsumer<Transaction, RowChange> action) {
        for (Transaction piece : log.between(after, Math.min(upTo, log.lastWrite(table)))) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row && row.table().name().equals(table)) {
                    action.accept(piece, row);
                }
            }
        }
    }
}
