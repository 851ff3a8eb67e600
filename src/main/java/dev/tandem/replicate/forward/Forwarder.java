package dev.tandem.replicate.forward;

import static java.util.Objects.requireNonNull;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.SchemaDiff;
import dev.tandem.spi.DdlWriter;
import dev.tandem.state.CopyMode;
import dev.tandem.state.SourceObjectStore;
import dev.tandem.state.TableState;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the source's DDL: keeps its catalog, and passes each statement on as events unless the job ran it itself. */
public final class Forwarder implements SchemaFollower {
    public static final String UNPUBLISHED =
            "its changes cannot be logged, because it is unlogged or has no usable replica identity; make it logged and give it a primary key without excluded columns";

    private final Ledger ledger;
    private final Catalog catalog;
    private final EventApplier events;
    private final Holds holds;
    private final Runnable requireRunning;
    private final Supplier<Collection<EventRecord>> openOnSource;
    private @Nullable Arrivals arrivals;

    /** {@code openOnSource} gives the events that the other direction of a two-way job has not applied. */
    public Forwarder(
            Ledger ledger, Catalog catalog, Runnable requireRunning, Supplier<Collection<EventRecord>> openOnSource) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.events = new EventApplier(ledger);
        this.holds = new Holds(ledger, catalog);
        this.requireRunning = requireRunning;
        this.openOnSource = openOnSource;
    }

    @Override
    public void prepare(Iterable<Transaction> pieces) {
        if (arrivals == null) {
            arrivals = new Arrivals(ledger, catalog, pieces, requireRunning);
        }
        Transaction first = pieces.iterator().next();
        if (first.last() && first.changes().size() == 1 && first.changes().get(0) instanceof SchemaChange statement) {
            events.runConcurrentOnes(arrivals.of(statement).events());
        }
    }

    @Override
    public List<DdlEvent> follow(SchemaChange statement, Rivalry rivalry) {
        Arrivals.Arrival arrival = requireNonNull(arrivals).of(statement);
        SchemaDiff diff = arrival.diff();
        store(diff);
        ledger.events().add(arrival.versions());
        Map<TableName, Located> renamed = Dependents.renamed(diff.events(), catalog);
        if (!renamed.isEmpty()) {
            ledger.store()
                    .conflicts()
                    .rename(old -> Optional.ofNullable(renamed.get(old))
                            .map(Located::topName)
                            .orElse(old));
        }
        if (statement.failure() != null) {
            undescribed(statement.failure());
        }
        for (Located table : diff.left()) {
            ledger.forget(table.object().id());
            ledger.note(new InfoEntry(
                    statement.time(), InfoCode.TABLE_LEFT_JOB, table + " no longer matches the job's tables"));
        }
        diff.unpublished().forEach(table -> ledger.outOfSync(table.object().id(), table.topName(), UNPUBLISHED, false));
        statement
                .hidden()
                .forEach((id, reason) ->
                        catalog.locate(id).ifPresent(table -> ledger.outOfSync(id, table.topName(), reason, true)));
        diff.republished().forEach(table -> republished(table.object().id(), statement.echo()));
        return statement.echo() ? List.of() : forward(statement, arrival, rivalry);
    }

    private void store(SchemaDiff diff) {
        for (String id : diff.removed()) {
            ledger.forget(id);
            ledger.defer(id, false);
        }
        SourceObjectStore objects = ledger.store().objects();
        objects.remove(
                Stream.concat(diff.removed().stream(), diff.stored().stream().map(SchemaObject::id))
                        .toList());
        objects.add(diff.stored(), ledger::isDeferred);
    }

    private void undescribed(String failure) {
        Route route = ledger.route();
        String reason = route.source().name() + " could not describe a statement (" + failure + ")";
        ledger.set(TableState.CATALOG, TableState.LIVE.toOutOfSync(reason, false));
        ledger.note(InfoEntry.now(
                InfoCode.TABLE_OUT_OF_SYNC,
                reason + "; run 'tandem resync " + route.job().name() + "'"));
    }

    /** For an echo, the direction that forwarded the statement does the repair. */
    private void republished(String tableId, boolean echo) {
        if (!echo) {
            ledger.requestCopy(tableId, CopyMode.REPAIR, "its changes were not logged for a while");
        } else if (ledger.state(tableId).reason().equals(UNPUBLISHED)) {
            ledger.set(tableId, ledger.state(tableId).toLive());
        }
    }

    private List<DdlEvent> forward(SchemaChange statement, Arrivals.Arrival arrival, Rivalry rivalry) {
        statement
                .notes()
                .forEach(note -> ledger.note(new InfoEntry(
                        statement.time(),
                        InfoCode.DDL_NOT_FORWARDED,
                        note + (statement.author().isEmpty() ? "" : " by " + statement.author())
                                + " is of a kind that is not forwarded; run it on "
                                + ledger.route().target().name() + " too")));
        Encounter encounter = new Encounter(ledger, rivalry, arrival.events());
        List<EventRecord> runnable = events.admit(encounter.records());
        List<DdlWriter.Outcome> outcomes = events.run(
                runnable, rivalry.ranDdl() ? DdlWriter.Mode.CONTESTED : DdlWriter.Mode.FORWARD, encounter.twins());
        new Consequences(ledger, catalog, arrival.recomputed(), arrival.diff(), rivalry)
                .draw(outcomes, EventApplier.givenUp(arrival.events()));
        events.record(runnable, outcomes, true);
        holds.settle();
        return outcomes.stream()
                .filter(DdlWriter.Outcome::changed)
                .map(DdlWriter.Outcome::event)
                .toList();
    }

    @Override
    public void follow(Truncation statement, Consumer<List<TableShape>> empty) {
        Map<Boolean, List<EventRecord>> plain = events
                .admit(requireNonNull(arrivals).of(statement))
                .stream()
                .collect(Collectors.partitioningBy(record -> record.sql().isEmpty()));
        List<EventRecord> supplied = requireNonNull(plain.get(false));
        events.record(supplied, events.run(supplied, DdlWriter.Mode.FORWARD, Set.of()), true);
        Set<String> ids = new HashSet<>();
        for (EventRecord record : requireNonNull(plain.get(true))) {
            ids.add(record.event().object().id());
            ledger.events().record(record.as(EventOutcome.APPLIED, ""));
        }
        statement.partly().forEach(id -> ledger.requestCopy(id, CopyMode.REFRESH, "one of its partitions was emptied"));
        empty.accept(statement.tables().stream()
                .filter(table -> ids.contains(table.id()))
                .toList());
        holds.settle();
    }

    @Override
    public List<DdlEvent> heldOnSource(TableName table) {
        return openOnSource.get().stream()
                .filter(record -> record.outcome().blocks())
                .map(EventRecord::event)
                .filter(event -> event.subject().topName().equals(table))
                .toList();
    }

    @Override
    public void committed() {
        arrivals = null;
        events.committed();
    }
}
