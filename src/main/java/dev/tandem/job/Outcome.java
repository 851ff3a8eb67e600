package dev.tandem.job;

import java.util.List;

/**
 * What a verb that defines a job has come to.
 *
 * @param notes what has no effect, or will be left out
 */
public record Outcome(JobStatus job, List<String> notes) {}
