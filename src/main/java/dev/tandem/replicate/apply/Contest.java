package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.conflict.Judge;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sorts one table's incoming changes into those to write and those that lose to the target's own writes. */
final class Contest {
    record Loser(RowChange change, Transaction origin) {}

    private final Judge judge;
    private final List<RowChange> winners = new ArrayList<>();
    private final List<Loser> losers = new ArrayList<>();
    private final Set<Row> contested = new HashSet<>();
    private final List<RowChange> kept = new ArrayList<>();
    private final Map<Row, RowChange> unsettled = new HashMap<>();
    private boolean metCascade;

    Contest(Judge judge, Slice.Part part) {
        this.judge = judge;
        for (int i = 0; i < part.changes().size(); i++) {
            RowChange change = part.changes().get(i);
            Transaction origin = part.origins().get(i);
            if (!change.moves()) {
                keepIfLost(change, enter(change, origin));
                continue;
            }
            // Each of a moved row's two keys has a contest of its own.
            RowChange delete = RowChange.delete(part.table(), requireNonNull(change.before()));
            RowChange insert = RowChange.insert(part.table(), change.row());
            if (verdict(delete, origin) == Judge.Verdict.UNOPPOSED
                    && verdict(insert, origin) == Judge.Verdict.UNOPPOSED) {
                winners.add(change);
            } else {
                keepIfLost(change, enter(delete, origin));
                enter(insert, origin);
            }
        }
    }

    private Judge.Verdict verdict(RowChange change, Transaction origin) {
        return judge.of(change.table().keyOf(change.row()), origin);
    }

    private Judge.Verdict enter(RowChange change, Transaction origin) {
        Row key = change.table().keyOf(change.row());
        Judge.Verdict verdict = judge.of(key, origin);
        metCascade |= verdict != Judge.Verdict.UNOPPOSED && judge.cascaded(key);
        Judge.Sum sum = verdict != Judge.Verdict.UNOPPOSED && judge.hasCounters()
                ? judge.sum(change, origin)
                : new Judge.Sum(
                        verdict, verdict == Judge.Verdict.LOSES ? null : change, verdict == Judge.Verdict.LOSES, false);
        if (sum.verdict() == Judge.Verdict.WINS) {
            contested.add(key);
        }
        if (sum.write() != null) {
            winners.add(sum.write());
        }
        if (sum.lost()) {
            losers.add(new Loser(change, origin));
        }
        if (sum.unsettled()) {
            unsettled.put(key, change);
        }
        return sum.verdict();
    }

    private void keepIfLost(RowChange change, Judge.Verdict ofOldKey) {
        if (ofOldKey == Judge.Verdict.LOSES && change.cascades()) {
            kept.add(change);
        }
    }

    /** The changes whose old row stays, and so keeps its children. */
    List<RowChange> kept() {
        return kept;
    }

    /** Whether a rival write on the target changed rows there that the source knows nothing of. */
    boolean metCascade() {
        return metCascade;
    }

    List<RowChange> winners() {
        return winners;
    }

    List<Loser> losers() {
        return losers;
    }

    Set<Row> contested() {
        return contested;
    }

    /** One change for each row whose counters the nodes may have summed differently. */
    Collection<RowChange> unsettled() {
        return unsettled.values();
    }
}
