package dev.tandem.job;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoFile;
import dev.tandem.repository.History;
import java.time.Duration;
import java.util.Optional;

/** One job in this process. */
sealed interface Runner permits JobRunner, BatchRunner {
    JobSettings job();

    History history();

    InfoFile info();

    JobStatus status();

    WaitResult await(Duration timeout);

    /** What the daemon does with the job when it starts. */
    void activate();

    /** Has a daemon keep an eye on who has the job, without starting it. */
    default void observe() {}

    /** Whether another daemon has to answer for the job. */
    boolean isElsewhere();

    /** Asks the nodes about that now. A daemon that was frozen finds requests waiting, and a job that is no longer its own. */
    default void confirm() {}

    /** That daemon, if it is known. */
    Optional<Owner> owner();

    /** Records who has asked for something. The log and the repository get it even if the info file cannot be written. */
    default void audit(String action) {
        info().writeIfPossible(InfoCode.OPERATOR_ACTION, Caller.name() + ": " + action);
    }

    void stop();

    /** Stops the job, and all that goes on while it is stopped. */
    void retire();

    /** Whether these settings are the ones that it was made from. */
    default boolean isFor(JobSettings settings) {
        return job().equals(settings);
    }
}
