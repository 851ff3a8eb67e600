package dev.tandem.replicate.forward;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.translate.Omission;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.pipeline.EventEntries;
import dev.tandem.pipeline.EventJournal;
import dev.tandem.pipeline.EventStop;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.DdlWriter.Outcome;
import dev.tandem.state.CopyMode;
import dev.tandem.state.TableState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs DDL events on the target, and records what became of each. A failure is suppressed or stops the job, but is never hidden. */
public final class EventApplier {
    private final Ledger ledger;
    private final Route route;
    private final EventJournal journal;
    private final Map<String, Outcome> doneConcurrently = new HashMap<>();

    public EventApplier(Ledger ledger) {
        this.ledger = ledger;
        this.route = ledger.route();
        this.journal = ledger.events();
    }

    /** Creates what the target lacks of these objects, and leaves the rest as it is. */
    public void fillIn(List<DdlEvent> events, Runnable between, boolean splitSequences) {
        List<DdlEvent> now = new ArrayList<>();
        for (DdlEvent event : events) {
            // Such a check would reject the older rows that the copy is about to bring.
            if (event.kind() == ObjectKind.CHECK && event.object().has(Attribute.NOT_VALID)) {
                ledger.defer(event.object().id(), true);
            } else {
                now.add(event);
            }
        }
        List<Outcome> outcomes = apply(now, DdlWriter.Mode.FILL_IN, between);
        for (int i = 0; i < now.size(); i++) {
            Outcome outcome = outcomes.get(i);
            if (outcome.changed() || outcome.failure() != null || outcome.isLeftOut()) {
                record(derived(now.get(i)), outcome, true, false);
            } else {
                supersede(now.get(i));
            }
            if (splitSequences && outcome.changed()) {
                new KeyCounters(route).follow(outcome, ledger.session());
            }
        }
    }

    /** An event that no statement made. */
    private EventRecord derived(DdlEvent event) {
        String id = UUID.nameUUIDFromBytes((event + event.object().id()).getBytes(UTF_8))
                .toString()
                .substring(0, 13)
                .replace("-", "");
        return EventRecord.cleared(
                route.source().name() + ".copy." + id,
                route.origin(Instant.now().truncatedTo(ChronoUnit.MICROS), "", 0),
                event);
    }

    /** Records those of a statement's events that do not run now, and returns the others. */
    List<EventRecord> admit(List<EventRecord> statement) {
        givenUp(statement).forEach(this::giveUp);
        return journal.admit(statement);
    }

    /** The events that are only recorded, ignored or skipped. */
    static List<DdlEvent> givenUp(List<EventRecord> statement) {
        return statement.stream()
                .filter(record -> record.outcome() != EventOutcome.CLEARED
                        && !record.outcome().blocks())
                .map(EventRecord::event)
                .toList();
    }

    private void giveUp(DdlEvent event) {
        drifted(event);
        if (event.action() == DdlEvent.Action.TRUNCATE) {
            ledger.outOfSync(event.object().id(), event.subject().topName(), "a TRUNCATE was not applied", true);
        }
    }

    /** Call outside any transaction. An index that the source built without blocking its writers is built so here too. */
    void runConcurrentOnes(List<EventRecord> statement) {
        List<EventRecord> concurrent = statement.stream()
                .filter(record -> record.outcome() == EventOutcome.CLEARED
                        && record.sql().isEmpty()
                        && record.event().object().has(Attribute.CONCURRENTLY))
                .filter(record -> !doneConcurrently.containsKey(record.id())
                        && journal.blocker(record).isEmpty())
                .toList();
        concurrent.forEach(record -> ledger.ddl()
                .applyConcurrently(List.of(record.event()))
                .forEach(outcome -> doneConcurrently.put(record.id(), outcome)));
    }

    void committed() {
        doneConcurrently.clear();
    }

