package dev.tandem.replicate.conflict;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.log.Log;
import dev.tandem.state.DdlStep;
import dev.tandem.state.Mark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One direction's part in the conflict protocol, which docs/design.md explains. In a one-way job it finds no rivals. */
public final class Arbiter implements AutoCloseable {
    /** A batch holds locks while it waits, and the heartbeat may be queued behind the application. */
    private static final Duration BARRIER_DEADLINE = Duration.ofSeconds(10);

    /** Less than a session may idle in a transaction. */
    private static final Duration LONGEST_BARRIER = Duration.ofSeconds(50);

    private final Peer source;
    private final Peer target;
    private final boolean twoWay;
    private final Policies policies;
    private final WriteIndex index;
    private final CounterIndex counts;

    /** The tables that the open transaction has made or renamed, of which the target's log does not know yet. */
    private final Map<TableName, String> newNames = new ConcurrentHashMap<>();

    public Arbiter(Peer source, Peer target, Policies policies, Path indexFile, int indexCapacity) {
        this.source = source;
        this.target = target;
        this.twoWay = target.log() != Log.UNREAD;
        this.policies = policies;
        this.index = new WriteIndex(target.log(), indexFile, indexCapacity);
        this.counts = new CounterIndex(target.log(), Path.of(indexFile + "-counts"), policies::counters);
    }

    public Policies policies() {
        return policies;
    }

    /** What the target's log knows a table by, under whichever name it was written. */
    public String idOnTarget(TableName table) {
        return !twoWay
                ? ""
                : requireNonNullElseGet(
                        newNames.get(table), () -> target.log().trail().idOf(table));
    }

    /** Until {@link #forgetNames}, these tables have these ids; a new table has the empty one. */
    public void name(Map<TableName, String> ids) {
        newNames.putAll(ids);
    }

    /** Call once the target's log has told of them, or the transaction is undone. */
    public void forgetNames() {
        newNames.clear();
    }

    /** The position of the target's last write of its own to a table. */
    public long lastWrite(TableName table) {
        return target.log().lastWrite(idOnTarget(table));
    }

    /** The target's DDL up to {@code upTo} that stands beside the source's writes right after {@code applied}. */
    public Rivals rivals(long applied, long upTo, boolean sameProduct) {
        List<DdlStep> unseen = target.log().trail().between(seenBy(applied + 1), upTo).stream()
                .filter(step -> !step.echo())
                .toList();
        return new Rivals(
                unseen,
                unseen.isEmpty() ? List.of() : source.log().trail().between(0, applied),
                (own, rival) -> own.position()
                        > target.history().seenBy(rival.position()).position(),
                sameProduct);
    }

    public boolean isTwoWay() {
        return twoWay;
    }

    public Log targetLog() {
        return target.log();
    }

    /** How much of the target's log the source had applied before its write at this position. */
    public long seenBy(long sourcePosition) {
        return source.history().seenBy(sourcePosition).position();
    }

    /** Cuts a stretch of the source's log, as read before the call, short of a batch in doubt there. */
    public long sendable(long readUpTo) {
        return Math.min(readUpTo, source.history().doubtFrom());
    }

    /** After it, every write that the target committed before the call is known. */
    public long barrier() {
        return target.log().barrier(BARRIER_DEADLINE);
    }

    /**
     * The last barrier of a batch, which is in doubt until {@link #committed} or {@link #rolledBack}.
     *
     * @param worked for how long the batch has been writing; the server has to decode all that first
     */
    public long finalBarrier(Duration worked) {
        target.history().doubt(target.log().position());
        return target.log().barrier(Collections.min(List.of(BARRIER_DEADLINE.plus(worked), LONGEST_BARRIER)));
    }

    public void rolledBack() {
        target.history().doubt(Long.MAX_VALUE);
        forgetNames();
    }

    public void committed(long barrier, Mark applied) {
        target.history().committed(barrier, applied);
        index.forgetUpTo(seenBy(applied.position() + 1));
    }

    /** The barrier of the last batch, which a stretch without changes is counted to. */
    public long lastBarrier() {
        return target.history().lastBarrier();
    }

    /** If some batches are no longer needed, returns the oldest barrier that is. */
    public Optional<Long> forgetOldBatches() {
        return target.history().forgetUpTo(target.log().keptFrom());
    }

