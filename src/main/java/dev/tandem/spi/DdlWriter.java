package dev.tandem.spi;

import dev.tandem.ddl.translate.Omission;
import dev.tandem.model.DdlEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a node's catalog follow DDL events. An event whose effect is already there changes nothing. */
public interface DdlWriter {
    enum Mode {
        FORWARD,
        /** The node has run DDL that the events' author had not seen, which must not be overwritten. */
        CONTESTED,
        /** Creates what is missing and leaves the rest as it is. */
        FILL_IN
    }

    /**
     * What became of an event.
     *
     * @param changed whether any statement ran for it
     * @param valuesDiffer whether the table's rows may now hold other values than on the source
     * @param emptied whether the table had to be emptied to take the change
     * @param omissions what its translation for another engine lacks
     */
    record Outcome(
            DdlEvent event,
            boolean changed,
            boolean valuesDiffer,
            boolean emptied,
            @Nullable Failure failure,
            List<Omission> omissions) {
        public Outcome(
                DdlEvent event, boolean changed, boolean valuesDiffer, boolean emptied, @Nullable Failure failure) {
            this(event, changed, valuesDiffer, emptied, failure, List.of());
        }

        /** Whether nothing of the event could be said in the node's dialect. */
        public boolean isLeftOut() {
            return !changed && failure == null && omissions.stream().anyMatch(omission -> !omission.harmless());
        }
    }

    /**
     * Why an event did not take effect.
     *
     * @param structural whether the object's existence, name or type differs now, and not just a setting
     * @param byData whether the rows stood in the way
     */
    record Failure(String reason, boolean structural, boolean byData) {}

    /**
     * Runs inside the session's transaction, and finds an order in which the events work.
     *
     * @param between called between events, where the caller may commit and begin anew
     */
    List<Outcome> apply(List<DdlEvent> events, Mode mode, Runnable between);

    /** Runs, outside any transaction, the events that can be done without blocking writers, and returns those. */
    List<Outcome> applyConcurrently(List<DdlEvent> events);

    /**
     * Runs given statements in an event's place, all or none, inside the session's transaction.
     *
     * @param schema where names without one are looked for first
     */
    Outcome execute(DdlEvent event, List<String> sql, String schema);
}
