package dev.tandem.replicate.apply;

import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Change;
import dev.tandem.model.Conflict;
import dev.tandem.model.Located;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.log.ReaderBehindException;
import dev.tandem.schema.cross.ValueMap;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Node;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.Snapshot;
import dev.tandem.state.ConflictStore;
import dev.tandem.state.TableState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes single rows on the target equal to the source's, in one transaction. A row is only touched while no write to it is on
 * its way in either direction, so the repair can neither undo one nor be undone.
 */
public final class RowRepair {
    /** {@code objection} says why nothing was written, if something stood in the way that will not pass by itself. */
    public record Result(Set<Conflict.Place> equal, String objection, boolean busy) {
        public static final Result NOTHING = new Result(Set.of(), "", false);

        static Result refused(String objection) {
            return new Result(Set.of(), objection, false);
        }

        /** Nothing was written, because writes to the rows were on their way. */
        public static final Result BUSY = new Result(Set.of(), "", true);
    }

    private static final class Table {
        final TableShape shape;
        final Map<Row, Conflict.Place> places = new HashMap<>();
        final Map<Row, Row> onSource = new HashMap<>();
        final List<RowChange> repairs = new ArrayList<>();

        Table(TableShape shape) {
            this.shape = shape;
        }
    }

    private final Ledger ledger;
    private final Applier applier;
    private final Arbiter arbiter;
    private final LogReader log;
    private final boolean forPerson;
    private final List<Table> tables = new ArrayList<>();
    private final Set<Conflict.Place> gone = new HashSet<>();
    private boolean leftOut;

    /** A person's repair is all or nothing, and keeps what it overwrites. Otherwise it does the rows that are quiet. */
    public RowRepair(Ledger ledger, Applier applier, Arbiter arbiter, LogReader log, boolean forPerson) {
        this.ledger = ledger;
        this.applier = applier;
        this.arbiter = arbiter;
        this.log = log;
        this.forPerson = forPerson;
    }

    /** Call between batches, with both logs pinned. The source has applied the target's log up to {@code sent}. */
    public Result run(Collection<Conflict.Place> places, long sent) {
        try {
            applier.drainTo(log.barrier(Log.NO_DEADLINE));
            if (!read(places) || arbiter.targetLog().lastDdl() > sent) {
                return Result.BUSY;
            }
            ledger.begin();
            ledger.store().checkpoints().hold(applier.checkpoint());
            Result result = write(sent);
            if (result.equal().isEmpty()) {
                ledger.rollback();
            } else {
                ledger.resolve(result.equal());
                ledger.commit();
            }
            return result;
        } catch (TandemException e) {
            boolean passes = e instanceof ReaderBehindException
                    || e.code().equals(Snapshot.OUTDATED)
                    || (e instanceof DatabaseException error && error.kind() == DatabaseException.Kind.CONTENTION);
            if (!passes
                    && !(e instanceof MisfitException)
                    && !(e instanceof DatabaseException error && error.isRejection())) {
                throw e;
            }
            ledger.rollback();
            return passes
                    ? Result.BUSY
                    : Result.refused(
                            e instanceof DatabaseException error ? error.reason() : ((MisfitException) e).reason());
        }
    }

    private boolean read(Collection<Conflict.Place> places) {
        Node source = ledger.route().source();
        try (Snapshot snapshot = source.snapshot()) {
            if (source.hasExactSnapshots() && !applier.appliedOnlyWhatIsSeenBy(snapshot)) {
                return false;
            }
            places.stream()
                    .collect(Collectors.groupingBy(Conflict.Place::table))
                    .forEach((name, some) -> read(name, some, snapshot));
        }
        long applied = applier.checkpoint().applied().position();
        long upTo = log.barrier(Log.NO_DEADLINE);
        tables.forEach(table -> leaveOutWritten(table, log, table.shape.id(), applied, upTo));
        return log.lastSchemaChange() <= applied;
    }

    private void read(TableName name, List<Conflict.Place> places, Snapshot snapshot) {
        Optional<Located> found = ledger.catalog()
                .find(name)
                .filter(table -> table.object().holdsRows() && ledger.catalog().isSelected(table));
        TableState state = found.map(table -> ledger.state(table.object().id())).orElse(TableState.LIVE);
        if (!state.flowing() || state.isCopying()) {
            leftOut = true;
            return;
        }
        gone.addAll(forPerson ? List.of() : places);
        found.map(snapshot::shape)
                .filter(shape -> !shape.isKeyless())
                .map(Table::new)
                .ifPresent(table -> {
                    places.stream()
                            .filter(place -> place.key().keySet().equals(Set.copyOf(table.shape.keyNames())))
                            .forEach(place -> table.places.put(
                                    Row.of(table.shape.keyNames().stream()
                                            .map(place.key()::get)
                                            .toArray(String[]::new)),
                                    place));
                    gone.removeAll(table.places.values());
                    if (!table.places.isEmpty()) {
                        Snapshot.Lines lines = snapshot.find(table.shape, List.copyOf(table.places.keySet()));
                        for (byte[] line = lines.next(); line != null; line = lines.next()) {
                            Row row = TextLines.read(line, 0);
                            if (table.places.containsKey(table.shape.keyOf(row))) {
                                table.onSource.put(table.shape.keyOf(row), row);
                            }
                        }
                        tables.add(table);
                    }
                });
    }

