package dev.tandem.job;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoFile;
import dev.tandem.repository.History;
import java.time.Duration;

/** One job in this process. */
sealed interface Runner permits JobRunner, BatchRunner {
    JobSettings job();

    History history();

    InfoFile info();

    JobStatus status();

    WaitResult await(Duration timeout);

    /** What the daemon does with the job when it starts. */
    void activate();

    void stop();

    /** Stops the job, and all that goes on while it is stopped. */
    default void retire() {
        stop();
    }

    /** Whether these settings are the ones that it was made from. */
    default boolean isFor(JobSettings settings) {
        return job().equals(settings);
    }
}
