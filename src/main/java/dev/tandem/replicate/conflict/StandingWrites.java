package dev.tandem.replicate.conflict;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The target's writes to one table that the source has yet to apply, and will not reject. A TRUNCATE or a resync has
 * to leave them alone, or the source would end with rows that the target no longer has.
 */
public final class StandingWrites {
    private final Set<Row> keys = new HashSet<>();
    /** In a table without a key: how many copies of each row were added, less those removed. */
    private final Map<Row, Integer> surplus = new HashMap<>();

    private final TableShape table;
    private final boolean adds;

    /** The table is the source's, and {@code idOnTarget} is what the target's log knows it by. */
    StandingWrites(
            Peer source,
            Peer target,
            TableShape table,
            String idOnTarget,
            Policies policies,
            long applied,
            long seen,
            long upTo,
            IntPredicate counted) {
        this.table = table;
        this.adds = policies.counters(table).isPresent();
        if (table.isKeyless()) {
            target.forEachWrite(idOnTarget, seen, upTo, (piece, row) -> {
                // An update without an old row left the row as it was.
                if (counted.test(piece.id())
                        && (row.before() != null || row.operation() == RowChange.Operation.INSERT)) {
                    count(row, row.before(), -1);
                    count(row, row.after(), 1);
                }
            });
            surplus.forEach((row, copies) -> {
                if (copies > 0) {
                    keys.add(row);
                }
            });
            return;
        }
        Map<Row, WriteIndex.Write> local = new HashMap<>();
        target.forEachWrite(
                idOnTarget,
                seen,
                upTo,
                (piece, row) -> row.forEachKey(key ->
                        local.put(key.detached(), new WriteIndex.Write(piece.position(), piece.commitTime(), false))));
        // A source write beyond what is applied settles its own conflict when it arrives.
        // What a loser has added to a counter counts all the same.
        if (!local.isEmpty() && !adds) {
            source.forEachWrite(
                    table.id(),
                    target.history().seenBy(seen + 1).position(),
                    applied,
                    (piece, row) -> row.forEachKey(key -> {
                        WriteIndex.Write write = local.get(key);
                        if (write != null
                                && piece.position()
                                        > target.history()
                                                .seenBy(write.position())
                                                .position()
                                && source.beats(
                                        piece.commitTime(), target, write.commitTime(), policies.of(table.name()))) {
                            local.remove(key);
                        }
                    }));
        }
        keys.addAll(local.keySet());
    }

    private void count(RowChange change, @Nullable Row row, int copies) {
        if (row != null) {
            surplus.merge(change.table().keyOf(row), copies, Integer::sum);
        }
    }

    /** Whether these writes add to counters, and so may not make their rows equal by themselves. */
    public boolean addToCounters() {
        return adds;
    }

    public List<Row> keys() {
        return List.copyOf(keys);
    }

    /** Whether a difference between the nodes is only one of these writes. Each keyless row explains one difference. */
    public boolean explains(RowChange repair) {
        Row key = repair.table().keyOf(repair.row());
        if (!repair.table().isKeyless()) {
            return keys.contains(key);
        }
        int sign = repair.after() == null ? 1 : -1;
        if (Integer.signum(surplus.getOrDefault(key, 0)) != sign) {
            return false;
        }
        surplus.merge(key, -sign, Integer::sum);
        return true;
    }

    /**
     * Ask once every difference has been offered. A keyless write that explained none was hiding one: an added row
     * stood in for an equal row that is missing, or the other way round.
     */
    public List<RowChange> hiddenDifferences() {
        int[] columns =
                table.columnNames().stream().mapToInt(table.keyNames()::indexOf).toArray();
        List<RowChange> hidden = new ArrayList<>();
        surplus.forEach((key, copies) -> hidden.addAll(Collections.nCopies(
                Math.abs(copies),
                copies > 0
                        ? RowChange.insert(table, key.project(columns))
                        : RowChange.delete(table, key.project(columns)))));
        return hidden;
    }
}