    /** The outcomes are in the records' order. {@code twins} are the ids of those that the target has run by itself. */
    List<Outcome> run(List<EventRecord> records, DdlWriter.Mode mode, Set<String> twins) {
        List<Outcome> outcomes = new ArrayList<>();
        List<DdlEvent> together = new ArrayList<>();
        for (EventRecord record : records) {
            boolean apart = twins.contains(record.id())
                    || !record.sql().isEmpty()
                    || doneConcurrently.containsKey(record.id())
                    || record.event().action() == DdlEvent.Action.TRUNCATE;
            if (apart) {
                outcomes.addAll(apply(together, mode, () -> {}));
                together.clear();
                outcomes.add(
                        twins.contains(record.id())
                                ? new Outcome(record.event(), false, false, false, null)
                                : requireNonNullElseGet(doneConcurrently.get(record.id()), () -> runApart(record)));
            } else {
                together.add(record.event());
            }
        }
        outcomes.addAll(apply(together, mode, () -> {}));
        return outcomes;
    }

    /** Nothing tells what other people's SQL did to the rows, and a TRUNCATE that comes late must spare those written since. */
    private Outcome runApart(EventRecord record) {
        DdlEvent event = record.event();
        if (event.action() == DdlEvent.Action.TRUNCATE
                || (Holds.changesValues(event, true) && event.kind() == ObjectKind.COLUMN)) {
            ledger.requestCopy(event.subject().top().id(), CopyMode.REFRESH, "its rows are to follow " + event);
        }
        if (record.sql().isEmpty()) {
            return new Outcome(event, true, false, false, null);
        }
        drifted(event);
        return ledger.ddl()
                .execute(route.roles().map(event), record.sql(), event.subject().schema());
    }

    private List<Outcome> apply(List<DdlEvent> events, DdlWriter.Mode mode, Runnable between) {
        return events.isEmpty()
                ? List.of()
                : ledger.ddl().apply(events.stream().map(route.roles()::map).toList(), mode, between);
    }

    /** {@code fromLog} is whether the job would meet the events again if it stopped now. */
    void record(List<EventRecord> records, List<Outcome> outcomes, boolean fromLog) {
        for (int i = 0; i < records.size(); i++) {
            String table = records.get(i).event().subject().top().id();
            record(
                    records.get(i),
                    outcomes.get(i),
                    ledger.isCopying() || ledger.state(table).copyMode() != CopyMode.NONE,
                    fromLog);
            if (records.get(i).sql().isEmpty()) {
                new KeyCounters(route).follow(outcomes.get(i), ledger.session());
            }
        }
    }

    private void record(EventRecord record, Outcome outcome, boolean rowsAreComing, boolean fromLog) {
        DdlEvent event = record.event();
        DdlWriter.Failure failure = outcome.failure();
        if (outcome.isLeftOut()) {
            journal.record(record.as(
                    EventOutcome.NOT_TRANSLATED,
                    outcome.omissions().stream().map(Omission::text).collect(joining("; "))));
        } else if (failure == null) {
            outcome.omissions()
                    .forEach(omission -> ledger.note(InfoEntry.now(
                            omission.harmless() ? InfoCode.CLAUSE_LEFT_OUT : InfoCode.SCRIPT_NOT_APPLIED,
                            event + ": not translated: " + omission.text())));
            journal.record(
                    record.as(outcome.changed() ? EventOutcome.APPLIED : EventOutcome.ALREADY_THERE, record.reason()));
            supersede(event);
            if (rowsAreComing
                    && !route.crossesEngines()
                    && event.object().has(Attribute.POPULATED)
                    && event.action() != DdlEvent.Action.DROP) {
                ledger.defer(event.object().id(), true);
            }
        } else if (failure.byData() && rowsAreComing && record.sql().isEmpty() && !changesShape(event, failure)) {
            journal.record(record.as(EventOutcome.DEFERRED, "waits for a copy to bring the rows"));
            ledger.defer(event.object().id(), true);
        } else {
            failed(journal.failure(record, failure.reason()), failure, fromLog);
        }
    }

