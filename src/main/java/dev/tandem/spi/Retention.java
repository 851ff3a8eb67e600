package dev.tandem.spi;

import java.util.Optional;

/** The log that a node keeps for a job's sake. */
public interface Retention {
    /** For a node that discards its log by its own rules. */
    Retention NONE = new Retention() {
        @Override
        public Optional<Kept> kept() {
            return Optional.empty();
        }

        @Override
        public void release() {}
    };

    /** In bytes. {@code serverLimit} is where the server would give the log up by itself. */
    record Kept(long bytes, long serverLimit) {}

    /** Empty while the job has no hold on the log. */
    Optional<Kept> kept();

    /** Ends the hold. The job's place in this log is lost. */
    void release();
}
