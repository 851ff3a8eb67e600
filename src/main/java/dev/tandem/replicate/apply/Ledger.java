package dev.tandem.replicate.apply;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.Conflict;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.pipeline.EventJournal;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.References;
import dev.tandem.schema.cross.Crossing;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.CopyMode;
import dev.tandem.state.JobState;
import dev.tandem.state.TableState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A direction's connection to its target, with the bookkeeping that commits or rolls back together with the rows.
 * Other threads may read what has been committed.
 */
public final class Ledger {
    public static final String MISFIT_WHILE_HELD = "its rows do not fit while DDL is held";

    private static final String PARKED = "a row is parked in tandem.conflict on ";

    private final Route route;
    private final Catalog catalog;
    private final DdlWriter ddl;
    private @Nullable References references;
    private long referencesAsOf;
    private final EventJournal events;
    private final TargetSession session;
    private final JobState store;
    private final Map<String, TableState> states;
    private final Set<String> deferred = ConcurrentHashMap.newKeySet();
    private final Map<String, TableState> stagedStates = new HashMap<>();
    private final Map<String, Boolean> stagedDeferrals = new HashMap<>();
    private final List<InfoEntry> entries = new ArrayList<>();
    private final Set<String> copyRequests = new HashSet<>();
    private volatile boolean copying;
    private volatile long parkedRows;
    private volatile boolean settling = true;
    private boolean parkedChanged;
    private final Map<TableName, String> newlyParked = new LinkedHashMap<>();
    private @Nullable TandemException stop;
    private final AtomicLong revision = new AtomicLong();

