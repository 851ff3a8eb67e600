package dev.tandem.replicate.forward;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.SchemaChange;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.SchemaDiff;
import dev.tandem.spi.DdlWriter;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.CopyMode;
import dev.tandem.state.TableState;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out what people have decided about open events, one statement at a time and between batches. */
public final class Releaser {

    private final Ledger ledger;
    private final Catalog catalog;
    private final EventApplier events;
    private final Holds holds;
    /** Those that have failed since the last decision, and wait for another. */
    private final Set<String> tried = new HashSet<>();
    /** The ledger's revision at which nothing was left to do. */
    private volatile long idleAt = -1;

    public Releaser(Ledger ledger, Catalog catalog) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.events = new EventApplier(ledger);
        this.holds = new Holds(ledger, catalog);
    }

    /** Call within a transaction. An event that has moved on since it was looked at is left as it is. */
    public void take(List<EventRecord> decided) {
        idleAt = -1;
        tried.clear();
        for (EventRecord record : decided) {
            ledger.events()
                    .get(record.id())
                    .filter(known -> known.outcome().isOpen())
                    .ifPresent(known -> {
                        if (record.outcome() == EventOutcome.HELD) {
                            ledger.events().record(record);
                        } else {
                            ledger.events()
                                    .keep(
                                            known.outcome() == EventOutcome.FAILED
                                                            && record.outcome() == EventOutcome.WAITING
                                                    ? upToDate(record)
                                                    : record);
                        }
                    });
        }
    }

    /** The source may have changed the object since the event failed, and an old state must not be brought back. */
    private EventRecord upToDate(EventRecord record) {
        DdlEvent event = record.event();
        boolean holdsLater = ledger.events().all().stream()
                .anyMatch(other -> other.outcome().blocks()
                        && other.event()
                                .subject()
                                .top()
                                .id()
                                .equals(event.subject().top().id()));
        if (event.action() == DdlEvent.Action.DROP || event.action() == DdlEvent.Action.TRUNCATE || holdsLater) {
            return record;
        }
        return catalog.locate(event.object().id())
                .map(now -> record.with(
                        switch (event.action()) {
                            case CREATE ->
                                event.members().stream()
                                                .allMatch(
                                                        member -> member.kind().isMember())
                                        ? DdlEvent.create(
                                                now.with(now.object()
                                                        .with(
                                                                Attribute.CONCURRENTLY,
                                                                event.object().list(Attribute.CONCURRENTLY))),
                                                catalog.children(now.object().id()).stream()
                                                        .filter(part ->
                                                                part.kind().isMember())
                                                        .toList())
                                        : event;
                            case RENAME ->
                                DdlEvent.rename(
                                        now.holder() == null
                                                ? event.before()
                                                : now.with(event.before().object()),
                                        now);
                            default ->
                                DdlEvent.alter(
                                        now.with(now.object()
                                                .with(event.changes().stream()
                                                        .collect(Collectors.toMap(
                                                                attribute -> attribute,
                                                                event.before().object()::list)))),
                                        now);
                        }))
                .orElse(record.as(EventOutcome.SKIPPED, "its object's later removal"));
    }

    /** May be called from any thread. */
    public boolean isIdle() {
        return idleAt == ledger.revision();
    }

    /** Does the next piece of work, if there is any. */
    public boolean step(Checkpoint checkpoint) {
        if (isIdle()) {
            return false;
        }
        List<EventRecord> due = ledger.events()
                .nextDue(record ->
                        record.origin().position() <= checkpoint.applied().position() && !tried.contains(record.id()));
        if (due.isEmpty() && holds.isSettled()) {
            idleAt = ledger.revision();
            return false;
        }
        events.runConcurrentOnes(due);
        if (ledger.tryTransaction(checkpoint, () -> apply(due))) {
            events.committed();
            due.forEach(record -> tried.add(record.id()));
        }
        return true;
    }

    private void apply(List<EventRecord> statement) {
        List<EventRecord> runnable = events.admit(statement);
        List<DdlWriter.Outcome> outcomes = events.run(
                runnable,
                ledger.route().job().bidirectional() ? DdlWriter.Mode.CONTESTED : DdlWriter.Mode.FORWARD,
                Set.of());
        List<DdlWriter.Outcome> current = outcomes.stream()
                .filter(outcome -> outcome.failure() == null
                        && catalog.get(outcome.event().subject().top().id()) != null)
                .toList();
        new Consequences(
                        ledger,
                        catalog,
                        Set.of(),
                        new SchemaDiff(catalog, SchemaChange.nothing(Instant.EPOCH)),
                        SchemaFollower.Rivalry.NONE)
                .draw(
                        current,
                        EventApplier.givenUp(statement).stream()
                                .filter(event ->
                                        catalog.get(event.subject().top().id()) != null)
                                .toList());
        events.record(runnable, outcomes, false);
        runnable.stream()
                .filter(record -> ledger.events().get(record.id()).isEmpty())
                .forEach(this::mend);
        statement.stream()
                .map(record -> record.event().subject().top().id())
                .filter(id -> catalog.get(id) == null)
                .forEach(id -> ledger.set(id, TableState.LIVE));
        statement.stream()
                .filter(record -> ledger.events().get(record.id()).isEmpty())
                .map(record -> record.event().subject().toString())
                .filter(name -> ledger.state(name).isOutOfSync())
                .forEach(name -> ledger.set(name, ledger.state(name).toLive()));
        holds.settle();
    }

    /** A table that only this event's failure took out of sync gets the changes that it has missed. */
    private void mend(EventRecord record) {
        String id = record.event().subject().top().id();
        TableState state = ledger.state(id);
        if (state.isOutOfSync() && state.reason().startsWith(EventApplier.failurePrefix(record) + " ")) {
            ledger.set(
                    id,
                    state.toLive()
                            .toCopy(
                                    CopyMode.CATCH_UP,
                                    "it missed changes until " + record.event() + " was applied",
                                    false));
        }
    }
}
