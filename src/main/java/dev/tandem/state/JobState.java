package dev.tandem.state;

import dev.tandem.spi.Node;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** What one job keeps on a node that it writes to, reached through one connection. */
public record JobState(
        CheckpointStore checkpoints,
        SourceObjectStore objects,
        TableStateStore tables,
        EventStore events,
        ConflictStore conflicts,
        TrailStore trail,
        NoteStore notes) {
    public static JobState of(Node node) {
        return of(node, node::state);
    }

    public static JobState of(Node node, Supplier<JdbcTemplate> jdbc) {
        String job = node.stateKey();
        return new JobState(
                new CheckpointStore(job, jdbc, node.traits().sharedLock()),
                new SourceObjectStore(job, jdbc),
                new TableStateStore(job, jdbc),
                new EventStore(job, jdbc),
                new ConflictStore(job, node.name(), jdbc),
                new TrailStore(job, jdbc),
                new NoteStore(job, jdbc));
    }

    /** Empty for a node that keeps no state, or has none yet. */
    public static Optional<JobState> find(Node node) {
        if (!node.keepsState() || !node.hasState()) {
            return Optional.empty();
        }
        StateSchema.requireKnownVersion(node);
        return Optional.of(of(node));
    }
}
