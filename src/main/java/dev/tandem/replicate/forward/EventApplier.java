package dev.tandem.replicate.forward;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.DdlWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Runs DDL events on the target, and records what became of each. A failure is suppressed, never hidden. */
public final class EventApplier {
    private final Ledger ledger;
    private final Route route;

    public EventApplier(Ledger ledger) {
        this.ledger = ledger;
        this.route = ledger.route();
    }

    /** Creates what the target lacks of these objects, and leaves the rest as it is. */
    public List<DdlWriter.Outcome> fillIn(List<DdlEvent> events, Runnable between) {
        List<DdlEvent> now = new ArrayList<>();
        for (DdlEvent event : events) {
            // Such a check would reject the older rows that the copy is about to bring.
            if (event.kind() == ObjectKind.CHECK && event.object().has(Attribute.NOT_VALID)) {
                ledger.defer(event.object().id(), true);
            } else {
                now.add(event);
            }
        }
        List<DdlWriter.Outcome> outcomes = run(now, DdlWriter.Mode.FILL_IN, between);
        outcomes.stream()
                .filter(outcome -> outcome.changed() || outcome.failure() != null)
                .forEach(outcome -> record(outcome, Instant.now(), "", true));
        return outcomes;
    }

    List<DdlWriter.Outcome> run(List<DdlEvent> events, DdlWriter.Mode mode, Runnable between) {
        return events.isEmpty()
                ? List.of()
                : ledger.session()
                        .ddl()
                        .apply(events.stream().map(route.roles()::map).toList(), mode, between);
    }

    void record(DdlWriter.Outcome outcome, Instant time, String author, boolean rowsAreComing) {
        DdlEvent event = outcome.event();
        DdlWriter.Failure failure = outcome.failure();
        String text = event + author;
        if (failure == null) {
            ledger.note(
                    new InfoEntry(time, outcome.changed() ? InfoCode.DDL_APPLIED : InfoCode.DDL_ALREADY_THERE, text));
            if (rowsAreComing && event.object().has(Attribute.POPULATED) && event.action() != DdlEvent.Action.DROP) {
                ledger.defer(event.object().id(), true);
            }
        } else if (failure.byData() && rowsAreComing && !changesShape(event, failure)) {
            ledger.note(new InfoEntry(time, InfoCode.DDL_DEFERRED, text + " waits for a copy to bring the rows"));
            ledger.defer(event.object().id(), true);
        } else {
            ledger.note(new InfoEntry(
                    time,
                    InfoCode.DDL_ERROR_SUPPRESSED,
                    text + " failed on " + route.target().name() + ": " + failure.reason()));
            drifted(event);
            if (changesShape(event, failure) && event.subject().top().holdsRows()) {
                ledger.outOfSync(
                        event.subject().top().id(),
                        event.subject().topName(),
                        event + " failed on " + route.target().name() + ": " + failure.reason(),
                        false);
            }
        }
    }

    /** A column or a table that stays behind after a failed drop does no harm to the rows. */
    private static boolean changesShape(DdlEvent event, DdlWriter.Failure failure) {
        return failure.structural()
                && event.action() != DdlEvent.Action.DROP
                && (event.kind() == ObjectKind.TABLE || event.kind() == ObjectKind.COLUMN);
    }

    void drifted(DdlEvent event) {
        SchemaObject table = event.subject().top();
        if (table.kind() == ObjectKind.TABLE
                && !(event.kind() == ObjectKind.TABLE && event.action() == DdlEvent.Action.DROP)) {
            ledger.set(table.id(), ledger.state(table.id()).toDrifted());
        }
    }

    /** The node that made a sequence keeps its numbering. If both made it, the job's source does. */
    public void splitSequences(List<DdlWriter.Outcome> outcomes) {
        for (DdlWriter.Outcome outcome : outcomes) {
            DdlEvent event = outcome.event();
            if (route.job().bidirectional()
                    && event.kind() == ObjectKind.SEQUENCE
                    && event.action() == DdlEvent.Action.CREATE) {
                long start = Long.parseLong(event.object().text(Attribute.START));
                boolean overrule = route.forward() && !outcome.changed();
                ledger.session().sequences().assign(event.subject().topName(), true, start, overrule);
                route.source().sequences().assign(event.subject().topName(), false, start, overrule);
            }
        }
    }

    /** Runs the events that had to wait for rows. Call it once no table is being copied. */
    public void applyDeferred(Catalog catalog) {
        Set<String> ids = ledger.committedDeferrals();
        ids.forEach(id -> ledger.defer(id, false));
        List<DdlEvent> events = ids.stream()
                .flatMap(id -> catalog.locate(id).stream())
                .map(object -> object.kind() == ObjectKind.MATERIALIZED_VIEW
                        ? refresh(object)
                        : DdlEvent.create(object, List.of()))
                .sorted(Comparator.comparing(DdlEvent::kind)
                        .thenComparing(event -> event.object().id().length())
                        .thenComparing(event -> event.object().id()))
                .toList();
        run(events, DdlWriter.Mode.FORWARD, () -> {}).forEach(outcome -> record(outcome, Instant.now(), "", false));
    }

    private static DdlEvent refresh(Located view) {
        return DdlEvent.alter(
                view,
                view.with(view.object()
                        .with(Attribute.REFRESHED, List.of(Instant.now().toString()))));
    }
}
