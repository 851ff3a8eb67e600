package dev.tandem.replicate.log;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that a job's backlogs have in scratch files. */
public final class ScratchSpace {
    private final long budget;
    private final AtomicLong used = new AtomicLong();

    public ScratchSpace(long budget) {
        this.budget = budget;
    }

    void add(long bytes) {
        used.addAndGet(bytes);
    }

    public long used() {
        return used.get();
    }

    public long budget() {
        return budget;
    }

    public boolean isFull() {
        return used.get() >= budget;
    }
}
