package dev.tandem.compare;

import dev.tandem.spi.Probe;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What a comparison has learnt before it reads a row.
 *
 * @param linkingJobs the replicate jobs that are set up on both nodes, may carry a compared table, and cannot be asked
 * @param fingerprint stands for all that bears on the result, other than the rows
 */
record Survey(Both<Probe.Server> servers, TablePairs found, Set<String> linkingJobs, String fingerprint) {
    /** A side that does not tell its jobs may have any of the other's. */
    static Set<String> linking(Both<Set<String>> jobs) {
        return jobs.stream()
                .flatMap(Set::stream)
                .filter(name -> !name.equals(Probe.PERHAPS_A_JOB)
                        && jobs.all(side -> side.contains(name)
                                || side.contains(Probe.SOME_JOB)
                                || side.contains(Probe.PERHAPS_A_JOB)))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
