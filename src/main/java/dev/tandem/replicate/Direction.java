package dev.tandem.replicate;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.Conflict;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import dev.tandem.pipeline.EventEntries;
import dev.tandem.pipeline.EventStop;
import dev.tandem.replicate.apply.Applier;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.apply.RowRepair;
import dev.tandem.replicate.apply.Tally;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.forward.EventApplier;
import dev.tandem.replicate.forward.Forwarder;
import dev.tandem.replicate.forward.Releaser;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.resync.CopyProgress;
import dev.tandem.replicate.resync.CopyRounds;
import dev.tandem.replicate.resync.Opposite;
import dev.tandem.schema.Catalog;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.CopyMode;
import dev.tandem.state.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One direction of a running job: a thread that applies batches, copies tables and runs what it is asked to. */
final class Direction implements Opposite {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration POLL_WITH_WORK_LEFT = Duration.ofMillis(2);
    /** While the reader works through a backlog, large batches fold better than the small ones it could hand over. */
    private static final Duration READER_IS_BEHIND = Duration.ofMillis(100);

    private static final Duration LONGEST_LINGER = Duration.ofMillis(300);
    /** A batch costs both servers a dozen statements however small it is, which the application would pay for. */
    private static final Duration PACE = Duration.ofMillis(20);

    private static final Duration REPORT_CONFLICTS_EVERY = Duration.ofSeconds(10);

    private record Request(Runnable work, CompletableFuture<Boolean> done) {}

    private final Ledger ledger;
    private final Catalog catalog;
    private final LogReader log;
    private final Arbiter arbiter;
    private final Tally tally;
    private final Applier applier;
    private final CopyProgress progress;
    private final CopyRounds copies;
    private final Releaser releaser;
    private final RowMender mender;
    private volatile Opposite opposite = Opposite.NONE;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Thread thread;
    private final Pauses pauses;
    private volatile boolean draining;

    /** Each is set before the thread asks whether it may go on, so whoever has halted it and then sees it unset is safe. */
    private volatile boolean working;

    private volatile boolean inBatch;
    private long lossesReported;
    private Instant reportedAt = Instant.EPOCH;
    private Instant batchStartedAt = Instant.now();
    private long notBefore = System.nanoTime();

    Direction(
            Ledger ledger,
            Catalog catalog,
            Checkpoint checkpoint,
            LogReader log,
            Arbiter arbiter,
            CopyRounds.Shared shared,
            Tally tally,
            Pauses pauses) {
        this.pauses = pauses;
        this.ledger = ledger;
        this.catalog = catalog;
        this.log = log;
        this.arbiter = arbiter;
        this.tally = tally;
        this.applier = new Applier(
                ledger,
                arbiter,
                new Forwarder(ledger, catalog, log::requireRunning, () -> opposite.openEvents()),
                log,
                checkpoint,
                tally);
        this.releaser = new Releaser(ledger, catalog);
        this.progress = new CopyProgress(tally);
        this.copies = new CopyRounds(ledger, catalog, applier, arbiter, log, shared, progress);
        this.mender = new RowMender(ledger, applier, arbiter, log, shared.turn());
        this.lossesReported = tally.writesLost();
    }

    /** Only ends by throwing. */
    void run(Opposite other) {
        opposite = other;
        Thread self = Thread.currentThread();
        thread = self;
        try (arbiter) {
            log.pulse();
            tally.waitingFor(
                    arbiter.isTwoWay()
                            ? "the end of the log of " + route().target().name()
                            : "");
            arbiter.targetLog().barrier(Log.NO_DEADLINE);
            tally.waitingFor("");
            while (true) {
                log.requireRunning();
                serveRequests();
                working = true;
                boolean halted = isHalted();
                boolean moved = !halted && step();
                working = false;
                if (halted) {
                    LockSupport.parkNanos(POLL.toNanos());
                } else if (!moved) {
                    rest(self);
                }
                reportLosses();
            }
        } catch (EventStop stop) {
            ledger.rollback();
            ledger.tryTransaction(applier.checkpoint(), () -> stop.records().forEach(ledger.events()::record));
            throw EventEntries.stop(route().job().name(), stop.records().get(0));
        }
    }

