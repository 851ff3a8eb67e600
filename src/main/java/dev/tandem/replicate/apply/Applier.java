package dev.tandem.replicate.apply;

import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.log.ReaderBehindException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.Mark;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the source's transactions exactly once: each batch commits together with the checkpoint that passes it. */
public final class Applier {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final int MOST_TRANSACTIONS = 100_000;
    private static final long LARGE_BATCH = 512 << 10;
    private static final Duration LOCKING_SPELL = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration IDLE_CHECKPOINT_EVERY = Duration.ofSeconds(1);
    /** A one-way job is not told of DDL on its target. */
    private static final Duration TABLES_TRUSTED_FOR = Duration.ofSeconds(30);

    private final Ledger ledger;
    private final Arbiter arbiter;
    private final SchemaFollower schema;
    private final LogReader log;
    private final Tally tally;
    private final RecentCommits recent = new RecentCommits();
    private final Map<String, RuleCheck.Breach> parked = new HashMap<>();
    private volatile Checkpoint checkpoint;
    private int mostTransactions = MOST_TRANSACTIONS;
    private boolean careful;
    private long knownDdl;
    private Instant lockingUntil = Instant.EPOCH;
    private Instant tablesReadAt = Instant.EPOCH;
    private Instant committedAt = Instant.EPOCH;

