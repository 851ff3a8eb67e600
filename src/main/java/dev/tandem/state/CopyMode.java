package dev.tandem.state;

/** Why a table is being copied. If both directions want to copy one table, the earlier mode goes first. */
public enum CopyMode {
    /** The target's rows, if it has any, are not wanted. */
    FILL,
    /** Rows that only the target has stay. */
    MERGE,
    /** The other direction of a merge, whose rows must not win. */
    MERGE_BACK,
    /** Asked for by a person. */
    REPAIR,
    /** Changes of the source's were passed over. If that happened in both directions, a person has to choose. */
    CATCH_UP,
    /** The source's values changed without row events. */
    REFRESH,
    NONE;

    public boolean merges() {
        return this == MERGE || this == MERGE_BACK;
    }
}
