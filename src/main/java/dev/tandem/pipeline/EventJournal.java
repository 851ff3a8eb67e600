package dev.tandem.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.info.InfoEntry;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableVersion;
import dev.tandem.repository.History;
import dev.tandem.state.EventStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that are open on one node, from its job's other node or from scripts, and what is to be said of events at the next
 * commit. Other threads may read what has been committed.
 */
public final class EventJournal {
    private final String job;
    private final EventStore store;
    private final History history;
    private final Consumer<InfoEntry> info;
    private final List<EventRecord> records = new ArrayList<>();
    private final List<TableVersion> versions = new ArrayList<>();
    private volatile Map<String, EventRecord> committed = new LinkedHashMap<>();
    private @Nullable Map<String, EventRecord> staged;

    public EventJournal(String job, EventStore store, boolean scripted, History history, Consumer<InfoEntry> info) {
        this.job = job;
        this.store = store;
        this.history = history;
        this.info = info;
        store.all().stream()
                .filter(record -> record.origin().scripted() == scripted)
                .forEach(record -> committed.put(record.id(), record));
    }

    /** Those that are open, and those with a person's decision that has not been carried out; oldest first. */
    public Collection<EventRecord> all() {
        return Collections.unmodifiableCollection(
                requireNonNullElse(staged, committed).values());
    }

    public Collection<EventRecord> committed() {
        return Collections.unmodifiableCollection(committed.values());
    }

    public Optional<EventRecord> get(String id) {
        return Optional.ofNullable(requireNonNullElse(staged, committed).get(id));
    }

    private Map<String, EventRecord> staged() {
        if (staged == null) {
            staged = new LinkedHashMap<>(committed);
        }
        return staged;
    }

    /** Keeps an event without saying anything of it. */
    public void keep(EventRecord record) {
        staged().put(record.id(), record);
    }

    public void forget(String id) {
        staged().remove(id);
    }

    /** Says what has become of an event, and keeps it if it is open. */
    public void record(EventRecord record) {
        EventRecord known = committed.get(record.id());
        if (known == null
                || !record.outcome().blocks()
                || known.outcome() != record.outcome()
                || !known.reason().equals(record.reason())) {
            info.accept(
                    EventEntries.of(job, record, known == null ? record.origin().time() : Instant.now()));
            records.add(record);
        }
        // A script that has stopped is run again by hand.
        if (record.outcome().isOpen() && !(record.origin().scripted() && record.outcome() == EventOutcome.STOPPED)) {
            keep(record);
        } else {
            forget(record.id());
        }
    }

    /** What the history and the info file will be told at the next commit. */
    public List<EventRecord> recorded() {
        return List.copyOf(records);
    }

    public void add(List<TableVersion> tables) {
        versions.addAll(tables);
    }

    /** Takes in a statement's events. It records those that cannot run now, and returns the others. */
    public List<EventRecord> admit(List<EventRecord> statement) {
        boolean anyWaits = all().stream().anyMatch(record -> record.outcome().blocks());
        List<EventRecord> runnable = new ArrayList<>();
        for (EventRecord record : statement) {
            Optional<EventRecord> blocker =
                    anyWaits && record.outcome() == EventOutcome.CLEARED ? blocker(record) : Optional.empty();
            if (blocker.isPresent()) {
                record(record.as(
                        EventOutcome.WAITING, "behind event " + blocker.get().id()));
            } else if (record.outcome() == EventOutcome.CLEARED) {
                keep(record);
                runnable.add(record);
            } else {
                record(record);
                anyWaits |= record.outcome().blocks();
            }
        }
        return runnable;
    }

    private Stream<EventRecord> blockersBefore(EventRecord record) {
        return all().stream()
                .takeWhile(other -> !other.id().equals(record.id()))
                .filter(other -> other.outcome().blocks());
    }

    /** The earlier event on the same table or object that this one has to wait for. */
    public Optional<EventRecord> blocker(EventRecord record) {
        return blockersBefore(record)
                .filter(other -> touchSameObject(other.event(), record.event()))
                .findFirst();
    }

    /** A detached partition's grandparents are not known here, so any partitioned table may be one. */
    private static boolean touchSameObject(DdlEvent one, DdlEvent other) {
        String id = one.subject().top().id();
        return (!id.isEmpty() && id.equals(other.subject().top().id()))
                || Stream.of(one.before(), one.subject())
                        .anyMatch(held -> Stream.of(other.before(), other.subject())
                                .anyMatch(later -> sameName(held, later)
                                        || isChild(held, later)
                                        || isChild(later, held)
                                        || (one.changes().contains(Attribute.PARENTS)
                                                && later.top().has(Attribute.PARTITION_BY))
                                        || (held.kind() == ObjectKind.SCHEMA
                                                && held.object().name().equals(later.schema()))));
    }

    /** DDL on a parent reaches its children. */
    private static boolean isChild(Located child, Located parent) {
        return child.top().list(Attribute.PARENTS).stream()
                .anyMatch(name -> name.replace("\"", "")
                        .equals(parent.topName().toString().replace("\"", "")));
    }

    /** A script's names may be in any letter case, and leave the schema out. */
    private static boolean sameName(Located one, Located other) {
        return one.top().name().equalsIgnoreCase(other.top().name())
                && (one.schema().isEmpty()
                        || other.schema().isEmpty()
                        || one.schema().equalsIgnoreCase(other.schema()));
    }

    /** An event that fails behind one that is held may only need that one, so it waits and is tried again. */
    public EventRecord failure(EventRecord record, String reason) {
        return blockersBefore(record)
                .findFirst()
                .map(held -> record.as(
                        EventOutcome.WAITING,
                        "behind event " + held.id() + ", without which it fails (" + reason + ")"))
                .orElse(record.as(EventOutcome.FAILED, reason));
    }

    /** The oldest statement's events that have been decided on, or no longer stand behind another, and that pass the filter. */
    public List<EventRecord> nextDue(Predicate<EventRecord> filter) {
        return all().stream()
                .filter(record -> record.outcome() == EventOutcome.SKIPPED || record.outcome() == EventOutcome.WAITING)
                .filter(filter)
                .filter(record -> record.outcome() == EventOutcome.SKIPPED
                        || blocker(record).isEmpty())
                .findFirst()
                .map(first -> all().stream()
                        .dropWhile(record -> !record.equals(first))
                        .takeWhile(
                                record -> record.origin().equals(first.origin()) && record.outcome() == first.outcome())
                        .map(record ->
                                record.outcome() == EventOutcome.WAITING ? record.as(EventOutcome.CLEARED, "") : record)
                        .toList())
                .orElse(List.of());
    }

    /** Call inside the transaction, right before its commit. The history may then be ahead of a crash, but is never behind. */
    public void save() {
        if (staged != null) {
            Map<String, EventRecord> next = staged;
            committed.keySet().stream().filter(id -> !next.containsKey(id)).forEach(store::remove);
            next.values().stream()
                    .filter(record -> !record.equals(committed.get(record.id())))
                    .forEach(store::save);
        }
        history.add(List.copyOf(records), List.copyOf(versions));
    }

    /** Returns whether the transaction had touched the events that are kept. */
    public boolean ended(boolean committing) {
        boolean touched = staged != null;
        if (committing && staged != null) {
            committed = staged;
        }
        staged = null;
        records.clear();
        versions.clear();
        return touched;
    }
}