    public Ledger(Route route, Catalog catalog) {
        this.route = route;
        this.catalog = catalog;
        this.session = route.target().session();
        this.ddl = route.crossesEngines()
                ? new Crossing(
                        catalog,
                        route.pairing(),
                        session,
                        Connector.of(route.target().traits().dialect()))
                : session.ddl();
        this.store = JobState.of(route.target(), session::state);
        this.states = new ConcurrentHashMap<>(store.tables().all());
        this.events = new EventJournal(route.job().name(), store.events(), false, route.history(), entries::add);
        deferred.addAll(store.objects().deferred());
        parkedRows = sum(store.conflicts().parked());
        copying = states.values().stream().anyMatch(TableState::isCopying);
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    public Catalog catalog() {
        return catalog;
    }

    public Route route() {
        return route;
    }

    public TargetSession session() {
        return session;
    }

    /** Takes events in the source's dialect. */
    public DdlWriter ddl() {
        return ddl;
    }

    References references() {
        if (references == null || referencesAsOf != catalog.revision()) {
            references = new References(catalog, route.source().traits().dialect());
            referencesAsOf = catalog.revision();
        }
        return references;
    }

    public JobState store() {
        return store;
    }

    public EventJournal events() {
        return events;
    }

    /** Changes whenever a commit changes a table's state, a deferral or an open event. */
    public long revision() {
        return revision.get();
    }

    /** For a failure that the job would not meet again, and so has to record before it stops. */
    public void stopAfterCommit(TandemException cause) {
        stop = cause;
    }

    public void begin() {
        session.begin();
    }

    /** The info file comes first: after a crash an entry may be there twice, but none is missing. */
    public void commit() {
        long parkedNow = parkedChanged ? recount() : parkedRows;
        if (!stagedStates.isEmpty()) {
            store.tables().save(stagedStates);
        }
        stagedDeferrals.forEach((id, waits) -> store.objects().setDeferred(List.of(id), waits));
        events.save();
        route.info().write(route.label(), entries);
        session.commit();
        parkedRows = parkedNow;
        if (events.ended(true) || !stagedStates.isEmpty() || !stagedDeferrals.isEmpty()) {
            revision.incrementAndGet();
        }
        // Deferrals first, so that a reader never sees a moment with nothing left to do.
        stagedDeferrals.forEach((id, waits) -> {
            if (waits) {
                deferred.add(id);
            } else {
                deferred.remove(id);
            }
        });
        if (!stagedStates.isEmpty()) {
            states.putAll(stagedStates);
            states.values().removeIf(TableState.LIVE::equals);
            copying = states.values().stream().anyMatch(TableState::isCopying);
        }
        forgetStaged();
        if (stop != null) {
            throw stop;
        }
    }

    /** A table that was only out of sync for its parked rows is live again once there are none. */
    private long recount() {
        Map<String, Long> parked = store.conflicts().parked();
        states.keySet().stream()
                .filter(id -> onlyHasParkedRows(state(id)) && !parked.containsKey(id))
                .forEach(id -> set(id, state(id).toLive()));
        newlyParked.forEach((table, reason) -> note(InfoEntry.now(
                InfoCode.ROWS_PARKED,
                "rows of %s are parked (%s); see 'tandem conflicts list %s'"
                        .formatted(table, reason, route.job().name()))));
        return sum(parked);
    }

    private static boolean onlyHasParkedRows(TableState state) {
        return state.isOutOfSync() && state.flowing() && state.reason().startsWith(PARKED);
    }

    public void rollback() {
        session.rollback();
        events.ended(false);
        stop = null;
        session.forgetTables();
        forgetStaged();
    }

    private void forgetStaged() {
        stagedStates.clear();
        stagedDeferrals.clear();
        entries.clear();
        newlyParked.clear();
        parkedChanged = false;
    }

    /** Runs work in a transaction of its own; false if another transaction was in the way. */
    public boolean tryTransaction(Checkpoint fence, Runnable work) {
        try {
            begin();
            store.checkpoints().hold(fence);
            work.run();
            commit();
            return true;
        } catch (DatabaseException e) {
            if (e.kind() != DatabaseException.Kind.CONTENTION) {
                throw e;
            }
            rollback();
            return false;
        }
    }

    public void note(InfoEntry entry) {
        entries.add(entry);
    }

    public TableState state(String tableId) {
        TableState staged = stagedStates.get(tableId);
        return staged != null ? staged : states.getOrDefault(tableId, TableState.LIVE);
    }

    public void set(String tableId, TableState state) {
        if (!state.equals(state(tableId))) {
            stagedStates.put(tableId, state);
        }
    }

    public Map<String, TableState> heldStates() {
        Map<String, TableState> held = new HashMap<>();
        Stream.concat(states.keySet().stream(), stagedStates.keySet().stream())
                .filter(id -> state(id).isHeld())
                .forEach(id -> held.put(id, state(id)));
        return held;
    }

    /** The tables that are not simply live, as committed. */
    public Map<String, TableState> committedStates() {
        return Collections.unmodifiableMap(states);
    }

    public boolean isCopying() {
        return copying || stagedStates.values().stream().anyMatch(TableState::isCopying);
    }

    /** Whether, as committed, no table or object waits for a copy. */
    public boolean isComplete() {
        return !copying && deferred.isEmpty();
    }

    public void outOfSync(String tableId, TableName name, String reason, boolean stillFlowing) {
        TableState old = state(tableId);
        if (!old.isOutOfSync()
                || (old.flowing() && !stillFlowing)
                || (onlyHasParkedRows(old) && !reason.startsWith(PARKED))) {
            // A copy that is given up has left the table incomplete, and further changes would only be rejected.
            set(
                    tableId,
                    old.toOutOfSync(reason, stillFlowing && old.copyMode() == CopyMode.NONE && !old.holdsRowsBack()));
            note(InfoEntry.now(
                    InfoCode.TABLE_OUT_OF_SYNC,
                    "%s is out of sync: %s; %s"
                            .formatted(
                                    name,
                                    reason,
                                    reason.startsWith(PARKED)
                                            ? "run 'tandem conflicts resolve' or 'retry'"
                                            : "once that is mended, run 'tandem resync "
                                                    + route.job().name() + " " + name + "'")));
        }
    }

    public void parked(TableShape table, String reason) {
        TableState old = state(table.id());
        outOfSync(
                table.id(),
                table.name(),
                (old.flowing() && old.copyMode() == CopyMode.NONE ? PARKED : "its copy was given up, since " + PARKED)
                        + route.target().name() + ": " + reason,
                true);
        newlyParked.putIfAbsent(table.name(), reason);
        parkedChanged = true;
    }

    /** As committed. */
    public long parkedRows() {
        return parkedRows;
    }

    /** False if every table is live. */
    boolean mayDiffer() {
        return !states.isEmpty() || !stagedStates.isEmpty();
    }

    /** Whether the target may lack rows of a table that it was sent. */
    boolean mayDiffer(TableName table) {
        return mayDiffer()
                && catalog.find(table)
                        .filter(found -> state(found.object().id()).isOutOfSync())
                        .isPresent();
    }

    /** For rows that are equal on both nodes now. */
    public void resolve(Collection<Conflict.Place> places) {
        store.conflicts().resolve(places);
        parkedChanged = true;
    }

    /** For a table that a copy is about to make equal. */
    public void resolveTable(String tableId) {
        if (parkedRows > 0 || parkedChanged) {
            store.conflicts().resolveTable(tableId);
            parkedChanged = true;
        }
    }

    /** For an object that is no longer the job's. */
    public void forget(String id) {
        if (state(id).isOutOfSync()) {
            resolveTable(id);
        }
        set(id, TableState.LIVE);
    }

    /** Whether rows may be waiting to have their counters settled. May be called from any thread. */
    public void settling(boolean any) {
        settling = any;
    }

    public boolean isSettling() {
        return settling;
    }

    /** A table that is out of sync waits for a person, so only a repair takes it out of that state. */
    public void requestCopy(String tableId, CopyMode mode, String reason) {
        TableState old = state(tableId);
        if (!old.isOutOfSync() || mode == CopyMode.REPAIR) {
            set(tableId, old.toCopy(mode, reason, true));
            copyRequests.add(tableId);
        } else if (onlyHasParkedRows(old)) {
            outOfSync(
                    tableId,
                    catalog.locate(tableId).orElseThrow().topName(),
                    reason + ", and it has parked rows",
                    true);
        }
    }

    /** Leaves a table's changes to a copy, and returns true; false if no copy can be relied on to bring them. */
    boolean leaveToCopy(String tableId, String reason) {
        TableState old = state(tableId);
        if (!canBeLeftToCopy(old)) {
            return false;
        }
        set(tableId, old.toCopy(CopyMode.CATCH_UP, reason, false));
        copyRequests.add(tableId);
        return true;
    }

    /** Leaves a table's changes to the copy that follows a release, and returns true; false if no DDL is held, or if that copy is a merge. */
    boolean leaveToRelease(String tableId) {
        TableState old = state(tableId);
        if (!canBeLeftToCopy(old)
                || (!old.isHeld()
                        && events.all().stream()
                                .noneMatch(record -> record.outcome().blocks()))) {
            return false;
        }
        set(tableId, old.toHeld(old.isHeld() ? old.reason() : MISFIT_WHILE_HELD, false, CopyMode.CATCH_UP));
        return true;
    }

    /** A merge deletes nothing. */
    private static boolean canBeLeftToCopy(TableState state) {
        return !state.isOutOfSync() && !state.copyMode().merges();
    }

    /** The tables whose copy was requested since the caller last emptied this set. */
    public Set<String> copyRequests() {
        return copyRequests;
    }

    public void defer(String objectId, boolean waits) {
        if (waits != isDeferred(objectId)) {
            stagedDeferrals.put(objectId, waits);
        }
    }

    public boolean isDeferred(String objectId) {
        return stagedDeferrals.getOrDefault(objectId, deferred.contains(objectId));
    }

    public Set<String> committedDeferrals() {
        return Set.copyOf(deferred);
    }
}
