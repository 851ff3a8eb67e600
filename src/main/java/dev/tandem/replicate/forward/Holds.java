package dev.tandem.replicate.forward;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.schema.Catalog;
import dev.tandem.state.CopyMode;
import dev.tandem.state.TableState;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps each table's state in step with the events that are open. */
final class Holds {
    /** Why a table is held, and whether its rows still fit on the target meanwhile. */
    private record Hold(String reason, boolean flowing, boolean owesCopy) {
        Hold and(Hold later) {
            return new Hold(reason, flowing && later.flowing, owesCopy || later.owesCopy);
        }
    }

    private static final String HISTORY = "its rows wait for ";

    private final Ledger ledger;
    private final Catalog catalog;

    Holds(Ledger ledger, Catalog catalog) {
        this.ledger = ledger;
        this.catalog = catalog;
    }

    /** Whether the table's rows may differ from the source's once the event is applied late, or with other SQL. */
    static boolean changesValues(DdlEvent event, boolean otherSql) {
        SchemaObject object = event.object();
        return switch (event.action()) {
            case TRUNCATE -> true;
            case CREATE ->
                event.kind() == ObjectKind.TABLE
                        || (event.kind() == ObjectKind.COLUMN
                                && (otherSql || !object.has(Attribute.FILL))
                                && (object.has(Attribute.DEFAULT) || object.has(Attribute.IDENTITY)));
            case ALTER ->
                event.kind() == ObjectKind.COLUMN
                        && object.differs(Attribute.TYPE, event.before().object());
            case DROP, RENAME -> false;
        };
    }

    /** Rows cannot be written while the target lacks their table, one of their columns, or their key. */
    private static boolean stopsRows(DdlEvent event) {
        boolean shaping = event.kind() == ObjectKind.TABLE || event.kind() == ObjectKind.COLUMN;
        return changesValues(event, false)
                || event.kind() == ObjectKind.PRIMARY_KEY
                || (shaping
                        && (event.action() == DdlEvent.Action.CREATE
                                || event.action() == DdlEvent.Action.RENAME
                                || event.changes().contains(Attribute.GENERATED_AS)));
    }

    /** Holds the tables that need it and releases the others, within the open transaction. */
    void settle() {
        changes().forEach(ledger::set);
    }

    boolean isSettled() {
        return changes().isEmpty();
    }

    private Map<String, TableState> changes() {
        Map<String, TableState> held = ledger.heldStates();
        if (held.isEmpty() && ledger.events().all().isEmpty()) {
            return Map.of();
        }
        Map<String, Hold> wanted = wanted(held);
        Map<String, TableState> changes = new HashMap<>();
        boolean anyWaits = ledger.events().all().stream()
                .anyMatch(record -> record.outcome().blocks());
        held.forEach((id, state) -> {
            if (!wanted.containsKey(id) && !(anyWaits && state.reason().equals(Ledger.MISFIT_WHILE_HELD))) {
                changes.put(id, state.toReleased());
            }
        });
        wanted.forEach((id, hold) -> {
            TableState state = ledger.state(id);
            if (!state.isOutOfSync()) {
                changes.put(
                        id,
                        state.toHeld(
                                hold.reason(), hold.flowing(), hold.owesCopy() ? CopyMode.REFRESH : CopyMode.NONE));
            }
        });
        changes.entrySet().removeIf(change -> change.getValue().equals(ledger.state(change.getKey())));
        return changes;
    }

    private Map<String, Hold> wanted(Map<String, TableState> held) {
        Map<String, Hold> wanted = new HashMap<>();
        for (EventRecord record : ledger.events().all()) {
            DdlEvent event = record.event();
            String id = event.subject().top().id();
            if (record.outcome().blocks() && event.subject().top().holdsRows() && catalog.get(id) != null) {
                wanted.merge(
                        id,
                        new Hold(
                                "DDL event " + record.id() + " is "
                                        + record.outcome().label(),
                                !stopsRows(event),
                                changesValues(event, false)),
                        Hold::and);
            } else if (record.outcome() == EventOutcome.WAITING
                    || (record.outcome() == EventOutcome.HELD && event.action() != DdlEvent.Action.DROP)) {
                Dependents.of(event, catalog)
                        .forEach(table -> wanted.merge(
                                table.object().id(),
                                new Hold(
                                        "DDL event " + record.id() + " is "
                                                + record.outcome().label(),
                                        false,
                                        false),
                                Hold::and));
            }
        }
        Optional<EventRecord> open = ledger.events().all().stream()
                .filter(record -> record.outcome().blocks() || record.outcome() == EventOutcome.FAILED)
                .findFirst();
        open.ifPresent(record -> catalog.tablesNamed(ledger.route().job().ddl().historyTables()::includes)
                .forEach(table -> wanted.merge(
                        table.object().id(),
                        new Hold(
                                HISTORY + "DDL event " + record.id() + ", which is "
                                        + record.outcome().label(),
                                false,
                                false),
                        Hold::and)));
        // A migration has not arrived before its rows and its deferred constraints have.
        boolean unfinished = !ledger.isComplete()
                || held.values().stream().anyMatch(state -> !state.reason().startsWith(HISTORY));
        held.forEach((id, state) -> {
            if (unfinished && state.reason().startsWith(HISTORY)) {
                wanted.putIfAbsent(id, new Hold(HISTORY + "the other tables", false, false));
            }
        });
        return wanted;
    }
}
