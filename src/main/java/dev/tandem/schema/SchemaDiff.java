package dev.tandem.schema;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves a catalog over one statement, and tells what that meant for the job as discrete events. */
public final class SchemaDiff {
    /** A change to a parent table reaches its children, so it goes first. */
    private static final Comparator<DdlEvent> PARENTS_FIRST =
            Comparator.comparing(event -> event.object().has(Attribute.INHERITED));

    static final Comparator<DdlEvent> BUILD_ORDER =
            Comparator.comparing(DdlEvent::kind).thenComparing(PARENTS_FIRST);
    private static final Comparator<DdlEvent> DROP_ORDER =
            Comparator.comparing(DdlEvent::kind).reversed().thenComparing(PARENTS_FIRST);

    private record Before(Located object, boolean selected) {}

    private final Catalog catalog;
    private final List<DdlEvent> events = new ArrayList<>();
    private final Set<String> removed = new HashSet<>();
    private final Map<String, SchemaObject> stored = new LinkedHashMap<>();
    private final Map<String, Before> before = new HashMap<>();
    private final List<Located> left = new ArrayList<>();
    private final List<Located> entered = new ArrayList<>();
    private final Set<String> selected = new HashSet<>();
    private final List<Located> republished = new ArrayList<>();
    private final List<Located> unpublished = new ArrayList<>();

    public SchemaDiff(Catalog catalog, SchemaChange statement) {
        this.catalog = catalog;
        drop(statement.drops());
        statement.updates().forEach(this::remember);
        statement.updates().forEach(this::store);
        compare();
    }

    /** For a caller that only needs the catalog moved. */
    @SuppressWarnings("CheckReturnValue")
    public static void follow(Catalog catalog, SchemaChange statement) {
        new SchemaDiff(catalog, statement);
    }

    public List<DdlEvent> events() {
        return events;
    }

    public Set<String> removed() {
        return removed;
    }

    public Collection<SchemaObject> stored() {
        return stored.values();
    }

    /** Relations that existed before, and that the job now selects. */
    public List<Located> entered() {
        return entered;
    }

    /** The ids of those among them that have kept their names, and so came by a change of the job's settings. */
    public Set<String> selected() {
        return selected;
    }

    public List<Located> left() {
        return left;
    }

    public List<Located> unpublished() {
        return unpublished;
    }

    public List<Located> republished() {
        return republished;
    }

    private void drop(List<SchemaChange.Drop> drops) {
        Map<String, Located> gone = new LinkedHashMap<>();
        drops.forEach(drop ->
                resolve(drop).ifPresent(object -> gone.put(object.object().id(), object)));
        gone.values().stream()
                .filter(catalog::isSelected)
                .filter(object -> !gone.containsKey(
                        object.holder() != null
                                ? object.top().id()
                                : object.object().text(Attribute.OWNER_TABLE)))
                .map(DdlEvent::drop)
                .sorted(DROP_ORDER)
                .forEach(events::add);
        gone.values().forEach(object -> remove(object.object()));
    }

    private Optional<Located> resolve(SchemaChange.Drop drop) {
        Optional<Located> known = catalog.locate(drop.id());
        if (drop.kind() == ObjectKind.FUNCTION) {
            // An argument's type may have been renamed since the routine was last described.
            return known.map(routine -> routine.with(routine.object().with(Attribute.ARGUMENTS, drop.arguments())));
        }
        if (known.isPresent() || drop.kind() != ObjectKind.INDEX) {
            return known;
        }
        // REINDEX CONCURRENTLY gives an index a new id, and fires no trigger.
        return catalog.all().stream()
                .filter(object -> object.kind() == ObjectKind.INDEX)
                .flatMap(index -> catalog.locate(index.id()).stream())
                .filter(index -> drop.names()
                        .equals(List.of(index.schema(), index.object().name())))
                .findFirst();
    }

    private void remove(SchemaObject object) {
        catalog.allChildren(object.id()).forEach(this::remove);
        catalog.remove(object);
        removed.add(object.id());
    }

