package dev.tandem.state;

import java.util.Locale;

/**
 * Where one source table stands on the target.
 *
 * @param flowing whether its row changes are applied; if not, only a copy brings them
 * @param copyMode for a table that is held, the copy that follows its release
 * @param planned whether its copy has been split into chunks
 * @param drifted whether DDL that was not applied explains a difference between the nodes' definitions
 */
public record TableState(
        Status status, boolean flowing, CopyMode copyMode, boolean planned, boolean drifted, String reason) {
    public static final TableState LIVE = new TableState(Status.LIVE, true, CopyMode.NONE, false, false, "");

    /** Stands for the whole catalog, after a statement that the source could not describe. */
    public static final String CATALOG = "catalog";

    public enum Status {
        COPYING,
        LIVE,
        HELD,
        OUT_OF_SYNC;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public boolean isCopying() {
        return status == Status.COPYING;
    }

    public boolean isHeld() {
        return status == Status.HELD;
    }

    public boolean holdsRowsBack() {
        return isHeld() && !flowing;
    }

    public boolean isOutOfSync() {
        return status == Status.OUT_OF_SYNC;
    }

    /** A table that is about to be filled has no use for changes until its copy is planned. */
    public TableState toCopy(CopyMode mode, String why, boolean stillFlowing) {
        CopyMode strongest = mode.compareTo(copyMode) < 0 ? mode : copyMode;
        return new TableState(
                isHeld() ? status : Status.COPYING,
                flowing && stillFlowing && strongest != CopyMode.FILL,
                strongest,
                false,
                drifted,
                isHeld() ? reason : why);
    }

    /** A copy that was under way starts over after the release. */
    public TableState toHeld(String why, boolean stillFlowing, CopyMode owed) {
        return new TableState(Status.HELD, flowing, copyMode, false, drifted, why).toCopy(owed, why, stillFlowing);
    }

    public TableState toReleased() {
        return copyMode == CopyMode.NONE
                ? toLive()
                : new TableState(
                        Status.COPYING, flowing, copyMode, false, drifted, "it missed changes while DDL was held");
    }

    public TableState toPlanned() {
        return new TableState(status, true, copyMode, true, drifted, reason);
    }

    public TableState toLive() {
        return new TableState(Status.LIVE, true, CopyMode.NONE, false, drifted, "");
    }

    public TableState toOutOfSync(String why, boolean stillFlowing) {
        return new TableState(Status.OUT_OF_SYNC, flowing && stillFlowing, CopyMode.NONE, false, drifted, why);
    }

    public TableState toDrifted() {
        return new TableState(status, flowing, copyMode, planned, true, reason);
    }
}
