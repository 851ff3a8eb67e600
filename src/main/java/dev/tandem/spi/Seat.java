package dev.tandem.spi;

import java.time.Duration;

/**
 * The place on a node that says which process a job belongs to. It is a lock of one session, which the server ends
 * once the session has been silent for {@link #EXPIRY}. So no clocks are compared, and nothing is written.
 */
public interface Seat {
    Duration EXPIRY = Duration.ofSeconds(4);

    /** Asking keeps the session, and so the seat, alive. */
    boolean isTakenByAnother();

    /** Call only while it is not ours. False if another was quicker. */
    boolean take();

    void leave();

    /** Ends every session of whoever holds the job's {@link Node#lease}, which frees the log, the rows and the lease. */
    void evict();
}
