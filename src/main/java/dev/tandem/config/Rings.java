package dev.tandem.config;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the replicate jobs whose changes would come back to them. */
public final class Rings {
    public static final String PROBLEM =
            "closes a ring of jobs, in which changes would circle for ever; remove a job, or use one with bidirectional: true";

    private Rings() {}

    public static boolean closedBy(JobSettings job, Collection<JobSettings> jobs) {
        List<JobSettings> others = jobs.stream()
                .filter(other -> other.replicates() && !other.name().equals(job.name()))
                .toList();
        return job.replicates()
                && (reaches(job.target(), job.source(), others)
                        || (job.bidirectional() && reaches(job.source(), job.target(), others)));
    }

    private static boolean reaches(NodeSettings from, NodeSettings to, List<JobSettings> jobs) {
        Set<NodeSettings> reached = new HashSet<>(Set.of(from));
        for (int step = 0; step < jobs.size(); step++) {
            for (JobSettings job : jobs) {
                if (reached.contains(job.source()) || (job.bidirectional() && reached.contains(job.target()))) {
                    reached.addAll(List.of(job.source(), job.target()));
                }
            }
        }
        return reached.contains(to);
    }
}
