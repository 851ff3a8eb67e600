package dev.tandem.replicate.apply;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.log.Log;
import dev.tandem.schema.cross.ValueMap;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import dev.tandem.state.ConflictStore;
import dev.tandem.state.CopyMode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One try at writing a batch inside the open transaction. */
final class Attempt {
    /** Beyond this, the application's deadlock check could find us waiting, and choose the application as its victim. */
    private static final Duration MAY_WAIT_FOR = Duration.ofMillis(700);

    /**
     * What earlier tries have shown to be needed.
     *
     * @param locking lock the keys and pass a barrier before judging, so that no local write can slip in
     * @param careful expect the target to reject something
     * @param parked the constraint that this batch would break, by table id
     */
    record Manner(boolean locking, boolean careful, Map<String, String> parked) {}

    private final Ledger ledger;
    private final Arbiter arbiter;
    private final SchemaFollower schema;
    private final Batch batch;
    private final Manner manner;
    private final long seen;
    private final TableAccess access;
    private final RuleCheck rules;
    private final Cascades cascades;
    private final Instant started = Instant.now();
    private final NavigableMap<Long, Long> horizons = new TreeMap<>();
    private final Map<String, String> broken = new HashMap<>();
    private Slice slice = new Slice();
    private long sliceStart;
    private long changeNumber;
    private long rows;
    private long lost;

    Attempt(Ledger ledger, Arbiter arbiter, SchemaFollower schema, Batch batch, Manner manner) {
        this.ledger = ledger;
        this.arbiter = arbiter;
        this.schema = schema;
        this.batch = batch;
        this.manner = manner;
        this.seen = arbiter.seenBy(batch.after() + 1);
        this.access = new TableAccess(ledger, arbiter, schema, batch.after());
        this.rules = new RuleCheck(ledger, arbiter, batch.isOversize());
        this.cascades = new Cascades(ledger, arbiter, access, rules, manner.careful());
        horizons.put(0L, arbiter.targetLog().position());
    }

    void write() {
        for (Transaction piece : batch.pieces()) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row) {
                    add(row, piece);
                } else {
                    flush();
                    run(change, piece);
                }
                changeNumber++;
            }
        }
        flush();
    }

    private void add(RowChange change, Transaction origin) {
        if (cascades.mustPrecede(change) || !slice.add(change, origin)) {
            flush();
            slice.add(change, origin);
        }
        cascades.add(change, origin);
    }

    private void run(Change statement, Transaction origin) {
        if (statement instanceof Truncation truncation) {
            schema.follow(truncation, tables -> Truncator.apply(tables, origin, ledger, arbiter, access));
        } else if (statement instanceof SchemaChange ddl) {
            // The statement may change the tables that the rows before it were written to.
            if (!rules.isEmpty()) {
                arbiter.barrier();
                broken.putAll(rules.broken());
            }
            Log local = arbiter.targetLog();
            schema.follow(ddl, new SchemaFollower.Rivalry(local.lastDdl() > seen, table -> {
                arbiter.barrier();
                return local.lastWrite(table) > seen;
            }));
        }
    }

    private void flush() {
        List<Slice.Part> parts = slice.parts();
        if (!parts.isEmpty()) {
            if (manner.locking()) {
                parts.forEach(part -> onTable(part, writer -> lock(part, writer, true)));
            }
            long horizon =
                    manner.locking() ? arbiter.barrier() : arbiter.targetLog().position();
            horizons.put(sliceStart, horizon);
            parts.forEach(part -> onTable(part, writer -> write(part, writer, horizon)));
            cascades.run();
        }
        slice = new Slice();
        sliceStart = changeNumber;
    }

    private void onTable(Slice.Part part, Consumer<RowWriter> work) {
        access.writerFor(part.table()).ifPresent(writer -> {
            if (!manner.careful()) {
                work.accept(writer);
                return;
            }
            try {
                ledger.session().attempt(() -> work.accept(writer));
            } catch (DatabaseException e) {
                if (!e.isRejection()) {
                    throw e;
                }
                access.misfit(part.table(), e.reason());
            }
        });
    }

    private boolean mayWait() {
        return batch.isSingle()
                || (ledger.route().target().traits().waitsSafely()
                        && Instant.now().isBefore(started.plus(MAY_WAIT_FOR)));
    }

    private void lock(Slice.Part part, RowWriter writer, boolean includingNew) {
        List<Row> keys = part.table().isKeyless() ? List.of() : part.keys(includingNew);
        if (!keys.isEmpty()) {
            writer.lock(keys, mayWait());
        }
    }

    private void write(Slice.Part part, RowWriter writer, long horizon) {
        TableShape table = part.table();
        if (!manner.locking() && !mayWait()) {
            lock(part, writer, false);
        }
        List<RowChange> changes = part.changes();
        Set<Row> contested = Set.of();
        if (!table.isKeyless() && arbiter.targetLog().lastWrite(table.name()) > seen) {
            arbiter.prepare(seen, horizon);
            Contest contest = new Contest(arbiter, part);
            changes = contest.winners();
            contested = contest.contested();
            record(contest.losers());
            cascades.leaveOut(contest.kept());
            if (contest.metCascade()) {
                ledger.references()
                        .descendants(table.name())
                        .forEach(id -> ledger.requestCopy(
                                id, CopyMode.REFRESH, "a conflict on " + table.name() + " met a cascade"));
            }
        }
        changes = new ValueMap(ledger.route().job().values(), ledger.route().crossesEngines(), table).of(changes);
        TableWriter tableWriter = new TableWriter(ledger, table, writer, contested, manner.careful());
        String rule = manner.parked().get(table.id());
        if (rule != null) {
            tableWriter.park(
                    changes,
                    "together with a write on " + ledger.route().target().name() + " it would break constraint "
                            + rule);
            return;
        }
        tableWriter.write(changes);
        rules.wrote(table, changes);
        rows += changes.size();
    }

    private void record(List<RowChange> losers) {
        String reason = "lost to a later write on " + ledger.route().target().name();
        ledger.store()
                .conflicts()
                .add(losers.stream()
                        .map(change -> new ConflictStore.Loss(
                                change, ledger.route().source().name(), reason))
                        .toList());
        lost += losers.size();
    }

    /** Whether the target, up to the barrier, did something that this attempt had to know of. */
    boolean wasRaced(long barrier, long knownDdl) {
        return (arbiter.targetLog().lastDdl() != knownDdl && !access.unchanged())
                || arbiter.raced(batch.pieces(), access.names(), horizons, barrier);
    }

    Map<String, String> brokenRules() {
        broken.putAll(rules.broken());
        return broken;
    }

    long rows() {
        return rows;
    }

    long lost() {
        return lost;
    }
}
