package dev.tandem.replicate.apply;

import dev.tandem.model.Change;
import dev.tandem.model.Conflict;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.conflict.Rivals;
import dev.tandem.replicate.log.DdlTrail;
import dev.tandem.schema.cross.ValueMap;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import dev.tandem.state.ConflictStore;
import dev.tandem.state.CopyMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One try at writing a batch inside the open transaction. */
final class Attempt {
    /** Beyond this, the application's deadlock check could find us waiting, and choose the application as its victim. */
    private static final Duration MAY_WAIT_FOR = Duration.ofMillis(700);

    private static final int LOSSES_AT_ONCE = 10_000;

    /**
     * What earlier tries have shown to be needed.
     *
     * @param locking lock the keys and pass a barrier before judging, so that no local write can slip in
     * @param careful expect the target to reject something
     * @param parked the rows by which this batch would break a constraint, by table id
     */
    record Manner(boolean locking, boolean careful, Map<String, RuleCheck.Breach> parked) {}

    private final Ledger ledger;
    private final Arbiter arbiter;
    private final SchemaFollower schema;
    private final DdlTrail sourceTrail;
    private final Batch batch;
    private final Manner manner;
    private final long seen;
    private final TableAccess access;
    private final RuleCheck rules;
    private final Cascades cascades;
    private final Instant started = Instant.now();
    private final NavigableMap<Long, Long> horizons = new TreeMap<>();
    private final long ddlKnown;
    private final Rivals rivals;
    private final List<ConflictStore.Entry> ofDroppedTables = new ArrayList<>();
    private final Map<String, RuleCheck.Breach> broken = new HashMap<>();
    private Slice slice = new Slice();
    private long sliceStart;
    private long changeNumber;
    private long rows;
    private long lost;

    Attempt(Ledger ledger, Arbiter arbiter, SchemaFollower schema, DdlTrail sourceTrail, Batch batch, Manner manner) {
        this.sourceTrail = sourceTrail;
        this.ledger = ledger;
        this.arbiter = arbiter;
        this.schema = schema;
        this.batch = batch;
        this.manner = manner;
        this.seen = arbiter.seenBy(batch.after() + 1);
        this.access = new TableAccess(ledger, arbiter, schema, batch.after());
        this.rules = new RuleCheck(ledger, arbiter, batch.isOversize());
        this.cascades = new Cascades(ledger, arbiter, access, rules, manner.careful());
        this.ddlKnown = arbiter.targetLog().position();
        // A long run of DDL comes back as echoes, each of which would otherwise go through all the others.
        this.rivals = arbiter.rivals(
                batch.after(), batch.isEcho() ? 0 : ddlKnown, ledger.route().isOneProduct());
        horizons.put(0L, ddlKnown);
    }

