package dev.tandem.compare;

import dev.tandem.model.RowOutcome;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on a further look at a part, in which only the rows that differed before count as differing. Both are in the order of their keys. */
final class Suspects implements Consumer<Match> {
    /** {@code ifChanged} is the outcome of a suspect of which no difference has stayed as it was. */
    record Earlier(PartResult result, RowOutcome ifChanged) {}

    private final Matching.Rows earlier;
    private final RowOutcome ifChanged;
    private final RowForm form;
    private final Consumer<Match> sink;

    /** The earlier suspects that have the key at hand, each once. */
    private final Map<List<ByteBuffer>, Match> twins = new HashMap<>();

    private @Nullable Match last;
    private @Nullable Match next;

    Suspects(Matching.Rows earlier, RowOutcome ifChanged, RowForm form, Consumer<Match> sink) {
        this.earlier = earlier;
        this.ifChanged = ifChanged;
        this.form = form;
        this.sink = sink;
        this.next = earlier.next();
    }

    /** A row that has come or gone since the first look is not counted. */
    @Override
    public void accept(Match row) {
        if (!row.outcome().isDifference()) {
            sink.accept(row);
        } else if (wasSuspect(row)) {
            sink.accept(
                    twins.containsKey(lines(row)) || twins.values().stream().anyMatch(old -> persists(old, row))
                            ? row
                            : row.as(ifChanged));
        } else if (row.outcome() == RowOutcome.DIFFERENT) {
            sink.accept(new Match(RowOutcome.EQUAL, row.key(), row.source(), row.source()));
        }
    }

    /** Whether the same side still lacks the row, or some column still has the same two unequal values. */
    private boolean persists(Match old, Match row) {
        if (old.difference() != RowOutcome.DIFFERENT || row.difference() != RowOutcome.DIFFERENT) {
            return old.difference() == row.difference();
        }
        Both<List<@Nullable String>> before = form.values(old.source(), old.target());
        Both<List<@Nullable String>> now = form.values(row.source(), row.target());
        return form.differing(row.source(), row.target()).stream()
                .anyMatch(place -> Both.of(side -> Objects.equals(
                                before.get(side).get(place), now.get(side).get(place)))
                        .all(same -> same));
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
                twins.put(lines(next), next);
            }
        }
        return !twins.isEmpty();
    }
}
