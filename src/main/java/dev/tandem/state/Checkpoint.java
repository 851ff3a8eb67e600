package dev.tandem.state;

/**
 * How far one direction of a job has come in its source's log.
 *
 * @param epoch raised by each start, which fences the writer before it
 * @param ready false until the first start has created the schema
 * @param floor where a restart begins to read, so that it can judge conflicts again
 * @param resume the source's token for the two positions
 * @param witness a number that the source has stored, and that only a restore can lower
 */
public record Checkpoint(
        long epoch, String definition, boolean ready, Mark applied, Mark floor, String resume, long witness) {
    public Checkpoint movedTo(Mark newApplied, Mark newFloor, String newResume, long newWitness) {
        return new Checkpoint(epoch, definition, ready, newApplied, newFloor, newResume, newWitness);
    }
}
