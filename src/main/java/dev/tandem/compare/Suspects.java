package dev.tandem.compare;

import dev.tandem.model.RowOutcome;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on a further look at a part, in which only the rows that differed before count as differing. Both are in the order of their keys. */
final class Suspects implements Consumer<Match> {
    /** With {@code byValues}, a suspect that has changed since is unchecked. */
    record Earlier(PartResult result, boolean byValues) {}

    private final Matching.Rows earlier;
    private final boolean byValues;
    private final Consumer<Match> sink;

    /** The earlier suspects that have the key at hand, each once. */
    private final Set<List<ByteBuffer>> twins = new HashSet<>();

    private @Nullable Match last;
    private @Nullable Match next;

    Suspects(Matching.Rows earlier, boolean byValues, Consumer<Match> sink) {
        this.earlier = earlier;
        this.byValues = byValues;
        this.sink = sink;
        this.next = earlier.next();
    }

    /** A row that has come or gone since the first look is not counted. */
    @Override
    public void accept(Match row) {
        if (!row.outcome().isDifference()) {
            sink.accept(row);
        } else if (wasSuspect(row)) {
            sink.accept(!byValues || twins.contains(lines(row)) ? row : row.as(RowOutcome.UNCHECKED));
        } else if (row.outcome() == RowOutcome.DIFFERENT) {
            sink.accept(new Match(RowOutcome.EQUAL, row.key(), row.source(), row.source()));
        }
    }

    private static List<ByteBuffer> lines(Match row) {
        return List.of(ByteBuffer.wrap(row.source()), ByteBuffer.wrap(row.target()));
    }

    private boolean wasSuspect(Match row) {
        if (last == null || Match.byKey(last, row) != 0) {
            twins.clear();
        }
        last = row;
        for (; next != null && Match.byKey(next, row) <= 0; next = earlier.next()) {
            if (next.outcome() != RowOutcome.EQUAL && Match.byKey(next, row) == 0) {
                twins.add(lines(next));
            }
        }
        return !twins.isEmpty();
    }
}
