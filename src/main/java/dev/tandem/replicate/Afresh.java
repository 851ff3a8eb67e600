package dev.tandem.replicate;

/**
 * A start that forgets the job's place in the logs, and copies every table.
 *
 * @param from the node whose row wins where both have the key
 * @param merges whether the rows that only the other node has stay, and are copied back
 */
public record Afresh(String from, boolean merges) {}
