package dev.tandem.job;

import dev.tandem.model.Conflict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user can do about a job's conflict records. */
public interface ConflictOperations {
    /** In the place of a node's name: the one that wrote last. */
    String LATER = "later";

    /** Records that were decided together. {@code objection} says why they are still parked, if they are. */
    record Verdict(List<Conflict> conflicts, String kept, String objection) {}

    /** The newest first: the parked ones, or with {@code all} the settled ones too. */
    List<Conflict> list(String job, @Nullable String table, boolean all, int limit);

    /** The record, followed by the parked ones that would be decided with it. */
    List<Conflict> show(String job, String id);

    /**
     * Makes the rows of parked records equal to one node's.
     *
     * @param ids none for all, or all of a table
     * @param keep a node or {@link #LATER}; null tries each row again as its own node has it now
     */
    List<Verdict> resolve(String job, List<String> ids, @Nullable String table, @Nullable String keep);
}
