package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Change;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Connector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shows a partitioned table to another engine as one table that holds all its partitions' rows. The partitions stay in the
 * catalog, outside the job, each with its parent's id under ATTACHED_TO.
 */
final class PartitionRoots {
    private final Map<String, SchemaObject> known = new HashMap<>();
    private final IdentityHashMap<TableShape, TableShape> shapes = new IdentityHashMap<>();
    private final Map<String, TableShape> rootShapes = new HashMap<>();
    private final String job;

    /** The catalog is one that {@link #present} has made. */
    private PartitionRoots(String job, Collection<SchemaObject> catalog) {
        this.job = job;
        catalog.stream().filter(PartitionRoots::matters).forEach(object -> known.put(object.id(), object));
    }

    private static boolean matters(SchemaObject object) {
        return object.kind() == ObjectKind.TABLE || object.kind() == ObjectKind.SCHEMA;
    }

    /** The catalog as the job's other node is to see it. */
    static List<SchemaObject> present(JobSettings job, List<SchemaObject> catalog) {
        if (!Connector.crossesEngines(job)) {
            return catalog;
        }
        PartitionRoots roots = new PartitionRoots(job.name(), catalog);
        roots.present(
                catalog.stream()
                        .filter(PartitionRoots::matters)
                        .map(SchemaObject::id)
                        .toList(),
                id -> true);
        return catalog.stream()
                .map(object -> roots.known.getOrDefault(object.id(), object))
                .toList();
    }

    /** Returns the tables that it has changed. {@code moved} are those whose parent is named as it is called now. */
    private Set<String> present(List<String> ids, Predicate<String> moved) {
        Set<String> changed = new LinkedHashSet<>();
        Map<List<String>, String> byName =
                ids.stream().anyMatch(id -> get(id).has(Attribute.PARTITION_BOUND)) ? tablesByName() : Map.of();
        for (String id : ids) {
            SchemaObject table = get(id);
            SchemaObject shown = !table.has(Attribute.PARTITION_BY)
                    ? table
                    : table.with(Map.of(
                            Attribute.CLAUSES, table.list(Attribute.PARTITION_BY), Attribute.PARTITION_BY, List.of()));
            String parent = !table.has(Attribute.PARTITION_BOUND) || !table.has(Attribute.PARENTS)
                    ? null
                    : moved.test(id)
                            ? byName.get(Tokens.of(table.text(Attribute.PARENTS), Dialect.POSTGRESQL)
                                    .path())
                            : table.text(Attribute.ATTACHED_TO);
            shown = shown.with(Attribute.ATTACHED_TO, parent == null ? List.of() : List.of(parent))
                    .with(Attribute.JOBS, parent == null ? shown.list(Attribute.JOBS) : List.of());
            if (!shown.equals(known.put(id, shown))) {
                changed.add(id);
            }
        }
        for (String root : ids.stream()
                .map(this::rootOf)
                .distinct()
                .filter(id -> get(id).has(Attribute.CLAUSES))
                .toList()) {
            // A key of one partition alone does not tell its rows from those of the others.
            boolean unusable = leaves(root)
                    .anyMatch(leaf -> leaf.list(Attribute.UNPUBLISHED).contains(job)
                            || (get(root).has(Attribute.KEYLESS) && !leaf.has(Attribute.KEYLESS)));
            known.put(root, get(root).with(Attribute.UNPUBLISHED, unusable ? List.of(job) : List.of()));
            changed.add(root);
        }
        return changed;
    }

    private Map<List<String>, String> tablesByName() {
        Map<List<String>, String> ids = new HashMap<>();
        known.values().stream()
                .filter(table -> known.containsKey(table.parent()))
                .forEach(table ->
                        ids.put(List.of(get(requireNonNull(table.parent())).name(), table.name()), table.id()));
        return ids;
    }

    private SchemaObject get(String id) {
        return requireNonNull(known.get(id));
    }

    private String rootOf(String id) {
        String parent = known.containsKey(id) ? get(id).text(Attribute.ATTACHED_TO) : "";
        return known.containsKey(parent) ? rootOf(parent) : id;
    }

    private Stream<SchemaObject> leaves(String root) {
        return known.values().stream()
                .filter(table -> table.has(Attribute.ATTACHED_TO)
                        && !table.has(Attribute.CLAUSES)
                        && rootOf(table.id()).equals(root));
    }

