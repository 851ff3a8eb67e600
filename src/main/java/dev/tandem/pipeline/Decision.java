package dev.tandem.pipeline;

import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import java.util.Locale;

/** What a person can do about an open event. */
public enum Decision {
    /** Apply it, whatever policy and exits have said. */
    APPROVE,
    /** Ask policy and exits again about one that is held; run one that failed again. */
    RETRY,
    SKIP;

    /** The code of a job that has stopped in front of an event. */
    public static final String JOB_STOPPED = "DDL_STOPPED";

    /** How the reason begins for holding an event that contradicts the other node's. */
    public static final String RIVAL = "a rival on ";

    static boolean hasRival(EventRecord record) {
        return record.outcome() == EventOutcome.HELD && record.reason().startsWith(RIVAL);
    }

    /** The event as it is kept until the decision has been carried out. May call exits. */
    public EventRecord on(EventRecord record, Gate gate) {
        if (this == SKIP) {
            return record.as(EventOutcome.SKIPPED, "an operator");
        } else if (this == RETRY && hasRival(record)) {
            return record;
        } else if (record.outcome() == EventOutcome.STOPPED) {
            // The job meets it again when it starts.
            return this == APPROVE ? record.as(EventOutcome.CLEARED, "") : record;
        }
        EventRecord asked = this == RETRY && record.outcome() == EventOutcome.HELD
                ? gate.byExits(gate.byPolicy(record))
                : record.as(EventOutcome.CLEARED, "");
        return switch (asked.outcome()) {
            case CLEARED ->
                asked.as(
                        EventOutcome.WAITING,
                        record.outcome() == EventOutcome.WAITING ? record.reason() : "for its turn");
            case IGNORED -> asked.as(EventOutcome.SKIPPED, asked.reason());
            case STOPPED -> asked.as(EventOutcome.HELD, asked.reason());
            default -> asked;
        };
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
