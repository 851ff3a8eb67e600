package dev.tandem.config;

import org.springframework.util.unit.DataSize;

/**
 * The bytes that a replicate job may take up while it is behind.
 *
 * @param log of each PostgreSQL node's write-ahead log
 * @param scratch in {@code data-dir}; 0 for half of what is free there
 */
public record Budgets(long log, long scratch) {
    public static final Budgets DEFAULT = new Budgets(DataSize.ofGigabytes(32).toBytes(), 0);

    static Budgets of(Section job) {
        return new Budgets(job.size("log-budget", DEFAULT.log), job.size("scratch-budget", DEFAULT.scratch));
    }
}
