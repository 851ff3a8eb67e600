package dev.tandem.replicate;

import dev.tandem.model.Conflict;
import dev.tandem.replicate.apply.Applier;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.RowRepair;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.resync.Opposite;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Runs a direction's repairs of single rows between its batches: those that people ask for, and the settling of counters. */
final class RowMender {
    private static final int ROWS_AT_ONCE = 1000;
    private static final Duration SETTLE_EVERY = Duration.ofSeconds(2);

    /** Without places, it asks for the counters to be settled now. */
    private record Request(Collection<Conflict.Place> places, CompletableFuture<RowRepair.Result> done) {}

    private final Ledger ledger;
    private final Applier applier;
    private final Arbiter arbiter;
    private final LogReader log;
    private final ReentrantLock turn;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private Instant settledAt = Instant.EPOCH;

    /** {@code turn} keeps the two directions from repairing one row towards each other. */
    RowMender(Ledger ledger, Applier applier, Arbiter arbiter, LogReader log, ReentrantLock turn) {
        this.ledger = ledger;
        this.applier = applier;
        this.arbiter = arbiter;
        this.log = log;
        this.turn = turn;
    }

    /** May be called from any thread. */
    CompletableFuture<RowRepair.Result> ask(Collection<Conflict.Place> places) {
        Request request = new Request(places, new CompletableFuture<>());
        requests.add(request);
        return request.done();
    }

    void step(Opposite opposite) {
        Request request = requests.peek();
        boolean due = arbiter.isTwoWay() && ledger.isSettling() && Instant.now().isAfter(settledAt.plus(SETTLE_EVERY));
        if ((request == null && !due) || !turn.tryLock()) {
            return;
        }
        try {
            log.pin(true);
            arbiter.targetLog().pin(true);
            RowRepair.Result result = request == null || request.places().isEmpty()
                    ? settle(opposite)
                    : new RowRepair(ledger, applier, arbiter, log, true).run(request.places(), opposite.settled());
            if (request != null) {
                requests.remove(request);
                request.done().complete(result);
            }
        } finally {
            log.pin(false);
            arbiter.targetLog().pin(false);
            turn.unlock();
        }
    }

    private RowRepair.Result settle(Opposite opposite) {
        List<Conflict> newest = ledger.store().conflicts().list(Conflict.State.SETTLING, null, 1, false);
        ledger.settling(!newest.isEmpty());
        // Records that are added meanwhile wait for the next turn.
        for (long done = 0; !newest.isEmpty() && done < newest.get(0).number(); ) {
            List<Conflict> rows = ledger.store().conflicts().unsettled(done, ROWS_AT_ONCE);
            if (rows.isEmpty()) {
                break;
            }
            String objection = new RowRepair(ledger, applier, arbiter, log, false)
                    .run(rows.stream().map(Conflict::place).toList(), opposite.settled())
                    .objection();
            if (!objection.isEmpty()) {
                giveUp(rows, objection);
            }
            done = rows.get(rows.size() - 1).number();
        }
        settledAt = Instant.now();
        return RowRepair.Result.NOTHING;
    }

    private void giveUp(List<Conflict> rows, String objection) {
        ledger.tryTransaction(applier.checkpoint(), () -> {
            ledger.store()
                    .conflicts()
                    .forgetUnsettled(rows.stream().map(Conflict::place).toList());
            rows.stream()
                    .map(row -> row.place().table())
                    .distinct()
                    .flatMap(name -> ledger.catalog().find(name).stream())
                    .forEach(table -> ledger.outOfSync(
                            table.object().id(),
                            table.topName(),
                            "its counters could not be settled: " + objection,
                            true));
        });
    }
}
