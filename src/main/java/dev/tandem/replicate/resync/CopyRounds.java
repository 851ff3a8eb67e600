package dev.tandem.replicate.resync;

import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Applier;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.forward.EventApplier;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.scan.RangeRunner;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import dev.tandem.state.CopyMode;
import dev.tandem.state.JobState;
import dev.tandem.state.TableState;
import dev.tandem.state.TableStateStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies tables in rounds of a few seconds, on the applier's thread. Each round stops the stream exactly at a fresh
 * snapshot, so that no snapshot is held for long and the other tables flow between rounds.
 */
public final class CopyRounds {
    private static final Duration ROUND = Duration.ofSeconds(5);
    private static final Duration PAUSE_WITHOUT_PROGRESS = Duration.ofMillis(200);
    private static final long NO_GATE = -1;
    private static final Set<LogicalType.Family> SORTED_ALIKE = EnumSet.of(
            LogicalType.Family.SMALLINT,
            LogicalType.Family.INTEGER,
            LogicalType.Family.BIGINT,
            LogicalType.Family.DECIMAL,
            LogicalType.Family.BYTES,
            LogicalType.Family.UUID);

    /** What the two directions of a job share. Only one of them copies at a time. */
    public record Shared(ReentrantLock turn, Path scratch) {}

    private final Ledger ledger;
    private final Route route;
    private final Catalog catalog;
    private final Applier applier;
    private final Arbiter arbiter;
    private final LogReader log;
    private int rounds;
    private final Shared shared;
    private final CopyProgress progress;
    private long gate = NO_GATE;
    private Instant notBefore = Instant.EPOCH;

    public CopyRounds(
            Ledger ledger,
            Catalog catalog,
            Applier applier,
            Arbiter arbiter,
            LogReader log,
            Shared shared,
            CopyProgress progress) {
        this.ledger = ledger;
        this.route = ledger.route();
        this.catalog = catalog;
        this.applier = applier;
        this.arbiter = arbiter;
        this.log = log;
        this.shared = shared;
        this.progress = progress;
    }

    public boolean runIfDue(Opposite opposite) {
        if (!ledger.isCopying() || Instant.now().isBefore(notBefore)) {
            return false;
        }
        // The source must first receive what the target wrote before the request, which may be in an older shape.
        if (gate == NO_GATE) {
            ledger.copyRequests().clear();
            gate = arbiter.targetLog().barrier(Log.NO_DEADLINE);
        }
        if (opposite.settled() < gate
                || shared.turn().hasQueuedThreads()
                || !shared.turn().tryLock()) {
            return false;
        }
        try {
            log.pin(true);
            arbiter.targetLog().pin(true);
            Set<String> due = due(opposite);
            Optional<Located> keyless = route.source().hasExactSnapshots() ? Optional.empty() : keepOneKeyless(due);
            Optional<Snapshot> cut = due.isEmpty()
                    ? Optional.empty()
                    : Cut.take(route.source(), log, applier, due, keyless.map(Located::topName));
            // A table may have lost its key while the stream was drained.
            due.removeIf(id -> !route.source().hasExactSnapshots()
                    && isKeyless(id)
                    && keyless.filter(table -> table.object().id().equals(id)).isEmpty());
            if (cut.isEmpty() || !round(cut.get(), due, opposite)) {
                notBefore = Instant.now().plus(PAUSE_WITHOUT_PROGRESS);
            }
            return true;
        } finally {
            log.pin(false);
            arbiter.targetLog().pin(false);
            gate = NO_GATE;
            shared.turn().unlock();
        }
    }

    private Set<String> due(Opposite opposite) {
        Set<String> due = new TreeSet<>();
        ledger.committedStates().forEach((id, state) -> {
            if (state.isCopying() && !ledger.copyRequests().contains(id)) {
                TableState other = opposite.stateOf(nameOf(id));
                int rank = state.copyMode().compareTo(other.copyMode());
                // The source lacks changes of the target's that are held back, and its rows must not replace those.
                if (other.isHeld() ? other.flowing() : rank < 0 || (rank == 0 && route.forward())) {
                    due.add(id);
                }
            }
        });
        return due;
    }

