package dev.tandem.campaign;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Makes the changes last as long as the faults do: the writers never stop, but slow down when they are ahead. */
final class Pace {
    /** A little less than a kill and the rest behind it take. */
    private static final Duration PER_KILL = Duration.ofSeconds(2);

    private static final Duration SLOWEST = Duration.ofMillis(2);
    private static final int SLOWDOWN = 4;

    private final Duration perChange;
    private final AtomicLong changes = new AtomicLong();
    private volatile long quota;
    private volatile boolean duel;

    Pace(int kills, long changes) {
        Duration even = PER_KILL.multipliedBy(kills).dividedBy(Math.max(1, changes));
        this.perChange = even.compareTo(SLOWEST) < 0 ? even : SLOWEST;
    }

    /** Counts rows that were inserted, updated or deleted for certain, and returns the time that all writers together may take for them. */
    Duration committed(int rows) {
        return perChange.multipliedBy((long) rows * (changes.addAndGet(rows) > quota && !duel ? SLOWDOWN : 1));
    }

    long changes() {
        return changes.get();
    }

    /** In a duel every transaction writes hot keys, and no DDL makes the job wait for its readers. */
    void duel(boolean on) {
        duel = on;
    }

    boolean isDuel() {
        return duel;
    }

    void allow(long total) {
        quota = total;
    }
}
