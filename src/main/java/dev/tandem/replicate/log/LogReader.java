package dev.tandem.replicate.log;

import dev.tandem.model.Change;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.state.Mark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;

/** Reads a node's log to its end, however far behind apply is. */
public final class LogReader implements Log, ChangeSource.Listener, AutoCloseable {
    private static final long FIRST_REMINDER_MILLIS = 25;
    private static final long LAST_REMINDER_MILLIS = 400;
    private static final long NO_ANSWER = -1;
    private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(100);

    private record Beat(long number, Instant sent, CompletableFuture<Long> position) {}

    private final String node;
    private final Capture capture;
    private final ChangeSource source;
    private final Backlog backlog;
    private final DdlTrail trail;
    private final Predicate<TableShape> needsOldRows;
    private final Map<String, AtomicLong> lastWrites = new ConcurrentHashMap<>();
    private final Queue<Beat> unanswered = new ConcurrentLinkedQueue<>();
    private final AtomicInteger awaiting = new AtomicInteger();
    private final AtomicLong beats = new AtomicLong();
    /** Sends the heartbeats, so that a commit that hangs cannot outlast a barrier's deadline. */
    private final ExecutorService sender;

    private final CompletableFuture<Long> ended = new CompletableFuture<>();
    private final List<Consumer<Transaction>> watchers = new CopyOnWriteArrayList<>();

    private long clock;
    private long released;
    private boolean pinned;
    private volatile long keptFrom;
    private volatile Mark read;
    private volatile long committed;
    private volatile long lastChange;
    private volatile long lastDdl;
    private volatile long lastStatement;
    private volatile long witness;
    private long storedWitness;
    private volatile boolean waitsForRoom;
    private volatile long lastSchemaChange;
    private volatile Runnable onProgress = () -> {};

    public LogReader(
            String node,
            Capture capture,
            ChangeSource source,
            Mark floor,
            Backlog backlog,
            DdlTrail trail,
            Predicate<TableShape> needsOldRows) {
        this.trail = trail;
        this.needsOldRows = needsOldRows;
        this.node = node;
        this.capture = capture;
        this.source = source;
        this.backlog = backlog;
        this.read = floor;
        this.clock = floor.time();
        this.released = floor.position();
        this.keptFrom = floor.position();
        this.sender = Executors.newSingleThreadExecutor(task -> new Thread(task, node + " heartbeat"));
    }

    /** Only ends by throwing. */
    public void run() {
        try {
            source.deliverTo(this);
        } catch (RuntimeException e) {
            end(e);
            throw e;
        }
    }

    /** The watcher hears of what is read from now on, on the reader's thread, until the result is run. */
    public Runnable watch(Consumer<Transaction> watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }

    public void onProgress(Runnable listener) {
        onProgress = listener;
    }

    @Override
    public void transaction(Transaction given) {
        awaitRoom();
        Transaction piece = lean(given);
        watchers.forEach(watcher -> watcher.accept(piece));
        // A node's later write must never lose to a rival that its earlier write has beaten.
        clock = Math.max(clock, piece.commitTime());
        backlog.append(piece.withCommitTime(clock));
        for (Change change : piece.changes()) {
            if (change instanceof RowChange row) {
                wrote(row.table(), piece);
            } else if (change instanceof Truncation truncation) {
                truncation.tables().forEach(table -> wrote(table, piece));
                lastStatement = piece.position();
            } else if (change instanceof SchemaChange statement) {
                trail.read(piece.position(), statement);
                lastStatement = piece.position();
                lastSchemaChange =
                        statement.drops().isEmpty() && statement.updates().isEmpty()
                                ? lastSchemaChange
                                : piece.position();
                lastDdl = statement.echo() ? lastDdl : piece.position();
            }
        }
        if (piece.last()) {
            lastChange = piece.position();
            read = new Mark(piece.position(), clock);
            onProgress.run();
        }
    }

    private void awaitRoom() {
        while (backlog.isFull()) {
            waitsForRoom = true;
            requireRunning();
            source.keepAlive();
            LockSupport.parkNanos(WAIT_FOR_ROOM.toNanos());
        }
        waitsForRoom = false;
    }

    /** Whether the reader stands still because the job's scratch budget is used up. */
    public boolean waitsForRoom() {
        return waitsForRoom;
    }

    /** Without the old rows that nothing needs. */
    private Transaction lean(Transaction piece) {
        List<Change> changes = piece.changes();
        for (int i = 0; i < changes.size(); i++) {
            if (changes.get(i) instanceof RowChange row
                    && row.before() != null
                    && row.after() != null
                    && !row.cascades()
                    && !needsOldRows.test(row.table())
                    && !row.moves()) {
                changes = changes == piece.changes() ? new ArrayList<>(changes) : changes;
                changes.set(i, RowChange.update(row.table(), null, row.row()));
            }
        }
        return changes == piece.changes()
                ? piece
                : new Transaction(piece.position(), piece.commitTime(), piece.id(), changes, piece.last());
    }

    private void wrote(TableShape table, Transaction piece) {
        lastWrites.computeIfAbsent(table.id(), id -> new AtomicLong()).lazySet(piece.position());
    }

