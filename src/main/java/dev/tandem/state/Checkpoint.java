package dev.tandem.state;

/**
 * How far one direction of a job has come in its source's log.
 *
 * @param epoch raised by each start, which fences the writer before it
 * @param ready false until the first start has created the schema
 * @param floor where a restart begins to read, so that it can judge conflicts again
 */
public record Checkpoint(long epoch, String definition, boolean ready, Mark applied, Mark floor) {
    public Checkpoint movedTo(Mark newApplied, Mark newFloor) {
        return new Checkpoint(epoch, definition, ready, newApplied, newFloor);
    }
}
