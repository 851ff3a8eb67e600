package dev.tandem.campaign;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What the application has asked one node to commit. A row's version is the number of the transaction that wrote it. */
final class Ledger {
    /** The version of a row that is not there. */
    static final long ABSENT = 0;

    record Key(String table, int id) {
        @Override
        public String toString() {
            return table + " " + id;
        }
    }

    /** {@code found} is the version that the writer saw under its lock, and {@code left} the one that it put there. */
    record Write(Key key, long found, long left) {}

    /** The server's commit time lies between {@code earliest} and {@code latest}, in microseconds. */
    static final class Commit {
        final long number;
        final int lines;
        final List<Write> writes;
        final long earliest;
        volatile long latest;
        /** Otherwise it is in doubt, and only the node can tell. */
        volatile boolean confirmed;

        private Commit(long number, int lines, List<Write> writes, long earliest) {
            this.number = number;
            this.lines = lines;
            this.writes = writes;
            this.earliest = earliest;
        }
    }

    private final long tick;
    private final AtomicLong numbers;
    private final List<Commit> commits = new ArrayList<>();
    private volatile long lastConfirmed;

    /** {@code tick} is how coarse the commit times in the node's log are, in microseconds. */
    Ledger(Side side, long tick) {
        this.tick = tick;
        this.numbers = new AtomicLong(side.first());
    }

    private static long now() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    long nextNumber() {
        return numbers.incrementAndGet();
    }

    /** Call while the rows are locked, so that the writes to each key are entered in their order. */
    synchronized Commit enter(long number, int lines, List<Write> writes) {
        Commit commit = new Commit(number, lines, writes, now() / tick * tick);
        commits.add(commit);
        return commit;
    }

    void answered(Commit commit, boolean confirmed) {
        commit.latest = now();
        commit.confirmed = confirmed;
        if (confirmed) {
            lastConfirmed = commit.number;
        }
    }

    long lastConfirmed() {
        return lastConfirmed;
    }

    synchronized List<Commit> commits() {
        return List.copyOf(commits);
    }
}
