package dev.tandem.job;

/** How a wait ended. A job that has caught up can still have tables that are out of sync. */
public record WaitResult(boolean caughtUp, JobStatus job) {}
