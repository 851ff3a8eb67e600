package dev.tandem.replicate.forward;

import dev.tandem.config.JobSettings;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.SchemaDiff;
import dev.tandem.spi.DdlWriter;
import dev.tandem.state.CopyMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the tables whose rows a statement has changed, or brought into the job, without row events. */
final class Consequences {
    private final Ledger ledger;
    private final Catalog catalog;
    private final Set<String> recomputed;
    private final SchemaDiff diff;
    private final SchemaFollower.Rivalry rivalry;
    private final Set<String> newcomers = new HashSet<>();

    Consequences(
            Ledger ledger, Catalog catalog, Set<String> recomputed, SchemaDiff diff, SchemaFollower.Rivalry rivalry) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.recomputed = recomputed;
        this.diff = diff;
        this.rivalry = rivalry;
    }

    void draw(List<DdlWriter.Outcome> outcomes, List<DdlEvent> givenUp) {
        Stream.concat(
                        givenUp.stream(),
                        outcomes.stream()
                                .filter(outcome -> outcome.failure() != null)
                                .map(DdlWriter.Outcome::event))
                .filter(event -> event.action() == DdlEvent.Action.RENAME)
                .forEach(this::ofOldName);
        Dependents.renamed(diff.events(), catalog).forEach((old, table) -> {
            if (!rivalry.policy().apply(old).equals(rivalry.policy().apply(table.topName()))
                    && rivalry.wrote().test(old)) {
                ledger.requestCopy(
                        table.object().id(),
                        CopyMode.REFRESH,
                        "rows were written while a rename changed its conflict policy");
            }
        });
        // Another engine has labels in its rows, where PostgreSQL has numbers for them.
        outcomes.stream()
                .map(DdlWriter.Outcome::event)
                .filter(event -> ledger.route().crossesEngines() && event.type().equals("RENAME_ENUM_VALUE"))
                .flatMap(event -> Dependents.of(event, catalog).stream())
                .forEach(table ->
                        ledger.requestCopy(table.object().id(), CopyMode.REFRESH, "a label of an enum was renamed"));
        givenUp.stream().filter(event -> event.subject().top().holdsRows()).forEach(event -> {
            if (event.kind() == ObjectKind.TABLE) {
                ofTable(event, false, true);
            } else if (event.kind() == ObjectKind.COLUMN) {
                ofColumn(event, false, false);
                ofOlderColumn(event);
            }
        });
        // A change to a partitioned table reaches its partitions, whose own events then find nothing left to do.
        boolean emptied = outcomes.stream().anyMatch(DdlWriter.Outcome::emptied);
        boolean converted = outcomes.stream().anyMatch(DdlWriter.Outcome::valuesDiffer);
        for (DdlWriter.Outcome outcome : outcomes) {
            DdlEvent event = outcome.event();
            if (outcome.emptied() && event.subject().top().holdsRows()) {
                ledger.requestCopy(
                        event.subject().top().id(), CopyMode.FILL, "its rows could not be converted for " + event);
            }
            if (event.subject().top().holdsRows() && event.kind() == ObjectKind.TABLE) {
                ofTable(event, outcome.changed(), false);
            } else if (event.subject().top().holdsRows() && event.kind() == ObjectKind.COLUMN) {
                ofColumn(event, emptied, converted);
                if (!outcome.changed() && outcome.failure() == null) {
                    ofOlderColumn(event);
                }
            }
        }
        recomputed.stream()
                .filter(id -> !newcomers.contains(id)
                        && catalog.locate(id).filter(catalog::isSelected).isPresent())
                .forEach(id -> ledger.requestCopy(id, CopyMode.REFRESH, "DDL changed its values without logging them"));
    }

    /** The target has kept a name that now means something else on the source. */
    private void ofOldName(DdlEvent rename) {
        for (Located table : Dependents.of(rename, catalog)) {
            if (rename.kind() == ObjectKind.SCHEMA && ledger.session().hasRows(table.topName())) {
                ledger.outOfSync(table.object().id(), table.topName(), rename + " was not applied", false);
            } else if (rename.kind() == ObjectKind.ENUM_VALUE) {
                ledger.requestCopy(table.object().id(), CopyMode.REFRESH, rename + " was not applied");
            }
        }
    }

    /** After DDL that was not applied, the target's column of this name may be another one, with other values. */
    private void ofOlderColumn(DdlEvent event) {
        String table = event.subject().top().id();
        boolean suspect = ledger.state(table).drifted()
                || ledger.events().all().stream()
                        .anyMatch(record -> record.outcome() == EventOutcome.FAILED
                                && record.event().subject().top().id().equals(table));
        if (suspect
                && (event.action() == DdlEvent.Action.CREATE || event.action() == DdlEvent.Action.RENAME)
                && ledger.session()
                        .hasColumn(event.subject().topName(), event.object().name())) {
            ledger.requestCopy(
                    table,
                    CopyMode.REFRESH,
                    "the target had a column " + event.object().name() + " before " + event);
        }
    }

    private void ofTable(DdlEvent event, boolean changed, boolean givenUp) {
        // A rename that was not applied leaves the name to whichever table the target has under it.
        if (event.action() != DdlEvent.Action.CREATE && (event.action() != DdlEvent.Action.RENAME || !givenUp)) {
            return;
        }
        String id = event.object().id();
        TableName name = event.subject().topName();
        newcomers.add(id);
        if (diff.selected().contains(id) && !changed && !givenUp) {
            ofAddedTable(id, name);
            return;
        }
        boolean bringsRows = recomputed.contains(id)
                || diff.entered().stream().anyMatch(table -> table.object().id().equals(id));
        // Rows that the target wrote lately are on their way to the source, so they are no difference.
        boolean foreignRows = (!changed || bringsRows)
                && ledger.session().hasRows(name)
                && (bringsRows || !(rivalry.ranDdl() || rivalry.wrote().test(name)));
        if (foreignRows) {
            ledger.outOfSync(
                    id,
                    name,
                    "a table of that name on " + ledger.route().target().name() + " already had rows",
                    false);
        } else if (bringsRows) {
            ledger.requestCopy(id, CopyMode.FILL, "it came into the job with rows");
        }
    }

    /** A table that both nodes had when it was added to the job is treated as at a first start. */
    private void ofAddedTable(String id, TableName name) {
        Route route = ledger.route();
        JobSettings.InitialCopy choice = route.job().initialCopy();
        String reason = "it was added to the job";
        if (choice == JobSettings.InitialCopy.MERGE) {
            ledger.requestCopy(id, CopyMode.MERGE, reason);
        } else if (route.forward()
                && choice == JobSettings.InitialCopy.EMPTY_ONLY
                && ledger.session().hasRows(name)) {
            ledger.outOfSync(
                    id,
                    name,
                    reason + ", and already had rows on " + route.target().name(),
                    false);
        } else if (route.forward() && choice != JobSettings.InitialCopy.NONE) {
            ledger.requestCopy(id, CopyMode.FILL, reason);
        }
    }

    /** Concurrent writes are matched by the order of their key's names, and counters by theirs. */
    private boolean blursConflicts(DdlEvent event) {
        List<String> key = event.subject().top().list(Attribute.KEY);
        TableName table = event.subject().topName();
        return event.action() != DdlEvent.Action.ALTER
                && Stream.of(event.before(), event.subject())
                        .map(column -> column.object().name())
                        .anyMatch(name ->
                                (event.action() == DdlEvent.Action.RENAME && key.size() > 1 && key.contains(name))
                                        || rivalry.policy().apply(table).counters().stream()
                                                .anyMatch(name::equalsIgnoreCase))
                && rivalry.wrote().test(table);
    }

    private void ofColumn(DdlEvent event, boolean emptied, boolean converted) {
        String table = event.subject().top().id();
        SchemaObject column = event.object();
        boolean retyped = event.action() == DdlEvent.Action.ALTER
                && column.differs(Attribute.TYPE, event.before().object());
        boolean ownValues = event.action() == DdlEvent.Action.CREATE
                && !column.has(Attribute.FILL)
                && (column.has(Attribute.DEFAULT) || column.has(Attribute.IDENTITY));
        if (retyped && emptied) {
            ledger.requestCopy(table, CopyMode.FILL, "its rows could not be converted for " + event);
        } else if (ownValues
                || (converted && event.action() == DdlEvent.Action.CREATE)
                || (retyped
                        && (converted || rivalry.wrote().test(event.subject().topName())))) {
            ledger.requestCopy(table, CopyMode.REFRESH, "each node worked out its own values for " + event);
        } else if (blursConflicts(event)) {
            ledger.requestCopy(table, CopyMode.REFRESH, "rows were written while " + event + " was on its way");
        } else if (ledger.state(table).isCopying() && event.action() != DdlEvent.Action.CREATE) {
            // The copy's chunks may be bounded by this column.
            ledger.requestCopy(table, CopyMode.REFRESH, ledger.state(table).reason());
        }
    }
}
