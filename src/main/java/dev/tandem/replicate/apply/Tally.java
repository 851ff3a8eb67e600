package dev.tandem.replicate.apply;

import java.util.concurrent.atomic.AtomicLong;

/** What one direction has done since the daemon started. It outlives the job's restarts. */
public final class Tally {
    private final AtomicLong rowsApplied = new AtomicLong();
    private final AtomicLong rowsCopied = new AtomicLong();
    private final AtomicLong writesLost = new AtomicLong();
    private volatile String waitingFor = "";

    void applied(long rows, long lost) {
        rowsApplied.addAndGet(rows);
        writesLost.addAndGet(lost);
        waitingFor = "";
    }

    public void copied(long rows) {
        rowsCopied.addAndGet(rows);
    }

    public long rowsApplied() {
        return rowsApplied.get();
    }

    public long rowsCopied() {
        return rowsCopied.get();
    }

    public long writesLost() {
        return writesLost.get();
    }

    public String waitingFor() {
        return waitingFor;
    }

    public void waitingFor(String obstacle) {
        waitingFor = obstacle;
    }
}
