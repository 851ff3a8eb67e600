package dev.tandem.campaign;

import static dev.tandem.campaign.Ledger.ABSENT;

import dev.tandem.campaign.Findings.Rule;
import dev.tandem.campaign.Ledger.Commit;
import dev.tandem.campaign.Ledger.Key;
import java.util.ArrayList;
import java.util.List;

/**
 * One node's committed writes to one key. Each write saw what had become of the one before it, so a wrong version is
 * caught even if the nodes have since converged over it.
 */
final class KeyHistory {
    private record Step(Commit commit, long found, long left) {}

    /** A conflict record on the other node. That of a delete has no version, so only its time tells which it was. */
    private record Loss(long version, long writtenAt) {}

    private final Key key;
    private final Side side;
    private final List<Step> steps = new ArrayList<>(2);
    private final List<Loss> losses = new ArrayList<>(0);
    private long end = ABSENT;

    KeyHistory(Key key, Side side) {
        this.key = key;
        this.side = side;
    }

    void wrote(Commit commit, Ledger.Write write) {
        steps.add(new Step(commit, write.found(), write.left()));
    }

    void lost(long version, long writtenAt) {
        losses.add(new Loss(version, writtenAt));
    }

    void endsAs(long version) {
        end = version;
    }

    void judge(KeyHistory peer, Findings findings) {
        long first = steps.isEmpty() ? end : steps.get(0).found();
        if (first != ABSENT && peer.steps.stream().noneMatch(step -> step.left() == first)) {
            findings.add(Rule.NO_WRITE_INVENTED, "%s on %s had version %d from nowhere".formatted(key, side, first));
        }
        for (int i = 0; i < steps.size(); i++) {
            Step own = steps.get(i);
            Step next = i + 1 < steps.size() ? steps.get(i + 1) : null;
            long after = next == null ? end : next.found();
            if (after == own.left()) {
                continue;
            }
            String fate = "%s on %s: version %d, by transaction %d, became %d"
                    .formatted(key, side, own.left(), own.commit().number, after);
            if (!peer.mayHaveReplaced(own, after, next == null ? Long.MAX_VALUE : next.commit().latest)) {
                findings.add(Rule.WINNERS_STAY, fate + ", which is older or has lost");
            }
            if (!isRecorded(own) && !peer.hasSeen(own)) {
                findings.add(Rule.NO_WRITE_LOST, fate + "; " + side.other() + " neither saw nor recorded it");
            }
        }
    }

    private boolean mayHaveReplaced(Step rival, long version, long noticed) {
        return (version == ABSENT || losses.stream().noneMatch(loss -> loss.version() == version))
                && steps.stream()
                        .anyMatch(step -> step.left() == version
                                && step.commit().latest >= rival.commit().earliest
                                && step.commit().earliest <= noticed);
    }

    /** Whether the application here wrote over it. */
    private boolean hasSeen(Step rival) {
        return steps.stream()
                .anyMatch(step -> step.found() == rival.left() && step.commit().latest >= rival.commit().earliest);
    }

    private boolean isRecorded(Step own) {
        return losses.stream()
                .anyMatch(loss -> loss.version() == own.left()
                        && (own.left() != ABSENT
                                || (loss.writtenAt() >= own.commit().earliest
                                        && loss.writtenAt() <= own.commit().latest)));
    }
}
