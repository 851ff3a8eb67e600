package dev.tandem.replicate.apply;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.conflict.Arbiter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Sorts one table's incoming changes into those to write and those that lose to the target's own writes. */
final class Contest {
    private final List<RowChange> winners = new ArrayList<>();
    private final List<RowChange> losers = new ArrayList<>();
    private final Set<Row> contested = new HashSet<>();
    private final List<RowChange> kept = new ArrayList<>();
    private boolean metCascade;

    Contest(Arbiter arbiter, Slice.Part part) {
        for (int i = 0; i < part.changes().size(); i++) {
            RowChange change = part.changes().get(i);
            Transaction origin = part.origins().get(i);
            if (change.before() == null || change.after() == null) {
                Arbiter.Verdict verdict = verdict(arbiter, change, origin);
                enter(change, verdict);
                keepIfLost(change, verdict);
                continue;
            }
            // Each of a moved row's two keys has a contest of its own.
            RowChange delete = RowChange.delete(part.table(), change.before());
            RowChange insert = RowChange.insert(part.table(), change.after());
            Arbiter.Verdict ofOldKey = verdict(arbiter, delete, origin);
            Arbiter.Verdict ofNewKey = verdict(arbiter, insert, origin);
            keepIfLost(change, ofOldKey);
            if (ofOldKey == Arbiter.Verdict.UNOPPOSED && ofNewKey == Arbiter.Verdict.UNOPPOSED) {
                winners.add(change);
            } else {
                enter(delete, ofOldKey);
                enter(insert, ofNewKey);
            }
        }
    }

    private Arbiter.Verdict verdict(Arbiter arbiter, RowChange change, Transaction origin) {
        Row key = change.table().keyOf(change.row());
        Arbiter.Verdict verdict = arbiter.judge(change.table().name(), key, origin);
        if (verdict == Arbiter.Verdict.WINS) {
            contested.add(key);
        }
        metCascade |= verdict != Arbiter.Verdict.UNOPPOSED
                && arbiter.cascaded(change.table().name(), key);
        return verdict;
    }

    private void keepIfLost(RowChange change, Arbiter.Verdict ofOldKey) {
        if (ofOldKey == Arbiter.Verdict.LOSES && change.cascades()) {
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

    private void enter(RowChange change, Arbiter.Verdict verdict) {
        (verdict == Arbiter.Verdict.LOSES ? losers : winners).add(change);
    }

    List<RowChange> winners() {
        return winners;
    }

    List<RowChange> losers() {
        return losers;
    }

    Set<Row> contested() {
        return contested;
    }
}
