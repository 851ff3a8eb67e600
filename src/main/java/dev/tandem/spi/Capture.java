package dev.tandem.spi;

import dev.tandem.model.SchemaObject;
import java.util.Collection;
import java.util.List;

/** A job's hold on a node's log. */
public interface Capture {
    /** The catalog as of a position, after which every change is in the log. */
    record Baseline(long position, String token, List<SchemaObject> objects) {}

    /** Starts capturing now, and forgets any earlier start. */
    Baseline start();

    /**
     * Opens the log for the transactions after a position.
     *
     * @param catalog the node's objects as of the applied position
     * @throws TandemException with the code {@link ChangeSource#GAP} if the log no longer goes back that far
     */
    ChangeSource open(Resume resume, Collection<SchemaObject> catalog);

    /**
     * Names the history that the node's log belongs to, where positions alone do not.
     *
     * @param earlier what it gave when the log was last read, or the empty string
     * @throws TandemException with the code {@link ChangeSource#GAP} if the log has left that history before the applied position
     */
    default String lineage(String earlier, long applied) {
        return "";
    }

    /** Commits a transaction that the log delivers as this beat, behind all that has committed so far. */
    void heartbeat(long beat);

    /** Tries again to put a table's rows into the log; the outcome arrives as a schema change. */
    void republish(String tableId);

    /** The statements that remove the job from the node, and all of Tandem if it is the last job there. */
    List<String> removal();

    void remove();
}
