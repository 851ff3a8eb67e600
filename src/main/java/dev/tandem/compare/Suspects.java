package dev.tandem.compare;

import dev.tandem.model.RowOutcome;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on a second look at a part, in which only the rows that differed before count as differing. Both are in the order of their keys. */
final class Suspects implements Consumer<Match> {
    private final Matching.Rows earlier;
    private final Consumer<Match> sink;
    private @Nullable Match next;

    Suspects(Matching.Rows earlier, Consumer<Match> sink) {
        this.earlier = earlier;
        this.sink = sink;
        this.next = earlier.next();
    }

    /** A row that has come or gone since the first look is not counted. */
    @Override
    public void accept(Match row) {
        if (!row.outcome().isDifference() || wasSuspect(row)) {
            sink.accept(row);
        } else if (row.outcome() == RowOutcome.DIFFERENT) {
            sink.accept(new Match(RowOutcome.EQUAL, row.key(), row.source(), row.source()));
        }
    }

    private boolean wasSuspect(Match row) {
        while (next != null && (next.outcome() == RowOutcome.EQUAL || Match.byKey(next, row) < 0)) {
            next = earlier.next();
        }
        return next != null && Match.byKey(next, row) == 0;
    }
}