    void write() {
        for (Transaction piece : batch.pieces()) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row) {
                    arrive(row, piece);
                } else {
                    flush();
                    run(change, piece);
                }
                changeNumber++;
            }
        }
        flush();
    }

    /** The row may have been written before its node knew what has become of its table here. */
    private void arrive(RowChange change, Transaction origin) {
        Rivals.Fate fate = rivals.isEmpty() ? null : rivals.of(change.table());
        if (fate == null) {
            add(change, origin);
        } else if (fate.dropped()) {
            ofDroppedTables.add(loss(
                    change,
                    origin,
                    "its table was dropped on " + ledger.route().target().name(),
                    null));
            if (ofDroppedTables.size() >= LOSSES_AT_ONCE) {
                flush();
            }
        } else if (!fate.converted().isEmpty()) {
            ledger.outOfSync(
                    change.table().id(),
                    change.table().name(),
                    "rows were written while " + ledger.route().target().name() + " converted the values of column "
                            + fate.converted().get(0),
                    false);
        } else {
            if (change.cascades() && fate.shape() != change.table()) {
                refreshChildren(
                        change.table(), "a cascade from " + change.table().name() + " met a rename");
            }
            add(fate.of(change), origin);
        }
    }

    private void refreshChildren(TableShape table, String reason) {
        ledger.references().descendants(table.name()).forEach(id -> ledger.requestCopy(id, CopyMode.REFRESH, reason));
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
            schema.follow(
                    truncation,
                    tables -> Truncator.apply(
                            tables.stream()
                                    .map(rivals::of)
                                    .filter(fate -> !fate.dropped())
                                    .map(Rivals.Fate::shape)
                                    .toList(),
                            origin,
                            ledger,
                            arbiter,
                            access));
        } else if (statement instanceof SchemaChange ddl) {
            // The statement may change the tables that the rows before it were written to.
            if (!rules.isEmpty()) {
                arbiter.barrier();
                brokenRules();
            }
            follow(ddl, origin);
        }
    }

    private void follow(SchemaChange statement, Transaction origin) {
        Predicate<TableName> wrote = table -> {
            arbiter.barrier();
            return arbiter.lastWrite(table) > seen;
        };
        Map<TableName, String> ids = new HashMap<>();
        Function<DdlEvent, Rivals.Meeting> meet = event -> {
            Rivals.Meeting meeting = rivals.isEmpty()
                    ? new Rivals.Meeting(event, false, null)
                    : rivals.meet(
                            event,
                            sourceTrail.stepOf(event, origin.position(), statement),
                            ledger.route().source().traits().dialect());
            ids.computeIfAbsent(meeting.event().before().topName(), arbiter::idOnTarget);
            return meeting;
        };

        for (DdlEvent event : schema.follow(
                statement,
                new SchemaFollower.Rivalry(
                        arbiter.targetLog().lastDdl() > seen, wrote, meet, arbiter.policies()::of))) {
            if (event.kind() == ObjectKind.TABLE && event.action() != DdlEvent.Action.ALTER) {
                arbiter.name(Map.of(
                        event.subject().topName(),
                        event.action() == DdlEvent.Action.RENAME
                                ? ids.getOrDefault(event.before().topName(), "")
                                : ""));
            }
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
        record(ofDroppedTables);
        ofDroppedTables.clear();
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
        if (!table.isKeyless() && arbiter.lastWrite(table.name()) > seen) {
            Contest contest = new Contest(arbiter.judge(table, seen, horizon), part);
            changes = contest.winners();
            contested = contest.contested();
            record(contest, table, writer);
            cascades.leaveOut(contest.kept());
            if (contest.metCascade()) {
                refreshChildren(table, "a conflict on " + table.name() + " met a cascade");
            }
        }
        changes = new ValueMap(ledger.route().job().values(), ledger.route().crossesEngines(), table).of(changes);
        TableWriter tableWriter =
                new TableWriter(ledger, table, writer, contested, manner.careful(), part.commitTimes());
        RuleCheck.Breach breach = manner.parked().get(table.id());
        if (breach != null) {
            List<RowChange> breaking = changes.stream().filter(breach::includes).toList();
            tableWriter
                    .parking()
                    .park(
                            breaking,
                            "together with a write on "
                                    + ledger.route().target().name() + " it would break constraint " + breach.rule(),
                            true);
            cascades.leaveOut(breaking);
            changes =
                    changes.stream().filter(change -> !breach.includes(change)).toList();
        }
        tableWriter.write(changes);
        rules.wrote(table, changes);
        rows += changes.size();
    }

    private void record(Contest contest, TableShape table, RowWriter writer) {
        String target = ledger.route().target().name();
        String reason = arbiter.policies().of(table.name()).favours(target)
                ? "lost to a write on " + target + ", which the policy favours"
                : "lost to a later write on " + target;
        List<Row> keys = contest.losers().stream()
                .map(loser -> table.keyOf(loser.change().row()))
                .distinct()
                .toList();
        Map<Row, Row> kept = new HashMap<>();
        if (!keys.isEmpty()) {
            writer.find(table.keyNames(), keys, Integer.MAX_VALUE).forEach(row -> kept.put(table.keyOf(row), row));
        }
        record(contest.losers().stream()
                .map(loser -> loss(
                        loser.change(),
                        loser.origin(),
                        reason,
                        kept.get(table.keyOf(loser.change().row()))))
                .toList());
        if (!contest.unsettled().isEmpty()) {
            ledger.store()
                    .conflicts()
                    .add(contest.unsettled().stream()
                            .map(ConflictStore.Entry::unsettled)
                            .toList());
            ledger.settling(true);
        }
    }

    private ConflictStore.Entry loss(RowChange change, Transaction origin, String reason, @Nullable Row kept) {
        return new ConflictStore.Entry(
                Conflict.State.LOST,
                change,
                ledger.route().source().name(),
                origin.commitTime(),
                reason,
                kept,
                List.of());
    }

    private void record(List<ConflictStore.Entry> losses) {
        if (!losses.isEmpty()) {
            ledger.store().conflicts().add(losses);
            lost += losses.size();
        }
    }

    /** Whether the target, up to the barrier, did something that this attempt had to know of. */
    boolean wasRaced(long barrier, long knownDdl) {
        // A statement of ours has to meet each rival, and rows only those that move or destroy something.
        return arbiter.targetLog().trail().between(ddlKnown, barrier).stream()
                        .anyMatch(step -> !step.echo()
                                && (step.converts()
                                        || step.action() == DdlEvent.Action.RENAME
                                        || step.action() == DdlEvent.Action.DROP
                                        || batch.hasStatements())
                                && isUndoable())
                || (arbiter.targetLog().lastDdl() != knownDdl && !access.unchanged())
                || arbiter.raced(
                        batch.pieces(),
                        access.names(),
                        row -> rivals.isEmpty() ? row : rivals.of(row.table()).of(row),
                        horizons,
                        barrier);
    }

    private boolean isUndoable() {
        return !batch.hasStatements() || ledger.route().target().traits().transactionalDdl();
    }

    Map<String, RuleCheck.Breach> brokenRules() {
        rules.broken(manner.parked()).forEach((table, breach) -> broken.merge(table, breach, RuleCheck.Breach::and));
        return broken;
    }

    long rows() {
        return rows;
    }

    long lost() {
        return lost;
    }
}