    private void remember(ObjectUpdate update) {
        catalog.locate(update.id())
                .or(() -> rebuiltFrom(update))
                .ifPresent(old -> before.putIfAbsent(update.id(), new Before(old, catalog.isSelected(old))));
    }

    /** A type change rebuilds indexes and constraints under new ids, without reporting the old ones as dropped. */
    private Optional<Located> rebuiltFrom(ObjectUpdate update) {
        ObjectKind kind = update.kind();
        if (kind == null || !(kind.isConstraint() || kind == ObjectKind.INDEX || kind == ObjectKind.STATISTICS)) {
            return Optional.empty();
        }
        return catalog.allChildren(update.parent()).stream()
                .filter(part -> part.kind() == kind && part.name().equals(update.name()))
                .findFirst()
                .flatMap(part -> catalog.locate(part.id()));
    }

    private void store(ObjectUpdate update) {
        SchemaObject known = catalog.get(update.id());
        Before old = before.get(update.id());
        if (known == null && old != null) {
            known = old.object().object();
            remove(known);
        }
        update.applyTo(known).ifPresent(object -> {
            catalog.put(object);
            stored.put(object.id(), object);
        });
    }

    private void compare() {
        Map<String, Located> created = new LinkedHashMap<>();
        List<DdlEvent> changes = new ArrayList<>();
        for (String id : stored.keySet()) {
            catalog.locate(id).ifPresent(now -> compare(before.get(id), now, created, changes));
        }
        catalog.creation(created.values()).stream().map(this::withAdoptedIndex).forEach(changes::add);
        changes.sort(Comparator.comparing((DdlEvent event) -> event.action() != DdlEvent.Action.RENAME)
                .thenComparing(BUILD_ORDER));
        events.addAll(changes);
    }

    private void compare(@Nullable Before old, Located now, Map<String, Located> created, List<DdlEvent> changes) {
        boolean selected = catalog.isSelected(now);
        boolean wasUnpublished =
                old != null && catalog.isUnpublished(old.object().object());
        if (selected && catalog.isUnpublished(now.object()) != wasUnpublished) {
            (wasUnpublished ? republished : unpublished).add(now);
        }
        if (old != null && old.selected()) {
            changes.addAll(changesOf(old.object(), now));
            if (!selected && now.kind().isRelation()) {
                left.add(now);
            }
        } else if (selected && old != null && now.kind().isRelation()) {
            entered.add(now);
            if (old.object().topName().equals(now.topName())) {
                this.selected.add(now.object().id());
            }
            catalog.family(now).forEach(part -> created.put(part.object().id(), part));
        } else if (selected) {
            created.put(now.object().id(), now);
        }
    }

    private static List<DdlEvent> changesOf(Located old, Located now) {
        boolean renamed = !old.object().name().equals(now.object().name())
                || !Objects.equals(old.object().parent(), now.object().parent());
        List<DdlEvent> events = new ArrayList<>();
        if (renamed) {
            events.add(DdlEvent.rename(
                    old.with(old.object().with(Attribute.ARGUMENTS, now.object().list(Attribute.ARGUMENTS))), now));
        }
        DdlEvent change = DdlEvent.alter(
                renamed ? now.with(old.object().renamed(now.object().name())) : old, now);
        // Other objects have their own name in their definition.
        if (!change.changes().isEmpty()
                && (!renamed || now.kind() == ObjectKind.COLUMN || now.kind() == ObjectKind.TABLE)) {
            events.add(change);
        }
        return events;
    }

    /** ADD CONSTRAINT ... USING INDEX turns an index into a key. */
    private DdlEvent withAdoptedIndex(DdlEvent creation) {
        SchemaObject index = catalog.get(creation.object().text(Attribute.BACKING_INDEX));
        if (index == null) {
            return creation;
        }
        remove(index);
        return DdlEvent.create(creation.subject(), List.of(index));
    }
}
