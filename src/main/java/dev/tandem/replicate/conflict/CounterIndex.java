package dev.tandem.replicate.conflict;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.Log;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/** For a row with counters, what a node has added to them beyond any position of its log. */
final class CounterIndex implements AutoCloseable {
    private static final long LEAST_BEFORE_REBUILD = 200_000;

    /**
     * A row's writes beyond a position.
     *
     * @param plain the last one that was more than a count
     * @param reset whether one of them cannot be told as an addition
     */
    record Unseen(List<BigDecimal> added, WriteIndex.@Nullable Write plain, boolean reset) {}

    /** One transaction's writes to a row, with the sums up to them and including them. */
    private record Entry(long plainAt, long plainTime, long resetAt, List<BigDecimal> before, List<BigDecimal> after) {
        static final Entry NONE = new Entry(0, 0, 0, List.of(), List.of());

        Object[] stored() {
            return new Object[] {new long[] {plainAt, plainTime, resetAt}, before.toArray(), after.toArray()};
        }

        static Entry of(Object[] stored) {
            long[] marks = (long[]) stored[0];
            return new Entry(marks[0], marks[1], marks[2], numbers(stored[1]), numbers(stored[2]));
        }

        private static List<BigDecimal> numbers(Object stored) {
            return Stream.of((Object[]) stored).map(BigDecimal.class::cast).toList();
        }
    }

    private final Log log;
    private final Path file;
    private final Function<TableShape, Optional<Counters>> counters;
    private @Nullable MVMap<String, Object[]> entries;
    private long indexedUpTo;
    private long rebuildAt = LEAST_BEFORE_REBUILD;

    CounterIndex(Log log, Path file, Function<TableShape, Optional<Counters>> counters) {
        this.log = log;
        this.file = file;
        this.counters = counters;
    }

    private MVMap<String, Object[]> entries() {
        if (entries == null) {
            entries = new MVStore.Builder().fileName(file.toString()).open().openMap("counts");
            entries.getStore().setRetentionTime(0);
        }
        return entries;
    }

    /** Writes up to {@code seen} will never be asked about again. They are dropped by starting over, whenever the index has doubled. */
    void cover(long seen, long upTo) {
        boolean afresh = seen >= indexedUpTo || entries().sizeAsLong() > rebuildAt;
        if (afresh) {
            entries().clear();
            indexedUpTo = seen;
        }
        for (Transaction piece : log.between(indexedUpTo, upTo)) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row) {
                    counters.apply(row.table()).ifPresent(columns -> row.forEachKey(new Adder(row, piece, columns)));
                }
            }
        }
        indexedUpTo = Math.max(indexedUpTo, upTo);
        rebuildAt = afresh ? Math.max(LEAST_BEFORE_REBUILD, 2 * entries().sizeAsLong()) : rebuildAt;
    }

    /** An update in place names its key twice, and counts once. */
    private final class Adder implements Consumer<Row> {
        private final RowChange change;
        private final Transaction piece;
        private final Counters columns;
        private boolean done;

        Adder(RowChange change, Transaction piece, Counters columns) {
            this.change = change;
            this.piece = piece;
            this.columns = columns;
        }

        @Override
        public void accept(Row key) {
            if (!done) {
                String row = rowText(change.table().id(), key);
                String place = row + HexFormat.of().toHexDigits(piece.position());
                Entry last = at(row, entries().floorKey(place));
                Optional<List<BigDecimal>> added = columns.addedBy(change);
                boolean plain = !columns.onlyCounts(change);
                entries()
                        .put(
                                place,
                                new Entry(
                                                plain ? piece.position() : last.plainAt(),
                                                plain ? piece.commitTime() : last.plainTime(),
                                                added.isEmpty() ? piece.position() : last.resetAt(),
                                                entries().containsKey(place) ? last.before() : last.after(),
                                                Counters.plus(last.after(), added.orElse(List.of())))
                                        .stored());
            }
            done = !change.moves();
        }
    }

    /** No such text is the beginning of another. */
    private static String rowText(String table, Row key) {
        return table + '\0' + key.size() + ':' + new String(key.toBytes(), ISO_8859_1);
    }

    private Entry at(String row, @Nullable String place) {
        return place == null || !place.startsWith(row)
                ? Entry.NONE
                : Entry.of(requireNonNull(entries().get(place)));
    }

    Unseen beyond(String table, Row key, long seen) {
        String row = rowText(table, key);
        Entry first = at(row, entries().ceilingKey(row + HexFormat.of().toHexDigits(seen + 1)));
        Entry last = at(row, entries().floorKey(row + HexFormat.of().toHexDigits(Long.MAX_VALUE)));
        return new Unseen(
                Counters.plus(
                        last.after(),
                        first.before().stream().map(BigDecimal::negate).toList()),
                last.plainAt() > seen ? new WriteIndex.Write(last.plainAt(), last.plainTime(), false) : null,
                first.equals(Entry.NONE) || last.resetAt() > seen);
    }

    @Override
    public void close() {
        if (entries != null) {
            entries.getStore().closeImmediately();
        }
    }
}
