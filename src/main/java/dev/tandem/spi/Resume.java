package dev.tandem.spi;

/**
 * Where to go on in a node's log.
 *
 * @param after the position behind which transactions are wanted
 * @param applied the position at which the job's catalog of the node stands; what lies before it is only read to judge conflicts
 * @param token what {@link ChangeSource#token} or the baseline gave for these two
 */
public record Resume(long after, long applied, String token) {}
