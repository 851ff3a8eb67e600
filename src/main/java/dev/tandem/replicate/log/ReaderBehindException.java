package dev.tandem.replicate.log;

import dev.tandem.model.TandemException;

/** A heartbeat did not come back through the log in time. */
public final class ReaderBehindException extends TandemException {
    private static final long serialVersionUID = 1L;

    ReaderBehindException(String node) {
        super(Nature.TEMPORARY, "READER_BEHIND", "the log of " + node + " has not been read to its end yet", null);
    }
}
