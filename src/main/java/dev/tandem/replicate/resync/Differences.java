package dev.tandem.replicate.resync;

import dev.tandem.model.Change;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.Backlog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes that make a chunk equal to the source's. An update carries the target's row as {@code before}.
 * They are kept as a backlog, because a table that cannot be split may differ in more rows than fit in memory.
 */
final class Differences implements AutoCloseable {
    private static final long MEMORY = 16 << 20;
    private static final long PIECE_WEIGHT = 4 << 20;

    private final Backlog backlog;

    private List<Change> open = new ArrayList<>();
    private long openWeight;
    private @Nullable RowChange delete;

    Differences(Path scratch) {
        this.backlog = new Backlog(scratch, MEMORY);
    }

    void add(RowChange change) {
        TableShape table = change.table();
        if (delete != null
                && change.after() != null
                && !table.isKeyless()
                && table.keyOf(delete.row()).equals(table.keyOf(change.row()))) {
            append(new RowChange(table, RowChange.Operation.UPDATE, delete.row(), change.row()));
            delete = null;
            return;
        }
        endDelete();
        if (change.after() == null) {
            delete = change;
        } else {
            append(change);
        }
    }

    private void endDelete() {
        if (delete != null) {
            append(delete);
        }
        delete = null;
    }

    private void append(RowChange change) {
        open.add(change);
        openWeight += change.weight();
        if (openWeight >= PIECE_WEIGHT) {
            endPiece();
        }
    }

    private void endPiece() {
        if (!open.isEmpty()) {
            backlog.append(new Transaction(1, 0, 0, open, false));
        }
        open = new ArrayList<>();
        openWeight = 0;
    }

    Iterable<Transaction> finish() {
        endDelete();
        endPiece();
        return backlog.between(0, 1);
    }

    @Override
    public void close() {
        backlog.close();
    }
}
