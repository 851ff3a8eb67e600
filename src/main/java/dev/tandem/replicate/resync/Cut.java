package dev.tandem.replicate.resync;

import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.apply.Applier;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.ReaderBehindException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Node;
import dev.tandem.spi.Snapshot;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Brings the target to the very point of the source's log that a snapshot shows, so that replay doubles nothing. */
final class Cut {
    private static final int TRIES = 20;
    private static final Duration LONGEST_STILL = Duration.ofMillis(500);

    private Cut() {}

    /** Empty if every snapshot fell between commits that became visible out of their order in the log. */
    static Optional<Snapshot> take(
            Node source, Log log, Applier applier, Set<String> tableIds, Optional<TableName> keyless) {
        if (!source.hasExactSnapshots()) {
            return before(source, log, applier, keyless);
        }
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

    /**
     * Brings the target to a point that the snapshot is at or beyond. Replay over newer rows ends with the right ones where
     * rows have a key. A table without one is kept still for a moment, so that the point is exact for it.
     */
    private static Optional<Snapshot> before(Node source, Log log, Applier applier, Optional<TableName> keyless) {
        applier.drainTo(log.barrier(Log.NO_DEADLINE));
        if (keyless.isEmpty()) {
            return Optional.of(source.snapshot());
        }
        Map.Entry<Long, Snapshot> still;
        try {
            still = source.whileStill(keyless.get(), () -> Map.entry(log.barrier(LONGEST_STILL), source.snapshot()));
        } catch (ReaderBehindException e) {
            return Optional.empty();
        } catch (DatabaseException e) {
            if (e.kind() == DatabaseException.Kind.UNAVAILABLE) {
                throw e;
            }
            return Optional.empty();
        }
        applier.drainTo(still.getKey());
        return Optional.of(still.getValue());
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