    private void failed(EventRecord record, DdlWriter.Failure failure, boolean fromLog) {
        DdlEvent event = record.event();
        boolean isFinal = record.outcome() == EventOutcome.FAILED;
        if (isFinal && !route.job().ddl().suppressErrors()) {
            EventRecord stop = record.as(
                    EventOutcome.STOPPED,
                    "it failed on " + route.target().name() + " (" + failure.reason()
                            + "), and suppress-errors is off");
            if (fromLog) {
                throw new EventStop(List.of(stop));
            }
            ledger.stopAfterCommit(EventEntries.stop(route.job().name(), stop));
        }
        journal.record(record);
        if (isFinal && changesShape(event, failure) && event.subject().top().holdsRows()) {
            ledger.outOfSync(event.subject().top().id(), event.subject().topName(), failureText(record), false);
        } else if (isFinal
                && event.type().equals("DROP_TABLE")
                && event.object().has(Attribute.PARENTS)) {
            ledger.set(
                    event.subject().toString(),
                    TableState.LIVE.toOutOfSync(
                            "its rows are still in its parent, because " + failureText(record), false));
        }
    }

    /** How the reason of a table begins that this event's failure has taken out of sync. */
    static String failurePrefix(EventRecord record) {
        return record.event().type() + " " + record.event().subject();
    }

    private String failureText(EventRecord record) {
        return failurePrefix(record) + " failed on " + route.target().name() + ": " + record.reason();
    }

    /** A column or a table that stays behind after a failed drop does no harm to the rows. */
    private static boolean changesShape(DdlEvent event, DdlWriter.Failure failure) {
        return failure.structural()
                && event.action() != DdlEvent.Action.DROP
                && (event.kind() == ObjectKind.TABLE || event.kind() == ObjectKind.COLUMN);
    }

    /** Once an object has been made or dropped here, its earlier failures must not be run again. */
    private void supersede(DdlEvent later) {
        if (later.action() == DdlEvent.Action.CREATE || later.action() == DdlEvent.Action.DROP) {
            journal.all().stream()
                    .filter(record -> record.outcome() == EventOutcome.FAILED && isReplacedBy(record.event(), later))
                    .toList()
                    .forEach(record -> {
                        journal.record(record.as(EventOutcome.SKIPPED, "the later " + later));
                        if (record.event().action() != DdlEvent.Action.CREATE) {
                            drifted(record.event());
                        }
                    });
        }
    }

    private static boolean isReplacedBy(DdlEvent failed, DdlEvent later) {
        boolean same = failed.kind() == later.kind()
                && failed.subject().toString().equals(later.subject().toString())
                && !failed.object().differs(Attribute.ARGUMENTS, later.object());
        return later.action() == DdlEvent.Action.DROP
                ? same || failed.subject().top().id().equals(later.object().id())
                : same && (failed.action() == DdlEvent.Action.CREATE || failed.action() == DdlEvent.Action.DROP);
    }

    /** Names that only one node has are remembered, since other tables' definitions may differ by them. */
    private void drifted(DdlEvent event) {
        SchemaObject table = event.subject().top();
        boolean dropsTable = event.kind() == ObjectKind.TABLE && event.action() == DdlEvent.Action.DROP;
        if (dropsTable || event.action() == DdlEvent.Action.RENAME) {
            Stream.of(event.before(), event.subject())
                    .forEach(name -> ledger.set(name.toString(), TableState.LIVE.toDrifted()));
        }
        if (table.kind() == ObjectKind.TABLE && event.action() != DdlEvent.Action.TRUNCATE && !dropsTable) {
            ledger.set(table.id(), ledger.state(table.id()).toDrifted());
        }
    }

    /** Runs events that had to wait for rows. Call it once no table is being copied. */
    public void applyDeferred(Catalog catalog, Set<String> ids) {
        ids.forEach(id -> ledger.defer(id, false));
        List<EventRecord> records = ids.stream()
                .flatMap(id -> catalog.locate(id).stream())
                .map(object -> object.kind() == ObjectKind.MATERIALIZED_VIEW
                        ? refresh(object)
                        : DdlEvent.create(object, List.of()))
                .sorted(Comparator.comparing(DdlEvent::kind)
                        .thenComparing(event -> event.object().id().length())
                        .thenComparing(event -> event.object().id()))
                .map(this::derived)
                .toList();
        List<Outcome> outcomes = run(records, DdlWriter.Mode.FORWARD, Set.of());
        IntStream.range(0, records.size()).forEach(i -> record(records.get(i), outcomes.get(i), false, false));
    }

    private static DdlEvent refresh(Located view) {
        return DdlEvent.alter(
                view,
                view.with(view.object()
                        .with(Attribute.REFRESHED, List.of(Instant.now().toString()))));
    }
}