    private TableShape shape(TableShape leaf) {
        return shapes.computeIfAbsent(leaf, key -> {
            String id = rootOf(leaf.id());
            if (id.equals(leaf.id())) {
                return leaf;
            }
            SchemaObject root = get(id);
            TableShape shape = new TableShape(
                    id,
                    new TableName(get(requireNonNull(root.parent())).name(), root.name()),
                    leaf.columns(),
                    leaf.keyNames(),
                    leaf.isKeyless());
            // Rows are written together for as long as their shape is the same object.
            return rootShapes.merge(id, shape, (old, fresh) -> old.sameAs(fresh) ? old : fresh);
        });
    }

    /** Puts a listener behind this presentation, if the job needs it. */
    static UnaryOperator<ChangeSource.Listener> filter(JobSettings job, Collection<SchemaObject> catalog) {
        return Connector.crossesEngines(job)
                ? new PartitionRoots(job.name(), catalog)::before
                : UnaryOperator.identity();
    }

    private ChangeSource.Listener before(ChangeSource.Listener next) {
        return new ChangeSource.Listener() {
            @Override
            public void transaction(Transaction piece) {
                next.transaction(of(piece));
            }

            @Override
            public void heartbeat(long beat, long position) {
                next.heartbeat(beat, position);
            }
        };
    }

    private Transaction of(Transaction piece) {
        List<Change> changes = new ArrayList<>(piece.changes().size());
        for (Change change : piece.changes()) {
            changes.add(
                    change instanceof RowChange row
                            ? new RowChange(shape(row.table()), row.operation(), row.before(), row.after())
                            : change instanceof Truncation truncation ? of(truncation) : of((SchemaChange) change));
        }
        return new Transaction(piece.position(), piece.commitTime(), piece.id(), changes, piece.last());
    }

    private Truncation of(Truncation truncation) {
        Set<String> emptied = truncation.tables().stream().map(TableShape::id).collect(Collectors.toSet());
        Map<String, TableShape> roots = new LinkedHashMap<>();
        truncation.tables().stream().map(this::shape).forEach(table -> roots.put(table.id(), table));
        Set<String> partly = roots.keySet().stream()
                .filter(root -> leaves(root).anyMatch(leaf -> !emptied.contains(leaf.id())))
                .collect(Collectors.toSet());
        roots.keySet().removeAll(partly);
        return new Truncation(List.copyOf(roots.values()), partly);
    }

    /** A root's rows change whenever a partition that may have some comes, goes or is rewritten. */
    private SchemaChange of(SchemaChange statement) {
        shapes.clear();
        Set<String> recomputed = Stream.concat(
                        statement.recomputed().stream(),
                        statement.drops().stream()
                                .map(SchemaChange.Drop::id)
                                .filter(id -> !rootOf(id).equals(id)))
                .map(this::rootOf)
                .collect(Collectors.toSet());
        statement.drops().forEach(drop -> known.remove(drop.id()));
        Map<String, String> oldRoots = new HashMap<>();
        Set<String> updated = new LinkedHashSet<>();
        Set<String> moved = new HashSet<>();
        for (ObjectUpdate update : statement.updates()) {
            if (known.containsKey(update.id()) && !updated.contains(update.id())) {
                oldRoots.put(update.id(), rootOf(update.id()));
            }
            update.applyTo(known.get(update.id()))
                    .filter(PartitionRoots::matters)
                    .ifPresent(object -> {
                        known.put(object.id(), object);
                        updated.add(object.id());
                        moved.addAll(
                                update.attributes().containsKey(Attribute.PARENTS) ? Set.of(object.id()) : Set.of());
                    });
        }
        List<ObjectUpdate> updates = new ArrayList<>(statement.updates());
        for (String id : present(List.copyOf(updated), moved::contains)) {
            updates.add(new ObjectUpdate(
                    id,
                    null,
                    null,
                    "",
                    Stream.of(
                                    Attribute.PARTITION_BY,
                                    Attribute.CLAUSES,
                                    Attribute.ATTACHED_TO,
                                    Attribute.JOBS,
                                    Attribute.UNPUBLISHED)
                            .collect(Collectors.toMap(attribute -> attribute, get(id)::list))));
        }
        oldRoots.forEach(
                (id, root) -> recomputed.addAll(root.equals(rootOf(id)) ? List.of() : List.of(root, rootOf(id))));
        return statement.of(statement.drops(), updates, statement.notes()).withUnlogged(recomputed, Map.of());
    }
}