    /** Returns whether it got anywhere. */
    private boolean step() {
        // Repairs and copies need the end of the log, and only applying makes room for that.
        boolean hasRoom = !log.waitsForRoom();
        if (hasRoom) {
            mender.step(opposite);
        }
        boolean released = releaser.step(applier.checkpoint());
        // A released table's rows may need the events that are released after its own.
        boolean copied = hasRoom && !released && copies.runIfDue(opposite);
        Set<String> due = ledger.isCopying() ? Set.of() : dueDeferrals();
        if (!due.isEmpty()) {
            ledger.tryTransaction(applier.checkpoint(), () -> new EventApplier(ledger).applyDeferred(catalog, due));
        }
        return applyNext() || copied || released;
    }

    private boolean isHalted() {
        return draining || isPaused();
    }

    boolean isPaused() {
        return pauses.towards(route().target()).isPresent();
    }

    /** Whether it may still write to the users' tables, though it is paused. */
    boolean isWorking() {
        return working;
    }

    /** Begins no further batch. */
    void drain() {
        draining = true;
    }

    boolean hasBatchInHand() {
        return inBatch;
    }

    /** A table that is held has yet to get the rows that its deferred events need. */
    private Set<String> dueDeferrals() {
        return ledger.isComplete()
                ? Set.of()
                : ledger.committedDeferrals().stream()
                        .filter(id -> catalog.locate(id)
                                .filter(object -> stateOf(object.top().id()).isHeld())
                                .isEmpty())
                        .collect(Collectors.toSet());
    }

    CompletableFuture<Boolean> decide(List<EventRecord> decided) {
        return submit(unused -> releaser.take(decided));
    }

    boolean hasCarriedOutDecisions() {
        return releaser.isIdle();
    }

    @Override
    public Collection<EventRecord> openEvents() {
        return ledger.events().committed();
    }

    private boolean applyNext() {
        if (log.behindBy().compareTo(READER_IS_BEHIND) > 0
                && Instant.now().isBefore(batchStartedAt.plus(LONGEST_LINGER))) {
            return false;
        }
        for (long early = notBefore - System.nanoTime(); early > 0; early = notBefore - System.nanoTime()) {
            LockSupport.parkNanos(early);
        }
        long began = System.nanoTime();
        long waiting = log.lastChange();
        batchStartedAt = Instant.now();
        inBatch = true;
        boolean applied = !isHalted() && applier.applyNext(log.position(), this::isHalted);
        inBatch = false;
        if (applied && applier.checkpoint().applied().position() >= waiting) {
            notBefore = began + PACE.toNanos();
        }
        return applied;
    }

    private void rest(Thread self) {
        applier.idle();
        log.onProgress(() -> LockSupport.unpark(self));
        if (log.lastChange() > applier.checkpoint().applied().position() || ledger.isCopying()) {
            log.onProgress(() -> {});
            LockSupport.parkNanos(POLL_WITH_WORK_LEFT.toNanos());
        } else {
            LockSupport.parkNanos(POLL.toNanos());
            log.onProgress(() -> {});
        }
    }

    private void serveRequests() {
        for (Request request = requests.peek();
                request != null && ledger.tryTransaction(applier.checkpoint(), request.work());
                request = requests.peek()) {
            requests.remove(request);
            request.done().complete(true);
        }
    }

    private void reportLosses() {
        long lost = tally.writesLost() - lossesReported;
        if (lost > 0 && Instant.now().isAfter(reportedAt.plus(REPORT_CONFLICTS_EVERY))) {
            route().info()
                    .write(
                            route().label(),
                            List.of(InfoEntry.now(
                                    InfoCode.CONFLICTS_SETTLED,
                                    "%d %s on %s lost to writes on %s; see 'tandem conflicts list %s --all'"
                                            .formatted(
                                                    lost,
                                                    lost == 1 ? "write" : "writes",
                                                    route().source().name(),
                                                    route().target().name(),
                                                    route().job().name()))));
            lossesReported += lost;
            reportedAt = Instant.now();
        }
    }

