package dev.tandem.replicate.resync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.KeyRange;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.log.ReaderBehindException;
import dev.tandem.scan.RangeRunner;
import dev.tandem.spi.BulkWriter;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.CopyMode;
import dev.tandem.state.JobState;
import dev.tandem.state.TableStateStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Copies chunks from a snapshot, each in a transaction of its own that also ticks the chunk off. */
final class ChunkWorker implements RangeRunner.Worker<TableStateStore.Chunk> {
    /**
     * What the workers of one round share.
     *
     * @param seen how much of the target's log the snapshot had applied
     * @param failures why a table cannot be copied, by its id
     */
    record Round(
            Route route,
            Arbiter arbiter,
            LogReader sourceLog,
            Checkpoint checkpoint,
            Snapshot snapshot,
            long seen,
            Path scratch,
            Map<String, TableCopy> tables,
            Map<String, String> failures,
            CopyProgress progress) {}

    private enum Way {
        /** Delete the range and load it. */
        LOAD,
        /** Write only what differs. */
        PATCH,
        /** The same, with all deletes before all inserts, for rows that swap unique values. */
        EXCHANGE
    }

    private final Round round;
    private final Arbiter arbiter;
    private final TargetSession session;
    private final JobState store;
    private Snapshot reader;

    ChunkWorker(Round round) {
        this.round = round;
        this.arbiter = round.arbiter();
        this.session = round.route().target().session();
        this.store = JobState.of(round.route().target(), session::state);
        this.reader = round.snapshot().share();
    }

    @Override
    public void run(TableStateStore.Chunk chunk) {
        TableCopy table = requireNonNull(round.tables().get(chunk.tableId()));
        if (!round.failures().containsKey(chunk.tableId())) {
            run(chunk, table, table.mode() == CopyMode.FILL && !hasUnsentWrites(table) ? Way.LOAD : Way.PATCH);
        }
    }

    /** A chunk that is neither done nor failed is left for the next round. */
    private void run(TableStateStore.Chunk chunk, TableCopy table, Way way) {
        try {
            if (table.shape().isKeyless()) {
                session.beginExcluding();
            } else {
                session.begin();
            }
            store.checkpoints().hold(round.checkpoint());
            Snapshot.Lines lines = reader.read(table.shape(), chunk.range());
            Sieve sieve = round.route().crossesEngines()
                    ? new Sieve(lines, table.shape(), session.rows(table.shape()), round.route())
                    : null;
            lines = requireNonNullElse(sieve, lines);
            long rows = way == Way.LOAD ? load(chunk.range(), table, lines) : repair(chunk.range(), table, way, lines);
            if (rows < 0 || mayHaveReadAnotherTable()) {
                session.rollback();
                return;
            }
            if (sieve != null) {
                sieve.park(store.conflicts()).ifPresent(reason -> store.tables().noteParked(chunk, reason));
            }
            store.tables().finish(chunk);
            session.commit();
            round.progress().copied(chunk.tableId(), rows);
        } catch (MisfitException e) {
            startOver();
            round.failures().put(chunk.tableId(), e.reason());
        } catch (DatabaseException e) {
            if (e.kind() == DatabaseException.Kind.UNAVAILABLE) {
                throw e;
            }
            startOver();
            if (e.kind() == DatabaseException.Kind.DATA && way == Way.PATCH) {
                run(chunk, table, Way.EXCHANGE);
            } else if (e.isRejection() && !(way == Way.LOAD && hasUnsentWrites(table))) {
                round.failures().put(chunk.tableId(), e.reason());
            }
        } catch (TandemException e) {
            if (!(e instanceof ReaderBehindException) && !e.code().equals(Snapshot.OUTDATED)) {
                throw e;
            }
            startOver();
        }
    }

    /** Without an exact snapshot, a query goes by the names and types of its own moment. */
    private boolean mayHaveReadAnotherTable() {
        if (round.route().source().hasExactSnapshots()) {
            return false;
        }
        round.sourceLog().barrier(Log.NO_DEADLINE);
        return round.sourceLog().lastSchemaChange()
                > round.checkpoint().applied().position();
    }

    /** The reader may be in the middle of a range, or in a failed transaction. */
    private void startOver() {
        session.rollback();
        reader.close();
        reader = round.snapshot().share();
        arbiter.targetLog().barrier(Log.NO_DEADLINE);
    }

    private boolean hasUnsentWrites(TableCopy table) {
        return arbiter.lastWrite(table.shape().name()) > round.seen();
    }

    /** The source will soon be changed by such a statement, so its snapshot is no longer what the target should be. */
    private boolean hasUnsentStatements(TableCopy table, long upTo) {
        Log local = arbiter.targetLog();
        return local.lastDdl() > round.seen()
                || (hasUnsentWrites(table)
                        && arbiter.statementsAfter(round.seen(), upTo)
                                .anyMatch(statement -> statement instanceof Truncation truncation
                                        && truncation.tables().stream()
                                                .anyMatch(emptied -> emptied.name()
                                                        .equals(table.shape().name()))));
    }

    private long load(KeyRange range, TableCopy table, Snapshot.Lines lines) {
        long rows = session.bulk(table.shape()).replace(range, lines);
        arbiter.barrier();
        return hasUnsentWrites(table) ? -1 : rows;
    }

    private long repair(KeyRange range, TableCopy table, Way way, Snapshot.Lines lines) {
        TableShape shape = table.shape();
        try (Differences differences = new Differences(round.scratch())) {
            BulkWriter.Compared compared = session.bulk(shape).differences(range, lines, differences::add);
            Repair repair = new Repair(session, store.conflicts(), round.route(), table, differences.finish());
            repair.lock();
            long horizon = arbiter.barrier();
            if (hasUnsentStatements(table, horizon)) {
                return -1;
            }
            BooleanSupplier raced = () -> arbiter.raced(
                    repair.pieces(),
                    List.of(shape.name()),
                    UnaryOperator.identity(),
                    new TreeMap<>(Map.of(0L, horizon)),
                    arbiter.barrier());
            try {
                session.attempt(() -> repair.write(
                        () -> arbiter.standing(
                                shape, round.checkpoint().applied().position(), round.seen(), horizon, compared.saw()),
                        way == Way.EXCHANGE));
            } catch (DatabaseException e) {
                if (!e.isRejection() || !raced.getAsBoolean()) {
                    throw e;
                }
            }
            return raced.getAsBoolean() ? -1 : compared.rows();
        }
    }

    @Override
    public void close() {
        reader.close();
        session.close();
    }
}
