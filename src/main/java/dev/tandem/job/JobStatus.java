package dev.tandem.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tandem.config.JobSettings;
import dev.tandem.copy.RunReport;
import dev.tandem.model.DataReport;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.schema.compare.DdlReport;
import dev.tandem.state.TableState;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a job stands.
 *
 * @param problem why it is not running, in one line; empty if it runs
 * @param infoEntries how many entries each code has had since the daemon started
 * @param directions those of a replicate job
 * @param run the last one of any other job
 * @param mismatch what keeps a replicate job from starting
 * @param daemon the daemon that has the job, if that is not the one that was asked
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobStatus(
        String name,
        JobSettings.Kind kind,
        State state,
        String problem,
        Map<String, Long> infoEntries,
        List<DirectionStatus> directions,
        @Nullable RunReport run,
        @Nullable Timing timing,
        @Nullable DdlReport mismatch,
        List<Usage> budgets,
        @Nullable String daemon) {

    /** For a job of which nothing more can be said. */
    static JobStatus of(
            String name, JobSettings.Kind kind, State state, TandemException problem, Map<String, Long> infoEntries) {
        return new JobStatus(
                name, kind, state, problem.getMessage(), infoEntries, List.of(), null, null, null, List.of(), null);
    }

    /** The owner's answer, as the daemon that has asked for it passes it on. */
    public JobStatus on(@Nullable String owner) {
        return new JobStatus(
                name, kind, state, problem, infoEntries, directions, run, timing, mismatch, budgets, owner);
    }

    /** A standby's own answer, when the owner has given none. */
    public JobStatus unanswered(TandemException cause) {
        return new JobStatus(
                name, kind, state, cause.getMessage(), infoEntries, directions, run, timing, mismatch, budgets, daemon);
    }

    public enum State {
        STARTING,
        RUNNING,
        /** Something is in the way that may pass, and the job tries again by itself. */
        RETRYING,
        /** Needs a person. */
        FAILED,
        STOPPED,
        /** Another daemon has it, and this one would take over. */
        STANDBY,
        /** It has had no run yet. */
        READY,
        DONE;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code nextRun} is null while no daemon keeps the schedule. */
    public record Timing(String schedule, @Nullable Instant nextRun, double overdueSeconds) {}

    /** Whether nothing is in the job's way, no table is out of sync, and its last run has made every object or found the rows equal. */
    public boolean healthy() {
        return state != State.RETRYING
                && state != State.FAILED
                && state != State.STOPPED
                && (run == null
                        || (run.errors().isEmpty()
                                && (run.data() == null || run.data().verdict() == DataReport.Verdict.EQUAL)))
                && directions.stream()
                        .allMatch(direction ->
                                direction.count(TableState.Status.OUT_OF_SYNC) + direction.parkedRows() == 0);
    }

    /** Whether, moreover, its state is known, nothing is paused, no DDL is held and no rows wait behind an event. */
    public boolean clean() {
        return healthy()
                && state != State.STANDBY
                && directions.stream().noneMatch(DirectionStatus::paused)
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