    /** Returns whether it left any out. */
    private boolean leaveOutWritten(Table table, Log written, String id, long after, long upTo) {
        int before = table.places.size();
        for (Transaction piece : written.between(after, Math.min(upTo, written.lastWrite(id)))) {
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row && row.table().id().equals(id)) {
                    row.forEachKey(table.places::remove);
                } else if (change instanceof Truncation) {
                    table.places.clear();
                }
            }
        }
        leftOut |= table.places.size() < before;
        return table.places.size() < before;
    }

    private boolean targetWrote(long sent) {
        long upTo = arbiter.barrier();
        return tables.stream()
                        .filter(table -> leaveOutWritten(
                                table, arbiter.targetLog(), arbiter.idOnTarget(table.shape.name()), sent, upTo))
                        .toList()
                        .size()
                > 0;
    }

    private Result write(long sent) {
        ledger.session().forgetTables();
        targetWrote(sent);
        if (forPerson && leftOut) {
            return Result.BUSY;
        }
        tables.forEach(this::plan);
        tables.forEach(this::repair);
        if (targetWrote(sent) || arbiter.targetLog().lastDdl() > sent) {
            return Result.BUSY;
        }
        for (Table table : tables) {
            for (RowWriter.Rule rule : ledger.session().rows(table.shape).uncheckedRules()) {
                if (RuleCheck.isBrokenBy(rule, table.shape, table.repairs)) {
                    return Result.refused("it would break constraint " + rule.name());
                }
            }
        }
        return new Result(
                Stream.concat(gone.stream(), tables.stream().flatMap(table -> table.places.values().stream()))
                        .collect(Collectors.toSet()),
                "",
                false);
    }

    private void plan(Table table) {
        List<Row> keys = List.copyOf(table.places.keySet());
        if (keys.isEmpty()) {
            return;
        }
        RowWriter writer = ledger.session().rows(table.shape);
        writer.lock(keys, false);
        Map<Row, Row> onTarget = new HashMap<>();
        writer.find(table.shape.keyNames(), keys, Integer.MAX_VALUE)
                .forEach(row -> onTarget.put(table.shape.keyOf(row), row));
        for (Row key : keys) {
            Row old = onTarget.get(key);
            Row row = table.onSource.get(key);
            if (!Objects.equals(old, row)) {
                table.repairs.add(new RowChange(
                        table.shape,
                        old == null
                                ? RowChange.Operation.INSERT
                                : row == null ? RowChange.Operation.DELETE : RowChange.Operation.UPDATE,
                        old,
                        row));
            }
        }
    }

    private void repair(Table table) {
        Route route = ledger.route();
        RowWriter writer = ledger.session().rows(table.shape);
        List<RowChange> repairs =
                new ValueMap(route.job().values(), route.crossesEngines(), table.shape).of(table.repairs);
        repairs.stream()
                .filter(change -> change.after() != null)
                .forEach(change -> writer.objection(change.row()).ifPresent(objection -> {
                    throw new MisfitException(objection);
                }));
        ledger.store()
                .conflicts()
                .add(repairs.stream()
                        .filter(change -> change.before() != null)
                        .map(change -> ConflictStore.Entry.overwritten(
                                change,
                                route.target().name(),
                                (forPerson ? "resolved" : "its counters were settled") + " in favour of "
                                        + route.source().name()))
                        .toList());
        try {
            ledger.session().attempt(() -> write(table, writer, repairs, true));
        } catch (DatabaseException e) {
            // Rows that trade unique values all have to go before any comes back, which would cost excluded columns
            // their values.
            if (e.kind() != DatabaseException.Kind.DATA || route.job().scopes().excludesColumns()) {
                throw e;
            }
            write(table, writer, repairs, false);
        }
    }

    private static void write(Table table, RowWriter writer, List<RowChange> repairs, boolean inPlace) {
        List<Row> unwanted = repairs.stream()
                .filter(change -> change.before() != null && (!inPlace || change.after() == null))
                .map(change -> table.shape.keyOf(change.row()))
                .toList();
        List<Row> wanted =
                repairs.stream().map(RowChange::after).filter(Objects::nonNull).toList();
        if (!unwanted.isEmpty()) {
            writer.delete(unwanted);
        }
        List<Row> missing = inPlace ? writer.update(wanted, false) : wanted;
        if (!missing.isEmpty()) {
            writer.insert(missing);
        }
    }
}
