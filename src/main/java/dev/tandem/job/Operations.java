package dev.tandem.job;

import dev.tandem.replicate.Resync;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one set of things that a user can do to a daemon's jobs. */
public interface Operations {
    List<JobStatus> status();

    JobStatus status(String job);

    WaitResult await(String job, Duration timeout);

    /** Returns once the job runs or has met a problem. A copy that fails its checks throws. */
    JobStatus start(String job);

    /** Resumes a copy; stops and starts a replicate job. */
    JobStatus restart(String job);

    JobStatus stop(String job);

    /**
     * Pauses or resumes a replicate job's direction. Returns once a paused one has ended its batch.
     *
     * @param from the direction's source; null for both
     */
    JobStatus pause(String job, @Nullable String from, boolean paused);

    /** Reads the configuration file again, and restarts the jobs whose settings have changed. */
    Reloaded reload();

    /** The unmet prerequisites of all jobs in the configuration file. */
    Check.Report check();

    /**
     * Has a table copied again, or all of them.
     *
     * @param from the node whose rows win
     */
    Resync.Started resync(String job, @Nullable String table, @Nullable String from);

    /** Only lists the statements, unless {@code execute} is set. */
    List<Teardown.Step> teardown(@Nullable String job, boolean execute);

    DdlOperations ddl();

    JobOperations jobs();

    DataOperations data();

    ConflictOperations conflicts();

    Recovery recovery();
}
