package dev.tandem.replicate.resync;

import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.apply.Applier;
import dev.tandem.replicate.log.Log;
import dev.tandem.spi.Node;
import dev.tandem.spi.Snapshot;
import java.util.Optional;
import java.util.Set;

/** Brings the target to the very point of the source's log that a snapshot shows, so that replay doubles nothing. */
final class Cut {
    private static final int TRIES = 20;

    private Cut() {}

    /** Empty if every snapshot fell between commits that became visible out of their order in the log. */
    static Optional<Snapshot> take(Node source, Log log, Applier applier, Set<String> tableIds) {
        for (int tries = 0; tries < TRIES; tries++) {
            applier.drainTo(log.barrier(Log.NO_DEADLINE));
            Snapshot snapshot = source.snapshot();
            long applied = applier.checkpoint().applied().position();
            long end = endOf(snapshot, log.between(applied, log.barrier(Log.NO_DEADLINE)), tableIds);
            if (end >= 0 && applier.appliedOnlyWhatIsSeenBy(snapshot)) {
                applier.drainTo(end);
                return Optional.of(snapshot);
            }
            snapshot.close();
        }
        return Optional.empty();
    }

    /** The last position that matters to these tables and that the snapshot shows; -1 if it skips an earlier one. */
    private static long endOf(Snapshot snapshot, Iterable<Transaction> pending, Set<String> tableIds) {
        long end = 0;
        boolean skipped = false;
        for (Transaction piece : pending) {
            if (piece.changes().stream()
                    .allMatch(change -> change instanceof RowChange row
                            && !tableIds.contains(row.table().id()))) {
                continue;
            }
            if (!snapshot.sees(piece.id())) {
                skipped = true;
            } else if (skipped) {
                return -1;
            } else {
                end = piece.position();
            }
        }
        return end;
    }
}