    @Override
    public void heartbeat(long beat, long position) {
        read = new Mark(position, clock);
        for (Beat first = unanswered.peek(); first != null && first.number() <= beat; first = unanswered.peek()) {
            unanswered.remove(first);
            first.position().complete(position);
        }
        onProgress.run();
    }

    /** Sends a heartbeat, unless one is still being committed, so that the position moves while the job's tables are quiet. */
    public void pulse() {
        if (committed == beats.get()) {
            send();
        }
    }

    private synchronized Beat send() {
        Beat beat = new Beat(beats.incrementAndGet(), Instant.now(), new CompletableFuture<>());
        if (ended.isDone()) {
            return new Beat(beat.number(), beat.sent(), ended);
        }
        unanswered.add(beat);
        sender.execute(() -> {
            try {
                capture.heartbeat(beat.number());
                committed = beat.number();
            } catch (RuntimeException e) {
                end(e);
            }
        });
        return beat;
    }

    private synchronized void end(RuntimeException cause) {
        ended.completeExceptionally(cause);
        unanswered.forEach(beat -> beat.position().completeExceptionally(cause));
    }

    @Override
    public long barrier(Duration deadline) {
        int forEver = deadline.equals(NO_DEADLINE) ? 1 : 0;
        awaiting.addAndGet(forEver);
        try {
            return awaitBeat(deadline);
        } finally {
            awaiting.addAndGet(-forEver);
        }
    }

    private long awaitBeat(Duration deadline) {
        CompletableFuture<Long> answer = send().position();
        Instant end = Instant.now().plus(deadline);
        for (long millis = FIRST_REMINDER_MILLIS; ; millis = Math.min(2 * millis, LAST_REMINDER_MILLIS)) {
            long position = positionOf(answer.copy().completeOnTimeout(NO_ANSWER, millis, TimeUnit.MILLISECONDS));
            if (position != NO_ANSWER) {
                return position;
            }
            if (Instant.now().isAfter(end)) {
                throw new ReaderBehindException(node);
            }
            // A server's log sender can sleep through a commit, and then only wakes at the next one.
            pulse();
        }
    }

    /** Throws what ended the reading or the heartbeats, if anything has. */
    public void requireRunning() {
        if (ended.isDone()) {
            positionOf(ended);
        }
    }

    /** Call before a position is stored. */
    public void requireWhole() {
        source.requireWhole();
    }

    private static long positionOf(CompletableFuture<Long> beat) {
        try {
            return beat.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** For how long the oldest heartbeat has been on its way. */
    public Duration behindBy() {
        Beat oldest = unanswered.peek();
        return oldest == null ? Duration.ZERO : Duration.between(oldest.sent(), Instant.now());
    }

    public Mark mark() {
        return read;
    }

    @Override
    public long position() {
        return read.position();
    }

    @Override
    public long lastChange() {
        return lastChange;
    }

    @Override
    public Iterable<Transaction> between(long after, long upTo) {
        return backlog.between(after, upTo);
    }

    @Override
    public long lastWrite(String tableId) {
        AtomicLong position = lastWrites.get(tableId);
        return position == null ? 0 : position.get();
    }

    @Override
    public long lastDdl() {
        return lastDdl;
    }

    /** The position of the last DDL that changed the catalog, whoever ran it. */
    public long lastSchemaChange() {
        return lastSchemaChange;
    }

    public String token(long floor, long applied) {
        return source.token(floor, applied);
    }

    /** Call only with a floor that is stored: the node discards its log up to it. */
    public synchronized void release(long floor) {
        source.acknowledge(floor);
        released = floor;
        pin(pinned);
    }

    @Override
    public synchronized void pin(boolean pin) {
        pinned = pin;
        if (!pin) {
            keptFrom = released;
            backlog.discardUpTo(released);
            trail.forgetUpTo(released);
        }
    }

    @Override
    public long keptFrom() {
        return keptFrom;
    }

    @Override
    public synchronized void close() {
        end(TandemException.temporary("STOPPING", "the job is stopping"));
        sender.shutdown();
        backlog.close();
    }

    @Override
    public DdlTrail trail() {
        return trail;
    }

    /** The position of the last DDL or TRUNCATE. */
    public long lastStatement() {
        return lastStatement;
    }

    /** A number that the node has stored as a witness against a restore, in the part of its log that has been read. */
    public long witness() {
        return witness;
    }

    public void witnessFrom(long readAlready, long stored) {
        witness = readAlready;
        storedWitness = stored;
    }

    /** Stores the next number, and sends a heartbeat behind it. A standby need not have it before that has come back. */
    @SuppressWarnings("FutureReturnValueIgnored") // A heartbeat that fails ends the reader.
    public void raiseWitness(LongUnaryOperator store) {
        long stored = store.applyAsLong(storedWitness);
        storedWitness = stored;
        if (committed == beats.get()) {
            send().position().thenRun(() -> witness = stored);
        }
    }

    /** Whether one of the job's own threads waits for the reader to reach the end of the log. */
    public boolean isAwaited() {
        return awaiting.get() > 0;
    }
}
