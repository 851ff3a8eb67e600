package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;

/** An event of a job, with where it came from and what became of it. */
public record RecordView(
        String id,
        Instant time,
        String job,
        String source,
        String target,
        String author,
        @JsonUnwrapped EventView event,
        List<String> sql,
        EventOutcome outcome,
        String reason) {

    public static RecordView of(String job, EventRecord record) {
        EventRecord.Origin origin = record.origin();
        return new RecordView(
                record.id(),
                origin.time(),
                job,
                origin.source(),
                origin.target(),
                origin.author(),
                EventView.of(record.event()),
                record.sql(),
                record.outcome(),
                record.reason());
    }
}
