package dev.tandem.web;

import dev.tandem.job.JobStatus;
import dev.tandem.job.Operations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down while a job has a problem or a table is out of sync. Readiness and liveness do not depend on it. */
public final class JobsHealth implements HealthIndicator {
    private final Operations operations;

    public JobsHealth(Operations operations) {
        this.operations = operations;
    }

    @Override
    public Health health() {
        boolean well =
                operations.status().stream().allMatch(job -> job.healthy() || job.state() == JobStatus.State.STOPPED);
        return (well ? Health.up() : Health.down()).build();
    }
}