    /** Changes table states on this direction's own thread. */
    CompletableFuture<Boolean> submit(Consumer<Ledger> work) {
        Request request = new Request(() -> work.accept(ledger), new CompletableFuture<>());
        requests.add(request);
        LockSupport.unpark(thread);
        return request.done();
    }

    CompletableFuture<RowRepair.Result> mend(Collection<Conflict.Place> places) {
        CompletableFuture<RowRepair.Result> result = mender.ask(places);
        LockSupport.unpark(thread);
        return result;
    }

    /** Done after one try, which leaves out the rows that are being written. */
    CompletableFuture<?> settleCounters() {
        return arbiter.isTwoWay() && ledger.isSettling() ? mend(List.of()) : CompletableFuture.completedFuture(true);
    }

    /** Whether it has changes that it could apply without reading any further. */
    boolean canGoOn() {
        return log.lastChange() > applier.checkpoint().applied().position()
                && !log.isAwaited()
                && !(arbiter.targetLog() instanceof LogReader other && other.waitsForRoom());
    }

    Route route() {
        return ledger.route();
    }

    Catalog catalog() {
        return catalog;
    }

    LogReader log() {
        return log;
    }

    /** Whether nothing is left to do but what waits for a person. */
    boolean isComplete() {
        long revision = ledger.revision();
        return releaser.isIdle()
                && ledger.committedStates().entrySet().stream()
                        .noneMatch(table -> table.getValue().isCopying()
                                && catalog.locate(table.getKey())
                                        .filter(found -> opposite.stateOf(found.topName())
                                                .holdsRowsBack())
                                        .isEmpty())
                && dueDeferrals().isEmpty()
                && revision == ledger.revision();
    }

    @Override
    public long settled() {
        return applier.settled();
    }

    TableState stateOf(String tableId) {
        return ledger.committedStates().getOrDefault(tableId, TableState.LIVE);
    }

    @Override
    public TableState stateOf(TableName table) {
        return catalog.find(table).map(found -> stateOf(found.object().id())).orElse(TableState.LIVE);
    }

    DirectionStatus status() {
        List<DirectionStatus.Table> tables = new ArrayList<>();
        ledger.committedStates().forEach((id, state) -> {
            CopyProgress.OfTable copy = progress.of(id);
            boolean started = state.isCopying() && state.planned();
            tables.add(new DirectionStatus.Table(
                    catalog.locate(id).map(Located::toString).orElse(id),
                    state.status().label(),
                    state.reason().isEmpty() ? "some of its DDL was not applied; see the info file" : state.reason(),
                    started ? copy.percent() : 0,
                    started ? copy.rows() : 0,
                    state.copyMode() != CopyMode.NONE));
        });
        tables.sort(Comparator.comparing(DirectionStatus.Table::name));
        int live = (int) catalog.tables().stream()
                .filter(table -> stateOf(table.object().id()).status() == TableState.Status.LIVE)
                .count();
        return new DirectionStatus(
                route().source().name(),
                route().target().name(),
                settled(),
                lag().toMillis() / 1000.0,
                isPaused(),
                waitingFor(),
                tally.rowsApplied(),
                tally.rowsCopied(),
                tally.writesLost(),
                live,
                tables,
                openEvents().stream()
                        .filter(record -> record.outcome().blocks())
                        .count(),
                openEvents().stream()
                        .filter(record -> record.outcome() == EventOutcome.FAILED)
                        .count(),
                ledger.parkedRows());
    }

    private String waitingFor() {
        return pauses.towards(route().target())
                .map(cause -> "'tandem resume " + route().job().name() + "', " + cause)
                .orElseGet(() -> log.waitsForRoom() ? "room in its scratch-budget" : tally.waitingFor());
    }

    private Duration lag() {
        Iterator<Transaction> pending = log.between(
                        applier.checkpoint().applied().position(), log.position())
                .iterator();
        if (!pending.hasNext()) {
            return log.behindBy();
        }
        Duration age = Duration.between(pending.next().time(), Instant.now());
        return age.isNegative() ? Duration.ZERO : age;
    }
}
