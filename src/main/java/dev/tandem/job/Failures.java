package dev.tandem.job;

import dev.tandem.model.TandemException;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever has ended some work into a failure that can be shown. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    static TandemException explained(Throwable failure) {
        if (failure instanceof TandemException known) {
            return known;
        } else if (failure instanceof MVStoreException index
                && index.getErrorCode() == DataUtils.ERROR_WRITING_FAILED) {
            return TandemException.temporary("SCRATCH_FILE", "cannot write a scratch file; make room in data-dir");
        }
        LOG.error("A job met a fault in Tandem itself", failure);
        return TandemException.temporary("INTERNAL_ERROR", failure + "; the daemon's log has the details");
    }
}
