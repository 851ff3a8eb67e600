package dev.tandem.replicate.forward;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.DdlWriter;
import dev.tandem.state.CopyMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the tables whose rows a statement has changed, or brought into the job, without row events. */
final class Consequences {
    private final Ledger ledger;
    private final Catalog catalog;
    private final Set<String> recomputed;
    private final List<Located> entered;
    private final SchemaFollower.Rivalry rivalry;
    private final Set<String> newcomers = new HashSet<>();

    Consequences(
            Ledger ledger,
            Catalog catalog,
            Set<String> recomputed,
            List<Located> entered,
            SchemaFollower.Rivalry rivalry) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.recomputed = recomputed;
        this.entered = entered;
        this.rivalry = rivalry;
    }

    void draw(List<DdlWriter.Outcome> outcomes, List<DdlEvent> givenUp) {
        givenUp.stream().filter(event -> event.subject().top().holdsRows()).forEach(event -> {
            if (event.kind() == ObjectKind.TABLE) {
                ofTable(event, false, true);
            } else if (event.kind() == ObjectKind.COLUMN) {
                ofColumn(event, false, false);
            }
        });
        // A change to a partitioned table reaches its partitions, whose own events then find nothing left to do.
        boolean emptied = outcomes.stream().anyMatch(DdlWriter.Outcome::emptied);
        boolean converted = outcomes.stream().anyMatch(DdlWriter.Outcome::valuesDiffer);
        for (DdlWriter.Outcome outcome : outcomes) {
            DdlEvent event = outcome.event();
            if (event.subject().top().holdsRows() && event.kind() == ObjectKind.TABLE) {
                ofTable(event, outcome.changed(), false);
            } else if (event.subject().top().holdsRows() && event.kind() == ObjectKind.COLUMN) {
                ofColumn(event, emptied, converted);
            }
        }
        recomputed.stream()
                .filter(id -> !newcomers.contains(id)
                        && catalog.locate(id).filter(catalog::isSelected).isPresent())
                .forEach(id -> ledger.requestCopy(id, CopyMode.REFRESH, "DDL changed its values without logging them"));
    }

    private void ofTable(DdlEvent event, boolean changed, boolean givenUp) {
        // A rename that was not applied leaves the name to whichever table the target has under it.
        if (event.action() != DdlEvent.Action.CREATE && (event.action() != DdlEvent.Action.RENAME || !givenUp)) {
            return;
        }
        String id = event.object().id();
        TableName name = event.subject().topName();
        newcomers.add(id);
        boolean bringsRows = recomputed.contains(id)
                || entered.stream().anyMatch(table -> table.object().id().equals(id));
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
                || (retyped
                        && (converted || rivalry.wrote().test(event.subject().topName())))) {
            ledger.requestCopy(table, CopyMode.REFRESH, "each node worked out its own values for " + event);
        } else if (ledger.state(table).isCopying() && event.action() != DdlEvent.Action.CREATE) {
            // The copy's chunks may be bounded by this column.
            ledger.requestCopy(table, CopyMode.REFRESH, ledger.state(table).reason());
        }
    }
}
