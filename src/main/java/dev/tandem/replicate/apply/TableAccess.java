package dev.tandem.replicate.apply;

import dev.tandem.model.Change;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.RowWriter;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the writer for a table's rows, or takes the table out of the flow if they do not fit. */
final class TableAccess {
    private final Ledger ledger;
    private final Arbiter arbiter;
    private final SchemaFollower schema;
    private final long applied;
    /** How much of the target's log the source had applied before the batch. */
    private final long seen;

    private final IdentityHashMap<TableShape, RowWriter> used = new IdentityHashMap<>();

    /** {@code applied} is the position in the source's log behind which the batch starts. */
    TableAccess(Ledger ledger, Arbiter arbiter, SchemaFollower schema, long applied) {
        this.ledger = ledger;
        this.arbiter = arbiter;
        this.schema = schema;
        this.applied = applied;
        this.seen = arbiter.seenBy(applied + 1);
    }

    Optional<RowWriter> writerFor(TableShape table) {
        if (!ledger.state(table.id()).flowing()) {
            if (ledger.state(table.id()).isHeld() && !ledger.leaveToRelease(table.id())) {
                ledger.outOfSync(
                        table.id(), table.name(), "it changed while held DDL kept its merge from finishing", false);
            }
            return Optional.empty();
        }
        try {
            RowWriter writer = ledger.session().rows(table);
            List<String> heldDrops = schema.heldOnSource(table.name()).stream()
                    .filter(event -> event.type().equals("DROP_COLUMN"))
                    .map(event -> event.object().name())
                    .toList();
            heldDrops.stream()
                    .filter(column -> table.columnNames().contains(column)
                            && !writer.missingColumns().contains(column))
                    .findFirst()
                    .ifPresent(column -> {
                        throw new MisfitException("column " + column + " was made anew on "
                                + ledger.route().target().name() + ", and its drop is held");
                    });
            for (String column : writer.missingColumns()) {
                if (!ledger.route().job().schemaHandling().leavesColumnsOut()
                        && !heldDrops.contains(column)
                        && !droppedByTarget(table.name(), column)) {
                    throw new MisfitException("column " + column + " does not exist on "
                            + ledger.route().target().name());
                }
            }
            used.put(table, writer);
            return Optional.of(writer);
        } catch (MisfitException e) {
            misfit(table, e.reason());
            return Optional.empty();
        }
    }

    /** The source is about to drop such a column too, so its values are not missed. */
    private boolean droppedByTarget(TableName table, String column) {
        List<String> names = List.of(table.schema(), table.name(), column);
        Predicate<Change> drops = statement -> statement instanceof SchemaChange ddl
                && ddl.drops().stream().anyMatch(drop -> drop.names().equals(names));
        // A drop that was held and has been released is found in the source's log.
        return (targetDdlIsOnItsWay()
                        && arbiter.statementsAfter(seen, arbiter.targetLog().lastDdl())
                                .anyMatch(drops))
                || arbiter.echoesOnSourceAfter(applied).anyMatch(drops);
    }

    private boolean targetDdlIsOnItsWay() {
        arbiter.barrier();
        return ledger.route().job().forwardDdl() && arbiter.targetLog().lastDdl() > seen;
    }

    void misfit(TableShape table, String reason) {
        String inFlight =
                "rows were written while DDL from " + ledger.route().target().name() + " was on its way";
        boolean explained = !schema.heldOnSource(table.name()).isEmpty() || targetDdlIsOnItsWay();
        if (!ledger.leaveToRelease(table.id()) && !(explained && ledger.leaveToCopy(table.id(), inFlight))) {
            ledger.outOfSync(table.id(), table.name(), reason, false);
        }
    }

    List<TableName> names() {
        return used.keySet().stream().map(TableShape::name).toList();
    }

    /** Whether the tables still look as they did to the writers. */
    boolean unchanged() {
        ledger.session().forgetTables();
        try {
            return used.entrySet().stream()
                    .allMatch(entry -> ledger.session().rows(entry.getKey()).sameAs(entry.getValue()));
        } catch (MisfitException e) {
            return false;
        }
    }
}
