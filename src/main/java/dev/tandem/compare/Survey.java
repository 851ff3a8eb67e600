package dev.tandem.compare;

import dev.tandem.spi.Probe;
import java.util.Set;

/**
 * What a comparison has learnt before it reads a row.
 *
 * @param linkingJobs the replicate jobs that are set up on both nodes, may carry a compared table, and cannot be asked
 * @param fingerprint stands for all that bears on the result, other than the rows
 */
record Survey(Both<Probe.Server> servers, TablePairs found, Set<String> linkingJobs, String fingerprint) {}
