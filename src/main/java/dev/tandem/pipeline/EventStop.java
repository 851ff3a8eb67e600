package dev.tandem.pipeline;

import dev.tandem.model.EventRecord;
import java.util.List;

/** Ends a transaction in front of events that the job must not pass. */
public final class EventStop extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<EventRecord> records;

    public EventStop(List<EventRecord> records) {
        super(null, null, false, false);
        this.records = records;
    }

    public List<EventRecord> records() {
        return records;
    }
}
