package dev.tandem.state;

import dev.tandem.model.TandemException;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** A direction's checkpoint, and the batches that led to it. */
public final class CheckpointStore {
    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    private final String sharedLock;

    CheckpointStore(String job, Supplier<JdbcTemplate> jdbc, String sharedLock) {
        this.sharedLock = sharedLock;
        this.job = job;
        this.jdbc = jdbc;
    }

    public Optional<Checkpoint> read() {
        return jdbc
                .get()
                .query(
                        "SELECT epoch, definition, ready, applied, applied_time, floor, floor_time, resume, witness FROM tandem.checkpoint WHERE job = ?",
                        (row, number) -> new Checkpoint(
                                row.getLong(1),
                                row.getString(2),
                                row.getBoolean(3),
                                new Mark(row.getLong(4), row.getLong(5)),
                                new Mark(row.getLong(6), row.getLong(7)),
                                row.getString(8),
                                row.getLong(9)),
                        job)
                .stream()
                .findFirst();
    }

    /** Waits for an earlier writer's open commit, and makes its later ones fail. */
    public Optional<Checkpoint> takeOver() {
        jdbc.get().update("UPDATE tandem.checkpoint SET epoch = epoch + 1 WHERE job = ?", job);
        return read();
    }

    public void reset(String definition, boolean ready, long position, String resume) {
        long epoch = read().map(Checkpoint::epoch).orElse(0L) + 1;
        remove();
        jdbc.get()
                .update(
                        "INSERT INTO tandem.checkpoint VALUES (?, ?, ?, ?, ?, 0, ?, 0, ?, 0)",
                        job,
                        epoch,
                        definition,
                        ready,
                        position,
                        position,
                        resume);
        addBatch(0, new Mark(position, 0));
    }

    public void remove() {
        Stream.of("checkpoint", "applied_batch", "ddl_trail")
                .forEach(table -> jdbc.get().update("DELETE FROM tandem." + table + " WHERE job = ?", job));
    }

    public void move(Checkpoint from, Checkpoint to) {
        requireOwnership(jdbc.get()
                .update(
                        "UPDATE tandem.checkpoint SET applied = ?, applied_time = ?, floor = ?, floor_time = ?, resume = ?, witness = ? WHERE job = ? AND epoch = ? AND applied = ?",
                        to.applied().position(),
                        to.applied().time(),
                        to.floor().position(),
                        to.floor().time(),
                        to.resume(),
                        to.witness(),
                        job,
                        from.epoch(),
                        from.applied().position()));
    }

    /** For a transaction that writes rows without moving the checkpoint. */
    public void hold(Checkpoint checkpoint) {
        requireOwnership(jdbc.get()
                .queryForList(
                        "SELECT 1 FROM tandem.checkpoint WHERE job = ? AND epoch = ? " + sharedLock,
                        job,
                        checkpoint.epoch())
                .size());
    }

    private void requireOwnership(int rows) {
        if (rows != 1) {
            throw TandemException.temporary(
                    "JOB_IN_USE", "another Tandem process has taken over job " + job + "; run it in one place only");
        }
    }

    /** How far into the source's log the target had come, by barrier in the target's own log. */
    public NavigableMap<Long, Mark> batches() {
        NavigableMap<Long, Mark> batches = new TreeMap<>();
        jdbc.get()
                .query(
                        "SELECT barrier, applied, applied_time FROM tandem.applied_batch WHERE job = ?",
                        row -> {
                            batches.put(row.getLong(1), new Mark(row.getLong(2), row.getLong(3)));
                        },
                        job);
        return batches;
    }

    public void addBatch(long barrier, Mark applied) {
        jdbc.get()
                .update(
                        "INSERT INTO tandem.applied_batch VALUES (?, ?, ?, ?)",
                        job,
                        barrier,
                        applied.position(),
                        applied.time());
    }

    public void extendBatch(long barrier, Mark applied) {
        jdbc.get()
                .update(
                        "UPDATE tandem.applied_batch SET applied = ?, applied_time = ? WHERE job = ? AND barrier = ?",
                        applied.position(),
                        applied.time(),
                        job,
                        barrier);
    }

    public void forgetBatchesBefore(long barrier) {
        jdbc.get().update("DELETE FROM tandem.applied_batch WHERE job = ? AND barrier < ?", job, barrier);
    }
}
