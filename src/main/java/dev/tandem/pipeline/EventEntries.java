package dev.tandem.pipeline;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.TandemException;
import java.time.Instant;

/** Words what became of an event for the info file. */
public final class EventEntries {
    private EventEntries() {}

    static InfoEntry of(String job, EventRecord record, Instant time) {
        InfoCode code = switch (record.outcome()) {
            case CLEARED -> InfoCode.DDL_RELEASED;
            case APPLIED -> InfoCode.DDL_APPLIED;
            case ALREADY_THERE -> InfoCode.DDL_ALREADY_THERE;
            case RECORDED -> InfoCode.DDL_RECORDED;
            case DEFERRED -> InfoCode.DDL_DEFERRED;
            case IGNORED -> InfoCode.DDL_IGNORED;
            case SKIPPED -> InfoCode.DDL_SKIPPED;
            case NOT_TRANSLATED -> InfoCode.SCRIPT_NOT_APPLIED;
            case HELD -> InfoCode.DDL_HELD;
            case WAITING -> InfoCode.DDL_WAITING;
            case FAILED -> InfoCode.DDL_ERROR_SUPPRESSED;
            case STOPPED -> InfoCode.DDL_STOPPED;
        };
        return new InfoEntry(time, code, text(job, record) + " [" + record.id() + "]");
    }

    public static InfoEntry released(String job, EventRecord record, String how) {
        return of(job, record.as(EventOutcome.CLEARED, how), Instant.now());
    }

    /** What stops a job in front of an event. */
    public static TandemException stop(String job, EventRecord record) {
        return TandemException.refused(
                Decision.JOB_STOPPED, text(job, record.as(EventOutcome.STOPPED, record.reason())));
    }

    private static String text(String job, EventRecord record) {
        String reason = record.reason();
        String remedy = record.origin().scripted() && record.outcome() == EventOutcome.STOPPED
                ? ""
                : "; run 'tandem ddl approve|retry|skip " + job + " " + record.id() + "'";
        return record.event()
                + (record.origin().author().isEmpty()
                        ? ""
                        : " by " + record.origin().author())
                + switch (record.outcome()) {
                    case FAILED -> " failed on " + record.origin().target() + ": " + reason;
                    case HELD -> " is held by " + reason + remedy;
                    case STOPPED ->
                        " stops the " + (record.origin().scripted() ? "script: " : "job: ") + reason + remedy;
                    case WAITING -> " waits " + reason;
                    case IGNORED -> " is ignored by " + reason;
                    case SKIPPED -> " is skipped by " + reason;
                    case NOT_TRANSLATED -> " is not applied: " + reason;
                    case CLEARED, APPLIED, ALREADY_THERE, RECORDED, DEFERRED -> reason.isEmpty() ? "" : " " + reason;
                };
    }
}
