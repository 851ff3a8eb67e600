package dev.tandem.replicate.conflict;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.state.Mark;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** For any write on a node, how much of the peer's log had been applied there before it. */
public final class AppliedHistory {
    private final NavigableMap<Long, Mark> byBarrier;
    private long doubtFrom = Long.MAX_VALUE;

    public AppliedHistory(NavigableMap<Long, Mark> batches) {
        this.byBarrier = new TreeMap<>(batches);
    }

    /** For the source of a one-way job, where nothing is applied. */
    public static AppliedHistory none() {
        return new AppliedHistory(new TreeMap<>(Map.of(0L, new Mark(0, 0))));
    }

    public synchronized Mark seenBy(long position) {
        return requireNonNullElse(byBarrier.lowerEntry(position), byBarrier.firstEntry())
                .getValue();
    }

    synchronized long lastBarrier() {
        return byBarrier.lastKey();
    }

    /** Writes beyond this position may or may not turn out to have seen a batch that is about to commit. */
    synchronized long doubtFrom() {
        return doubtFrom;
    }

    synchronized void doubt(long from) {
        doubtFrom = from;
    }

    synchronized void committed(long barrier, Mark applied) {
        byBarrier.put(barrier, applied);
        doubtFrom = Long.MAX_VALUE;
    }

    /** Drops what no write beyond this position needs. If there was any, returns the oldest barrier that stays. */
    synchronized Optional<Long> forgetUpTo(long position) {
        Optional<Long> oldest =
                Optional.ofNullable(byBarrier.floorKey(position)).filter(barrier -> barrier > byBarrier.firstKey());
        oldest.ifPresent(barrier -> byBarrier.headMap(barrier).clear());
        return oldest;
    }
}
