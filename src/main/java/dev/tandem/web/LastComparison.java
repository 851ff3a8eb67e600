package dev.tandem.web;

import dev.tandem.copy.RunReport;
import dev.tandem.job.JobOperations;
import dev.tandem.model.DataReport;
import dev.tandem.model.TandemException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The result of a compare job's last finished run, which stands while later ones are under way or fail. */
final class LastComparison {
    private static final Logger LOG = LoggerFactory.getLogger(LastComparison.class);
    private static final int RUNS_BACK = 10;

    private final String job;
    private final JobOperations operations;
    private Optional<DataReport> known = Optional.empty();
    private int lookedBackFrom;

    LastComparison(String job, JobOperations operations) {
        this.job = job;
        this.operations = operations;
    }

    /** Runs may follow each other so closely that no scrape falls between them, so the repository is asked once for each. */
    synchronized Optional<DataReport> asOf(@Nullable RunReport newest) {
        if (newest != null && newest.data() != null) {
            known = Optional.of(newest.data());
        } else if (newest != null && newest.number() != lookedBackFrom) {
            lookedBackFrom = newest.number();
            try {
                Optional<DataReport> before = known;
                known = operations.runs(job, RUNS_BACK).stream()
                        .flatMap(run -> Stream.ofNullable(run.data()))
                        .findFirst()
                        .or(() -> before);
            } catch (TandemException e) {
                LOG.debug("{}", e.getMessage());
            }
        }
        return known;
    }
}
