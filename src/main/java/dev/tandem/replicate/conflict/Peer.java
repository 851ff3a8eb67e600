package dev.tandem.replicate.conflict;

import dev.tandem.config.ConflictPolicy;
import dev.tandem.model.Change;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.Log;
import java.util.function.BiConsumer;

/** One node of a job, as the conflict protocol sees it: its own writes, and what it had seen of the other's. */
public record Peer(String name, Log log, AppliedHistory history) {
    /** Unless the policy names a node, the later commit wins, and the node's name breaks a tie. */
    boolean beats(long commitTime, Peer rival, long rivalTime, ConflictPolicy policy) {
        if (policy.favours(name) != policy.favours(rival.name)) {
            return policy.favours(name);
        }
        return commitTime != rivalTime ? commitTime > rivalTime : name.compareTo(rival.name) > 0;
    }

    /** The changes to one table's rows in a stretch of the log. */
    void forEachWrite(String tableId, long after, long upTo, BiConsumer<Transaction, RowChange> action) {
        for (Transaction piece : log.between(after, Math.min(upTo, log.lastWrite(tableId)))) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row && row.table().id().equals(tableId)) {
                    action.accept(piece, row);
                }
            }
        }
    }
}
