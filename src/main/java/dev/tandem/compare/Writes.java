package dev.tandem.compare;

import dev.tandem.model.Namesakes;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.TableShape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;

/** The rows of one table that the job has seen written during a second look. The logs' readers call it. */
final class Writes {
    private final TablePair pair;
    private final RowForm form;
    private final AtomicInteger room;
    private final IdentityHashMap<TableShape, int[]> places = new IdentityHashMap<>();

    /** By the hash of a row's key, the compared columns that none of its writes has carried. */
    private final Map<Long, BitSet> untouched = new HashMap<>();

    private boolean unknown;

    /** Where rows share a key, a write of one leaves its twins as they are. */
    private boolean replacesRows = true;

    /** {@code room} is for how many more rows there is memory. */
    Writes(TableRun table, AtomicInteger room) {
        this.pair = table.pair;
        this.form = table.form();
        this.room = room;
    }

    /** After this, any row may have been written. */
    synchronized void loseTrack() {
        unknown = true;
    }

    synchronized void add(RowChange change) {
        TableShape shape = change.table();
        int[] cells = places.computeIfAbsent(shape, this::placesIn);
        // Of an old row, the log may only have the table's own key.
        boolean namesRow = IntStream.range(0, pair.sortWidth())
                .allMatch(place -> cells[place] >= 0
                        && (change.operation() == RowChange.Operation.INSERT
                                || shape.keyNames()
                                        .contains(shape.columns()
                                                .get(cells[place])
                                                .name())));
        unknown |= !namesRow;
        replacesRows &= !shape.isKeyless() && shape.keyNames().size() == pair.keys();
        for (Row row : unknown
                ? List.<Row>of()
                : Stream.of(change.before(), change.after())
                        .filter(Objects::nonNull)
                        .toList()) {
            add(row, cells);
        }
    }

    private int[] placesIn(TableShape shape) {
        Map<String, String> names = Namesakes.of(pair.columnNames(), shape.columnNames(), name -> name);
        return pair.columnNames().stream()
                .mapToInt(name -> names.containsKey(name) ? shape.columnNames().indexOf(names.get(name)) : -1)
                .toArray();
    }

    private void add(Row row, int[] cells) {
        BitSet unchanged = new BitSet();
        Row.Cells each = row.cells();
        for (int cell = 0; row.isPartial() && each.next(); cell++) {
            unchanged.set(cell, each.isUnchanged());
        }
        BitSet left = new BitSet(0);
        IntStream.range(0, cells.length)
                .filter(place -> cells[place] >= 0 && unchanged.get(cells[place]))
                .forEach(left::set);
        long key = hash(
                form.key(row.project(Arrays.copyOf(cells, pair.sortWidth())).texts(), pair.sortWidth()));
        BitSet known = untouched.putIfAbsent(key, left);
        if (known != null) {
            known.and(left);
        }
        unknown = (!left.isEmpty() && left.nextSetBit(0) < pair.sortWidth())
                || (known == null && room.decrementAndGet() < 0)
                || unknown;
    }

    private static long hash(byte[] key) {
        return MurmurHash3.hash128x64(key)[0];
    }

    /**
     * A difference stands unless a write has carried all the values that differ. The write only excuses it if the values have changed since
     * the last look, in which case the suspect comes as in flight, and if the table is live, so that the write is sure to arrive.
     */
    synchronized RowOutcome judge(Match suspect, boolean live) {
        BitSet left = untouched.get(hash(suspect.key()));
        if (unknown) {
            return RowOutcome.UNCHECKED;
        } else if (left == null
                || (suspect.difference() == RowOutcome.DIFFERENT
                        && form.differing(suspect.source(), suspect.target()).stream()
                                .anyMatch(left::get))) {
            return suspect.difference();
        }
        return live && replacesRows && suspect.outcome() == RowOutcome.IN_FLIGHT
                ? RowOutcome.IN_FLIGHT
                : RowOutcome.UNCHECKED;
    }
}