    public Applier(
            Ledger ledger, Arbiter arbiter, SchemaFollower schema, LogReader log, Checkpoint checkpoint, Tally tally) {
        this.ledger = ledger;
        this.arbiter = arbiter;
        this.schema = schema;
        this.log = log;
        this.checkpoint = checkpoint;
        this.tally = tally;
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** A position of the source's log up to which nothing is left to apply. */
    public long settled() {
        long applied = checkpoint.applied().position();
        long read = log.position();
        return log.lastChange() <= applied ? Math.max(read, applied) : applied;
    }

    public boolean appliedOnlyWhatIsSeenBy(Snapshot snapshot) {
        return recent.allSeenBy(snapshot);
    }

    /** Applies every transaction up to a position that has been read, and none beyond it. */
    public void drainTo(long position) {
        for (boolean more = true; more; ) {
            boolean inDoubt = arbiter.sendable(position) < position;
            more = applyNext(position, () -> false) || inDoubt;
            if (inDoubt) {
                pause(Duration.ofMillis(1));
            }
        }
    }

    /** Applies one batch; false if there is none up to this position, or if a try has failed and no other is wanted. */
    public boolean applyNext(long readUpTo, BooleanSupplier givesUp) {
        long upTo = arbiter.sendable(readUpTo);
        careful = false;
        parked.clear();
        for (int tries = 0; ; tries++) {
            Optional<Batch> batch = Batch.next(log, checkpoint.applied().position(), upTo, mostTransactions);
            if (batch.isEmpty()) {
                return false;
            }
            if (succeeds(batch.get())) {
                return true;
            }
            ledger.rollback();
            arbiter.rolledBack();
            if (givesUp.getAsBoolean()) {
                return false;
            }
            // Holding no locks now, we can wait for as long as the target's reader needs.
            arbiter.targetLog().barrier(Log.NO_DEADLINE);
            pause(
                    tries < 3 || !batch.get().isSingle()
                            ? Duration.ZERO
                            : LONGEST_PAUSE.dividedBy(1 << Math.max(0, 14 - tries)));
        }
    }

    private boolean succeeds(Batch batch) {
        try {
            return attempt(batch);
        } catch (ReaderBehindException e) {
            tally.waitingFor(e.getMessage());
        } catch (DatabaseException e) {
            LOG.debug(
                    "{}: a batch of {} failed: {}",
                    ledger.route().label(),
                    batch.ids().size(),
                    e.getMessage());
            if (e.isRejection() && !careful) {
                careful = true;
            } else if (e.kind() == DatabaseException.Kind.CONTENTION) {
                tally.waitingFor("a lock on " + ledger.route().target().name());
                lockingUntil = Instant.now().plus(LOCKING_SPELL);
                shrink(batch);
            } else {
                throw e;
            }
        }
        return false;
    }

    private void shrink(Batch batch) {
        mostTransactions = Math.max(1, batch.ids().size() / 2);
    }

    private boolean attempt(Batch batch) {
        refreshTables();
        if (batch.hasStatements()) {
            schema.prepare(batch.pieces());
            // What the target has run up to now must be known as a rival.
            arbiter.targetLog().barrier(Log.NO_DEADLINE);
        }
        arbiter.prepareFor(batch.pieces(), arbiter.seenBy(batch.after() + 1));
        Instant began = Instant.now();
        boolean locking = Instant.now().isBefore(lockingUntil);
        Attempt attempt =
                new Attempt(ledger, arbiter, schema, log.trail(), batch, new Attempt.Manner(locking, careful, parked));
        if (batch.hasStatements()) {
            ledger.session().beginExcluding();
        } else {
            ledger.session().beginRows(batch.weight() >= LARGE_BATCH);
        }
        attempt.write();
        long barrier = arbiter.finalBarrier(Duration.between(began, Instant.now()));
        if (attempt.wasRaced(barrier, knownDdl)) {
            lockingUntil = Instant.now().plus(LOCKING_SPELL);
            LOG.debug(
                    "{}: a batch of {} was raced",
                    ledger.route().label(),
                    batch.ids().size());
            if (locking) {
                // Only a key that has no row escapes the locks, and a smaller batch has fewer of those.
                shrink(batch);
            }
            // The verdict that led to the parking may be different now.
            parked.clear();
            return false;
        }
        Map<String, RuleCheck.Breach> broken = attempt.brokenRules();
        if (!broken.isEmpty()) {
            if (batch.isSingle()) {
                broken.forEach((table, breach) -> parked.merge(table, breach, RuleCheck.Breach::and));
            }
            shrink(batch);
            return false;
        }
        if (arbiter.isTwoWay()) {
            ledger.store().checkpoints().addBatch(barrier, batch.end());
            keepTrail(batch);
        }
        commit(barrier, batch.end());
        schema.committed();
        recent.add(batch.ids());
        tally.applied(attempt.rows(), attempt.lost());
        mostTransactions = Math.min(MOST_TRANSACTIONS, mostTransactions + mostTransactions / 2 + 1);
        if (batch.isOversize() || batch.hasStatements()) {
            // The target's reader has to get past this batch, to answer the next one's barrier and to know its tables.
            arbiter.targetLog().barrier(Log.NO_DEADLINE);
            arbiter.forgetNames();
        }
        return true;
    }

    private void keepTrail(Batch batch) {
        if (batch.hasStatements()) {
            ledger.store().trail().forgetUpTo(checkpoint.floor().position());
            ledger.store()
                    .trail()
                    .add(log.trail().between(batch.after(), batch.end().position()));
        }
    }

    private void refreshTables() {
        long lastDdl = arbiter.targetLog().lastDdl();
        if (lastDdl != knownDdl || Instant.now().isAfter(tablesReadAt.plus(TABLES_TRUSTED_FOR))) {
            ledger.session().forgetTables();
            knownDdl = lastDdl;
            tablesReadAt = Instant.now();
        }
    }

    private void commit(long barrier, Mark applied) {
        log.requireWhole();
        Mark floor = checkpoint.floor().max(arbiter.floor(applied));
        Checkpoint next =
                checkpoint.movedTo(applied, floor, log.token(floor.position(), applied.position()), log.witness());
        ledger.store().checkpoints().move(checkpoint, next);
        if (arbiter.isTwoWay()) {
            arbiter.forgetOldBatches().ifPresent(ledger.store().checkpoints()::forgetBatchesBefore);
        }
        ledger.commit();
        arbiter.committed(barrier, applied);
        checkpoint = next;
        committedAt = Instant.now();
        log.release(next.floor().position());
    }

    /** Moves the checkpoint over a stretch without changes, so that the source can discard its log. */
    public void idle() {
        Mark read = log.mark();
        long applied = checkpoint.applied().position();
        if (Instant.now().isBefore(committedAt.plus(IDLE_CHECKPOINT_EVERY))
                || read.position() <= applied
                || log.lastChange() > applied
                || arbiter.sendable(read.position()) < read.position()) {
            return;
        }
        try {
            ledger.begin();
            if (arbiter.isTwoWay()) {
                ledger.store().checkpoints().extendBatch(arbiter.lastBarrier(), read);
            }
            commit(arbiter.lastBarrier(), read);
        } catch (DatabaseException e) {
            if (e.kind() != DatabaseException.Kind.CONTENTION) {
                throw e;
            }
            // A backup's lock, for example. The next call makes up for this one.
            ledger.rollback();
        }
    }

    private void pause(Duration time) {
        log.requireRunning();
        Instant end = Instant.now().plus(time);
        // The reader wakes this thread for each transaction.
        while (Instant.now().isBefore(end)) {
            LockSupport.parkNanos(Duration.between(Instant.now(), end).toNanos());
            log.requireRunning();
        }
    }
}
