package dev.tandem.replicate.apply;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The net effect of changes to a table with a key: the last row for each key. */
final class Fold {
    private static final class Outcome {
        final boolean mayExist;

        @Nullable
        Row row;

        Outcome(boolean mayExist) {
            this.mayExist = mayExist;
        }
    }

    private final TableShape table;
    private final Predicate<Row> mayExist;
    private final Map<Row, Outcome> byKey;

    /** {@code mayExist} names the keys that the target may have although the source inserts them. */
    Fold(TableShape table, Predicate<Row> mayExist, int expectedKeys) {
        this.table = table;
        this.mayExist = mayExist;
        this.byKey = new LinkedHashMap<>(expectedKeys * 4 / 3 + 1);
    }

    /** Whether the change inserts a key that has been deleted, so that the two would fold into an update. */
    boolean reinserts(RowChange change) {
        Outcome earlier =
                change.operation() == RowChange.Operation.INSERT ? byKey.get(table.keyOf(change.row())) : null;
        return earlier != null && earlier.row == null;
    }

    /** As {@link #add}, where the target's rows have values that no change brings. */
    boolean addKeepingRows(RowChange change) {
        return (change.before() == null
                        || change.after() == null
                        || table.keyOf(change.before()).equals(table.keyOf(change.after())))
                && add(change);
    }

    /** False, and nothing is added, if the change moves a row whose left-out values only the target has. */
    boolean add(RowChange change) {
        Row after = change.after();
        if (change.before() != null) {
            Row oldKey = table.keyOf(change.before());
            after = after == null ? null : completed(after, byKey.get(oldKey));
            if (after != null && after.isPartial()) {
                return false;
            }
            byKey.computeIfAbsent(oldKey, key -> new Outcome(true)).row = null;
        }
        if (after != null) {
            boolean inPlace = change.operation() == RowChange.Operation.UPDATE && change.before() == null;
            Outcome outcome =
                    byKey.computeIfAbsent(table.keyOf(after), key -> new Outcome(inPlace || mayExist.test(key)));
            outcome.row = completed(after, outcome);
        }
        return true;
    }

    private static Row completed(Row row, @Nullable Outcome earlier) {
        return earlier == null || earlier.row == null ? row : row.completedFrom(earlier.row);
    }

    /** Sorts the keys into those to delete, the rows to update or else insert, and the rows to insert. */
    void drainTo(List<Row> deletedKeys, BiConsumer<Row, Row> upsert, List<Row> inserts) {
        byKey.forEach((key, outcome) -> {
            if (outcome.row == null) {
                if (outcome.mayExist) {
                    deletedKeys.add(key);
                }
            } else if (outcome.mayExist) {
                upsert.accept(key, outcome.row);
            } else {
                inserts.add(outcome.row);
            }
        });
        byKey.clear();
    }
}
