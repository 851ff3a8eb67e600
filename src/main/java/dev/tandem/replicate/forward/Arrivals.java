package dev.tandem.replicate.forward;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.SchemaHandling;
import dev.tandem.model.Attribute;
import dev.tandem.model.Change;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableVersion;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.pipeline.EventStop;
import dev.tandem.pipeline.Gate;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.SchemaDiff;
import dev.tandem.schema.TableVersions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns one source transaction's statements into events, and has each decided on once, however often its batch is tried. */
final class Arrivals {
    /** What a DDL statement comes to. */
    record Arrival(SchemaDiff diff, List<EventRecord> events, List<TableVersion> versions, Set<String> recomputed) {}

    private final Ledger ledger;
    private final Route route;
    private final Catalog catalog;
    private final IdentityHashMap<Change, List<EventRecord>> events = new IdentityHashMap<>();
    private final IdentityHashMap<SchemaChange, Arrival> statements = new IdentityHashMap<>();
    private final List<List<EventRecord>> inOrder = new ArrayList<>();
    private final Set<String> settled = new HashSet<>();
    private int count;

    /** {@code between} is called before each exit, and throws if the job is stopping. */
    Arrivals(Ledger ledger, Catalog catalog, Iterable<Transaction> pieces, Runnable between) {
        this.ledger = ledger;
        this.route = ledger.route();
        this.catalog = catalog;
        for (Transaction piece : pieces) {
            for (Change change : piece.changes()) {
                if (!(change instanceof RowChange)) {
                    List<EventRecord> records = new ArrayList<>();
                    events.put(change, records);
                    inOrder.add(records);
                    take(change, piece, records);
                }
            }
        }
        decide(between);
    }

    Arrival of(SchemaChange statement) {
        return requireNonNull(statements.get(statement));
    }

    List<EventRecord> of(Truncation statement) {
        return requireNonNull(events.get(statement));
    }

    private void take(Change change, Transaction piece, List<EventRecord> records) {
        if (change instanceof Truncation truncation) {
            EventRecord.Origin origin = route.origin(piece.time(), "", piece.position());
            truncation
                    .tables()
                    .forEach(table -> records.add(next(
                            origin,
                            DdlEvent.truncate(catalog.locate(table.id())
                                    .orElseGet(() -> new Located(
                                            new SchemaObject(
                                                    table.id(),
                                                    ObjectKind.TABLE,
                                                    null,
                                                    table.name().name(),
                                                    Map.of()),
                                            table.name().schema(),
                                            null))))));
        } else if (change instanceof SchemaChange statement) {
            SchemaDiff diff = new SchemaDiff(catalog, statement);
            SchemaHandling choice = route.job().schemaHandling();
            Handling handling = Handling.of(
                    statement.echo() ? List.of() : diff.events(),
                    choice,
                    catalog,
                    route.source().traits().dialect());
            statements.put(
                    statement,
                    new Arrival(
                            diff,
                            records,
                            TableVersions.after(
                                    diff.events(), catalog, route.source().name(), piece.position(), statement.time()),
                            statement
                                    .withUnlogged(handling.refilled(), Map.of())
                                    .recomputed()));
            EventRecord.Origin origin = route.origin(statement.time(), statement.author(), piece.position());
            for (DdlEvent event : handling.events()) {
                EventRecord record = next(origin, statement.concurrently() ? concurrent(event) : event);
                if (handling.ignored().contains(event)) {
                    settled.add(record.id());
                    records.add(record.as(EventOutcome.IGNORED, "schema-handling: " + choice.label()));
                    continue;
                }
                // A script's events have been through policy and exits before they ran on the source.
                if (statement.scripted() || !route.job().forwardDdl()) {
                    settled.add(record.id());
                }
                records.add(
                        statement.scripted() || route.job().forwardDdl()
                                ? record
                                : record.as(EventOutcome.RECORDED, ""));
            }
        }
    }

    private static DdlEvent concurrent(DdlEvent event) {
        Located subject = event.subject().with(event.object().with(Attribute.CONCURRENTLY, List.of("true")));
        return event.kind() == ObjectKind.INDEX && event.before().equals(event.subject())
                ? new DdlEvent(event.action(), subject, subject, event.members())
                : event;
    }

    private EventRecord next(EventRecord.Origin origin, DdlEvent event) {
        return EventRecord.cleared(
                route.source().name() + "." + Long.toHexString(origin.position()) + "." + ++count, origin, event);
    }

    /** No exit hears of a transaction that the job is about to stop in front of. */
    private void decide(Runnable between) {
        Gate gate = new Gate(route.job());
        inOrder.forEach(records -> records.replaceAll(record -> ledger.events()
                .get(record.id())
                .filter(decided -> decided.outcome() != EventOutcome.STOPPED)
                .map(decided -> record.as(decided.outcome(), decided.reason()))
                .orElseGet(() -> settled.contains(record.id()) ? record : gate.byPolicy(record))));
        List<EventRecord> stops = inOrder.stream()
                .flatMap(List::stream)
                .filter(record -> record.outcome() == EventOutcome.STOPPED)
                .toList();
        if (!stops.isEmpty()) {
            throw new EventStop(stops);
        }
        inOrder.forEach(records -> records.replaceAll(record -> {
            between.run();
            return settled.contains(record.id()) ? record : gate.byExits(record);
        }));
    }
}
