package dev.tandem.jdbc;

import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Seat;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job's two locks on one node: the seat, and the lease of a run. Each connection of the run carries a mark by which
 * a successor finds it, and checks after taking the mark that the lease still stands. So whichever way a frozen
 * process and its successor interleave, a connection is either ended or refused.
 */
public abstract class JobLocks implements Seat {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Logger LOG = LoggerFactory.getLogger(JobLocks.class);

    protected final Link control;
    private final String node;
    private final String job;

    protected JobLocks(Link control, String node, String job) {
        this.control = control;
        this.node = node;
        this.job = job;
    }

    /** Waits a little, for a process that is just ending. */
    protected abstract boolean tryLease();

    /** Marks the link, and then says whether the control session still has the lease. */
    protected abstract boolean join(Link link);

    /** Tells the holder of the lease and all marked sessions to end, and returns how many there were. */
    protected abstract int endRun();

    protected abstract void endWhenSilent();

    public final void lease(Links links) {
        if (!tryLease()) {
            throw TandemException.temporary(
                    "JOB_IN_USE",
                    node + ": another Tandem process is running job " + job
                            + "; use its daemon, with --server if need be");
        }
        links.admitBy(link -> {
            if (!join(link)) {
                link.abort();
                throw new DatabaseException(
                        DatabaseException.Kind.UNAVAILABLE,
                        "LEASE_LOST",
                        node,
                        "the session that held the job's lease has ended; the job starts again, here or on another daemon",
                        new SQLException("the lease is lost", "08006"));
            }
        });
    }

    public final Seat asSeat() {
        control.call(connection -> {
            connection.setNetworkTimeout(Runnable::run, (int) EXPIRY.toMillis());
            return true;
        });
        endWhenSilent();
        return this;
    }

    @Override
    public final void evict() {
        // A session that is rolling back may stay for long, but it writes no more.
        Instant deadline = Instant.now().plus(EXPIRY.dividedBy(4));
        try {
            while (endRun() > 0 && Instant.now().isBefore(deadline)) {
                LockSupport.parkNanos(POLL.toNanos());
            }
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            LOG.warn(
                    "{}: the last daemon's sessions cannot be ended; give all daemons one user ({})",
                    job,
                    e.getMessage());
        }
    }
}
