package dev.tandem.replicate.forward;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.SchemaDiff;
import dev.tandem.spi.DdlWriter;
import dev.tandem.state.CopyMode;
import dev.tandem.state.SourceObjectStore;
import dev.tandem.state.TableState;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Follows the source's DDL: keeps its catalog, and passes each statement on as events unless the job ran it itself. */
public final class Forwarder implements SchemaFollower {
    public static final String UNPUBLISHED =
            "its changes cannot be logged, because it is unlogged or has no usable replica identity; make it logged and give it a primary key";

    private final Ledger ledger;
    private final Catalog catalog;
    private final EventApplier events;
    /** The catalog moves over a statement once, however often its batch is tried. */
    private final IdentityHashMap<SchemaChange, SchemaDiff> diffs = new IdentityHashMap<>();

    private final List<DdlWriter.Outcome> doneConcurrently = new ArrayList<>();

    public Forwarder(Ledger ledger, Catalog catalog) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.events = new EventApplier(ledger);
    }

    private SchemaDiff diff(SchemaChange statement) {
        return diffs.computeIfAbsent(statement, key -> new SchemaDiff(catalog, statement));
    }

    @Override
    public void prepare(SchemaChange statement) {
        if (statement.concurrently()
                && !statement.echo()
                && ledger.route().job().forwardDdl()
                && doneConcurrently.isEmpty()) {
            doneConcurrently.addAll(
                    ledger.session().ddl().applyConcurrently(diff(statement).events()));
        }
    }

    @Override
    public void follow(SchemaChange statement, Rivalry rivalry) {
        SchemaDiff diff = diff(statement);
        store(diff);
        if (statement.failure() != null) {
            undescribed(statement.failure());
        }
        for (Located table : diff.left()) {
            ledger.set(table.object().id(), TableState.LIVE);
            ledger.note(new InfoEntry(
                    statement.time(), InfoCode.TABLE_LEFT_JOB, table + " no longer matches the job's tables"));
        }
        diff.unpublished().forEach(table -> ledger.outOfSync(table.object().id(), table.topName(), UNPUBLISHED, false));
        diff.republished().forEach(table -> republished(table.object().id(), statement.echo()));
        if (!statement.echo()) {
            forward(statement, diff, rivalry);
        }
    }

    private void store(SchemaDiff diff) {
        for (String id : diff.removed()) {
            ledger.set(id, TableState.LIVE);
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

    private void forward(SchemaChange statement, SchemaDiff diff, Rivalry rivalry) {
        String author = " by " + statement.author();
        statement
                .notes()
                .forEach(note -> ledger.note(new InfoEntry(
                        statement.time(),
                        InfoCode.DDL_NOT_FORWARDED,
                        note + author + " is of a kind that is not forwarded; run it on "
                                + ledger.route().target().name() + " too")));
        Consequences consequences = new Consequences(ledger, catalog, statement, diff, rivalry);
        if (!ledger.route().job().forwardDdl()) {
            for (DdlEvent event : diff.events()) {
                ledger.note(new InfoEntry(statement.time(), InfoCode.DDL_RECORDED, event + author));
                events.drifted(event);
            }
            consequences.draw(diff.events().stream()
                    .map(event -> new DdlWriter.Outcome(event, false, false, false, null))
                    .toList());
            return;
        }
        List<DdlEvent> remaining = diff.events().stream()
                .filter(event ->
                        doneConcurrently.stream().noneMatch(done -> done.event().equals(event)))
                .toList();
        List<DdlWriter.Outcome> outcomes = new ArrayList<>(doneConcurrently);
        outcomes.addAll(
                events.run(remaining, rivalry.ranDdl() ? DdlWriter.Mode.CONTESTED : DdlWriter.Mode.FORWARD, () -> {}));
        consequences.draw(outcomes);
        outcomes.forEach(outcome -> events.record(outcome, statement.time(), author, ledger.isCopying()));
        events.splitSequences(outcomes);
    }

    @Override
    public void committed() {
        diffs.clear();
        doneConcurrently.clear();
    }
}