    /** Locking several tables at once could deadlock with the application, so they take turns. One turn is nobody's, in case a lock cannot be had. */
    private Optional<Located> keepOneKeyless(Set<String> due) {
        List<String> keyless = due.stream().filter(this::isKeyless).toList();
        due.removeAll(keyless);
        int turn = keyless.isEmpty() ? 0 : Math.floorMod(rounds++, keyless.size() + (due.isEmpty() ? 0 : 1));
        if (turn == keyless.size()) {
            return Optional.empty();
        }
        due.add(keyless.get(turn));
        return catalog.locate(keyless.get(turn));
    }

    private boolean isKeyless(String tableId) {
        return catalog.locate(tableId)
                .filter(table -> table.object().has(Attribute.KEYLESS))
                .isPresent();
    }

    private TableName nameOf(String tableId) {
        return catalog.locate(tableId).orElseThrow().topName();
    }

    /** Returns whether it got anywhere. */
    private boolean round(Snapshot cut, Set<String> dueBeforeCut, Opposite opposite) {
        try (Snapshot snapshot = cut) {
            Map<String, TableCopy> tables = new LinkedHashMap<>();
            Set<String> due = due(opposite);
            due.retainAll(dueBeforeCut);
            if (!ledger.tryTransaction(
                    applier.checkpoint(),
                    () -> due.forEach(id -> plan(id, snapshot, opposite).ifPresent(table -> tables.put(id, table))))) {
                return false;
            }
            List<TableStateStore.Chunk> chunks = ledger.store().tables().chunks().stream()
                    .filter(chunk -> tables.containsKey(chunk.tableId()))
                    .toList();
            Map<String, List<TableStateStore.Chunk>> byTable =
                    chunks.stream().collect(Collectors.groupingBy(TableStateStore.Chunk::tableId));
            tables.keySet().forEach(id -> progress.remaining(id, byTable.getOrDefault(id, List.of())));
            ChunkWorker.Round round = new ChunkWorker.Round(
                    route,
                    arbiter,
                    log,
                    applier.checkpoint(),
                    snapshot,
                    seenBy(snapshot),
                    shared.scratch(),
                    tables,
                    new ConcurrentHashMap<>(),
                    progress);
            RangeRunner.run(chunks, route.job().copyWorkers(), ROUND, () -> new ChunkWorker(round));
            ledger.settling(true);
            int left = tables.keySet().stream()
                    .mapToInt(id -> progress.of(id).chunksLeft())
                    .sum();
            ledger.tryTransaction(
                    applier.checkpoint(),
                    () -> tables.forEach((id, table) -> conclude(
                            table,
                            byTable.getOrDefault(id, List.of()),
                            round.failures().get(id))));
            return left < chunks.size() || left == 0;
        } catch (TandemException e) {
            if (!e.code().equals(Snapshot.OUTDATED)) {
                throw e;
            }
            ledger.rollback();
            return false;
        }
    }

    private long seenBy(Snapshot snapshot) {
        return arbiter.isTwoWay()
                ? JobState.of(route.source(), snapshot::state)
                        .checkpoints()
                        .read()
                        .orElseThrow()
                        .applied()
                        .position()
                : 0;
    }

    private Optional<TableCopy> plan(String id, Snapshot snapshot, Opposite opposite) {
        Located table = catalog.locate(id).orElseThrow();
        TableState state = ledger.state(id);
        TableState other = opposite.stateOf(table.topName());
        if (state.copyMode() == CopyMode.CATCH_UP && other.copyMode() == CopyMode.CATCH_UP) {
            ledger.outOfSync(
                    id,
                    table.topName(),
                    "each node has changes that the other passed over, so a copy needs --from",
                    false);
            return Optional.empty();
        } else if (other.isOutOfSync()
                && EnumSet.of(CopyMode.REFRESH, CopyMode.CATCH_UP, CopyMode.MERGE_BACK)
                        .contains(state.copyMode())
                && !(state.copyMode().merges() && other.flowing())) {
            ledger.outOfSync(
                    id, table.topName(), state.reason() + ", and the other direction is out of sync too", false);
            return Optional.empty();
        }
        TableShape shape = snapshot.shape(table).without(computedOnBoth(table));
        if (route.job().schemaHandling().leavesColumnsOut()) {
            shape = shape.without(shape.columnNames().stream()
                    .filter(column -> !ledger.session().hasColumn(table.topName(), column))
                    .collect(Collectors.toSet()));
        }
        if (!state.planned()) {
            if (state.copyMode() == CopyMode.REPAIR && route.job().mendsStructure()) {
                addMissingStructure(table, snapshot);
            }
            if (!ledger.state(id).isCopying()) {
                return Optional.empty();
            }
            ledger.set(id, ledger.state(id).toPlanned());
            ledger.resolveTable(id);
            ledger.store().tables().plan(id, split(shape, snapshot));
            ledger.note(InfoEntry.now(InfoCode.COPY_STARTED, table + ": " + state.reason()));
            progress.forget(id);
        }
        boolean keepsOverwritten = state.copyMode().merges()
                || state.copyMode() == CopyMode.REPAIR
                || other.status() != TableState.Status.LIVE;
        return Optional.of(new TableCopy(shape, state.copyMode(), keepsOverwritten));
    }

