package dev.tandem.replicate.forward;

import dev.tandem.config.SchemaHandling;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.ColumnChanges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a job's schema handling makes of one statement's events.
 *
 * @param ignored those of the events that are only recorded
 * @param refilled the ids of the tables whose rows have to be copied afterwards
 */
record Handling(List<DdlEvent> events, Set<DdlEvent> ignored, Set<String> refilled) {
    /** The catalog is the source's, right after the statement. */
    static Handling of(List<DdlEvent> statement, SchemaHandling choice, Catalog catalog, Dialect dialect) {
        Handling handling = new Handling(
                new ArrayList<>(), Collections.newSetFromMap(new IdentityHashMap<>()), new LinkedHashSet<>());
        if (choice == SchemaHandling.DROP_AND_RECREATE) {
            handling.recreate(statement, catalog);
        } else {
            statement.forEach(event -> handling.add(event, choice, dialect));
        }
        return handling;
    }

    private static boolean isOnColumn(DdlEvent event) {
        return event.kind() == ObjectKind.COLUMN && event.subject().top().kind() == ObjectKind.TABLE;
    }

    /** Rows are found by their key, so its columns keep the source's names. */
    private void add(DdlEvent event, SchemaHandling choice, Dialect dialect) {
        SchemaObject table = event.subject().top();
        boolean renames = event.action() == DdlEvent.Action.RENAME;
        boolean exact = choice == SchemaHandling.FORWARD
                || !isOnColumn(event)
                || (renames
                        && !table.has(Attribute.KEYLESS)
                        && table.list(Attribute.KEY).contains(event.object().name()));
        List<DdlEvent> applied = exact
                ? List.of(event)
                : choice.leavesColumnsOut() ? List.of() : ColumnChanges.keepingData(event, dialect);
        if (!applied.contains(event) && (applied.isEmpty() || event.action() != DdlEvent.Action.CREATE)) {
            events.add(event);
            ignored.add(event);
            refilled.addAll(renames && !applied.isEmpty() && table.holdsRows() ? Set.of(table.id()) : Set.of());
        }
        events.addAll(applied);
    }

    /** A table among partitions or heirs shares its columns with others, so it is altered. */
    private void recreate(List<DdlEvent> statement, Catalog catalog) {
        statement.stream()
                .filter(event -> isOnColumn(event)
                        && event.subject().top().holdsRows()
                        && !event.subject().top().has(Attribute.PARENTS))
                .forEach(event -> refilled.add(event.subject().top().id()));
        events.addAll(statement);
        statement.stream()
                .filter(event -> event.subject().holder() != null
                        && refilled.contains(event.subject().top().id()))
                .forEach(ignored::add);
        refilled.stream().flatMap(id -> catalog.locate(id).stream()).forEach(table -> {
            events.add(DdlEvent.drop(table));
            events.addAll(catalog.creation(catalog.family(table)));
        });
    }
}
