package dev.tandem.state;

import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** What one job keeps on a node that it writes to, reached through one connection. */
public record JobState(
        CheckpointStore checkpoints,
        SourceObjectStore objects,
        TableStateStore tables,
        EventStore events,
        ConflictStore conflicts) {
    public static JobState of(String job, Supplier<JdbcTemplate> jdbc) {
        return new JobState(
                new CheckpointStore(job, jdbc),
                new SourceObjectStore(job, jdbc),
                new TableStateStore(job, jdbc),
                new EventStore(job, jdbc),
                new ConflictStore(job, jdbc));
    }
}
