package dev.tandem.job;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.state.TableState;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Where a job stands.
 *
 * @param problem why it is not running, in one line; empty if it runs
 * @param infoEntries how many entries each code has had since the daemon started
 */
public record JobStatus(
        String name, State state, String problem, Map<String, Long> infoEntries, List<DirectionStatus> directions) {
    public enum State {
        STARTING,
        RUNNING,
        /** Something is in the way that may pass, and the job tries again by itself. */
        RETRYING,
        /** Needs a person. */
        FAILED,
        STOPPED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Whether the job runs, or is about to, and no table is out of sync. */
    public boolean healthy() {
        return (state == State.RUNNING || state == State.STARTING)
                && directions.stream().allMatch(direction -> direction.count(TableState.Status.OUT_OF_SYNC) == 0);
    }

    /** Whether, moreover, no DDL is held and no rows wait behind an event. */
    public boolean clean() {
        return healthy()
                && directions.stream()
                        .allMatch(direction -> direction.heldEvents() == 0
                                && direction.tables().stream()
                                        .noneMatch(table -> table.behind()
                                                && table.state().equals(TableState.Status.HELD.label())));
    }

    public long openEvents() {
        return directions.stream()
                .mapToLong(direction -> direction.heldEvents() + direction.failedEvents())
                .sum();
    }
}