    /**
     * Where the source's log must be kept from: its oldest write that a target write has not seen, among the target
     * writes that a pending source write has not seen.
     */
    public Mark floor(Mark applied) {
        return twoWay ? applied.min(target.history().seenBy(seenBy(applied.position() + 1) + 1)) : applied;
    }

    /** Whether the target has written to the table within the stretch of its log that is still kept. */
    public boolean wroteLately(TableName table) {
        return lastWrite(table) > target.log().keptFrom();
    }

    /** The same for any table. Call after a barrier. */
    public boolean wroteLately() {
        return target.log().lastChange() > target.log().keptFrom();
    }

    /** Call before a batch's transaction opens. Indexing a long backlog takes minutes, and a server ends a transaction that idles. */
    public void prepareFor(Iterable<Transaction> incoming, long seen) {
        if (!twoWay) {
            return;
        }
        Set<TableShape> tables = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Transaction piece : incoming) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row
                        && tables.add(row.table())
                        && !row.table().isKeyless()
                        && lastWrite(row.table().name()) > seen) {
                    cover(row.table(), seen, target.log().position());
                }
            }
        }
    }

    private void cover(TableShape table, long seen, long upTo) {
        index.cover(seen, upTo);
        if (policies.counters(table).isPresent()) {
            counts.cover(seen, upTo);
        }
    }

    /** One that knows the target's writes between these positions. */
    public Judge judge(TableShape table, long seen, long upTo) {
        cover(table, seen, upTo);
        return new Judge(source, target, table, idOnTarget(table.name()), policies, index, counts);
    }

    /**
     * Whether the target wrote a key of these changes after they were judged.
     *
     * @param arriving gives a change as it was written
     * @param horizons how much of the target's log was known, from the change with each number on
     */
    public boolean raced(
            Iterable<Transaction> incoming,
            Collection<TableName> tables,
            UnaryOperator<RowChange> arriving,
            NavigableMap<Long, Long> horizons,
            long upTo) {
        Map<TableName, Map<Row, Long>> written = new HashMap<>();
        for (TableName table : tables) {
            target.forEachWrite(idOnTarget(table), horizons.firstEntry().getValue(), upTo, (piece, row) -> {
                if (!row.table().isKeyless()) {
                    row.forEachKey(key -> written.computeIfAbsent(table, name -> new HashMap<>())
                            .put(key, piece.position()));
                }
            });
        }
        if (written.isEmpty()) {
            return false;
        }
        long number = 0;
        for (Transaction piece : incoming) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row
                        && lastWrite(arriving.apply(row), written)
                                > requireNonNullElse(horizons.floorEntry(number), horizons.firstEntry())
                                        .getValue()) {
                    return true;
                }
                number++;
            }
        }
        return false;
    }

    private static long lastWrite(RowChange change, Map<TableName, Map<Row, Long>> byTable) {
        Map<Row, Long> written = byTable.get(change.table().name());
        return written == null
                ? 0
                : Math.max(
                        written.getOrDefault(change.table().keyOf(change.row()), 0L),
                        change.before() == null
                                ? 0
                                : written.getOrDefault(change.table().keyOf(change.before()), 0L));
    }

    /** The target's own DDL and truncations beyond a position. */
    public Stream<Change> statementsAfter(long seen, long upTo) {
        return StreamSupport.stream(target.log().between(seen, upTo).spliterator(), false)
                .flatMap(piece -> piece.changes().stream())
                .filter(change -> change instanceof Truncation || (change instanceof SchemaChange ddl && !ddl.echo()));
    }

    /** The DDL that the other direction has applied to the source beyond a position. */
    public Stream<Change> echoesOnSourceAfter(long position) {
        return !twoWay
                ? Stream.empty()
                : StreamSupport.stream(
                                source.log()
                                        .between(position, source.log().barrier(BARRIER_DEADLINE))
                                        .spliterator(),
                                false)
                        .flatMap(piece -> piece.changes().stream())
                        .filter(change -> change instanceof SchemaChange ddl && ddl.echo());
    }

    /**
     * May be called from any thread.
     *
     * @param applied where in the source's log the TRUNCATE or the snapshot stands
     * @param counted the transactions whose keyless rows the caller has seen
     */
    public StandingWrites standing(TableShape table, long applied, long seen, long upTo, IntPredicate counted) {
        return new StandingWrites(
                source, target, table, idOnTarget(table.name()), policies, applied, seen, upTo, counted);
    }

    @Override
    public void close() {
        index.close();
        counts.close();
    }
}
