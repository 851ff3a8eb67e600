package dev.tandem.replicate;

import dev.tandem.state.TableState;
import java.util.List;

/**
 * Where one direction of a job stands. The counts run from the daemon's start.
 *
 * @param lagSeconds the age of the oldest change that is not applied yet
 * @param tables the tables that are not live, or whose definitions may differ
 * @param heldEvents the DDL events that are held, or wait behind one
 */
public record DirectionStatus(
        String source,
        String target,
        long position,
        double lagSeconds,
        boolean paused,
        String waitingFor,
        long rowsApplied,
        long rowsCopied,
        long writesLost,
        int liveTables,
        List<Table> tables,
        long heldEvents,
        long failedEvents,
        long parkedRows) {
    /** {@code behind} is whether a copy has yet to bring some of its changes. */
    public record Table(String name, String state, String reason, int percentCopied, long rowsCopied, boolean behind) {}

    public long count(TableState.Status status) {
        return status == TableState.Status.LIVE
                ? liveTables
                : tables.stream()
                        .filter(table -> table.state().equals(status.label()))
                        .count();
    }
}
