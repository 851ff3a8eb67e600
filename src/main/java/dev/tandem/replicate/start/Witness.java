package dev.tandem.replicate.start;

import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Route;
import dev.tandem.spi.ChangeSource;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.JobState;
import dev.tandem.state.NoteStore;

/** Notices a node that was restored to an earlier state, also once its log has grown past the job's position again. */
public final class Witness {
    private Witness() {}

    /** Returns the node's number, raised. */
    public static long check(Route route, Checkpoint checkpoint, long appliedInLog) {
        NoteStore onTarget = JobState.of(route.target()).notes();
        String earlier = onTarget.get(NoteStore.Note.LINEAGE).orElse("");
        String lineage = route.source().capture().lineage(earlier, appliedInLog);
        long stored = route.source().keepsState()
                ? JobState.of(route.source())
                        .notes()
                        .get(NoteStore.Note.WITNESS)
                        .map(Long::valueOf)
                        .orElse(0L)
                : 0;
        if (stored < checkpoint.witness()) {
            throw TandemException.refused(
                    ChangeSource.GAP,
                    route.source().name()
                            + ": the database is older than the job's checkpoint, as after a restore or a failover that lost writes"
                            + ChangeSource.wayBack(route.job()));
        }
        if (!lineage.equals(earlier)) {
            onTarget.put(NoteStore.Note.LINEAGE, lineage);
        }
        return raise(route, stored);
    }

    public static long raise(Route route, long number) {
        if (!route.source().keepsState()) {
            return 0;
        }
        JobState.of(route.source()).notes().put(NoteStore.Note.WITNESS, Long.toString(number + 1));
        return number + 1;
    }
}