    /** Another engine has a generated column as a plain one only where it could not translate the expression. */
    private Set<String> computedOnBoth(Located table) {
        Set<String> computed = catalog.children(table.object().id()).stream()
                .filter(part -> part.has(Attribute.GENERATED_AS))
                .map(SchemaObject::name)
                .collect(Collectors.toCollection(HashSet::new));
        if (!computed.isEmpty()) {
            ledger.session().describe(table.topName()).stream()
                    .filter(part -> part.kind() == ObjectKind.COLUMN && !part.has(Attribute.GENERATED_AS))
                    .forEach(plain -> computed.remove(plain.name()));
        }
        return computed;
    }

    /** If the table cannot be read, the worker that tries it says why. */
    private List<KeyRange> split(TableShape shape, Snapshot snapshot) {
        try {
            List<KeyRange> ranges = snapshot.split(shape, route.textSortsAlike());
            boolean sortsAlike = !route.crossesEngines()
                    || shape.columns().stream()
                            .anyMatch(column -> column.name()
                                            .equals(ranges.get(0).column())
                                    && SORTED_ALIKE.contains(column.type().family()));
            return sortsAlike ? ranges : List.of(KeyRange.WHOLE);
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return List.of(KeyRange.WHOLE);
        }
    }

    /** The stored catalog may spell definitions with names that have changed since, so the table is described anew. */
    private void addMissingStructure(Located table, Snapshot snapshot) {
        List<SchemaObject> objects = new ArrayList<>(catalog.children(null));
        catalog.family(table).stream()
                .map(Located::object)
                .filter(part -> part.kind() == ObjectKind.SEQUENCE)
                .forEach(objects::add);
        objects.addAll(snapshot.describe(table.object().id())
                .orElseGet(() ->
                        catalog.family(table).stream().map(Located::object).toList()));
        Catalog fresh = new Catalog(route.job().name(), objects);
        new EventApplier(ledger)
                .fillIn(
                        fresh.completion(
                                fresh.family(fresh.locate(table.object().id()).orElse(table))),
                        () -> {},
                        true);
    }

    private void conclude(TableCopy table, List<TableStateStore.Chunk> chunks, @Nullable String failure) {
        String id = table.shape().id();
        if (failure != null && !chunks.get(0).range().equals(KeyRange.WHOLE)) {
            // An old row in another chunk may hold a unique value that a new row needs.
            ledger.store().tables().plan(id, List.of(KeyRange.WHOLE));
        } else if (failure != null) {
            ledger.outOfSync(id, table.shape().name(), "the copy failed: " + failure, false);
        } else if (progress.of(id).chunksLeft() == 0 && !awaitsReplay(table.shape(), chunks)) {
            ledger.set(id, ledger.state(id).toLive());
            ledger.store().tables().parked(id).ifPresent(reason -> ledger.parked(table.shape(), reason));
            ledger.note(InfoEntry.now(
                    InfoCode.COPY_FINISHED,
                    table.shape().name() + ": " + progress.of(id).rows() + " rows"));
        }
    }

    /** Rows that are newer than the stream's position only settle once the next round has drained it. */
    private boolean awaitsReplay(TableShape table, List<TableStateStore.Chunk> chunksOfThisRound) {
        return !route.source().hasExactSnapshots() && !table.isKeyless() && !chunksOfThisRound.isEmpty();
    }
}
