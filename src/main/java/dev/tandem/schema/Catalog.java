package dev.tandem.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's schema objects at one moment, and which of them belong to a job. */
public final class Catalog {
    private static final Comparator<SchemaObject> BY_POSITION = Comparator.comparing(SchemaObject::kind)
            .thenComparingInt(
                    part -> part.has(Attribute.POSITION) ? Integer.parseInt(part.text(Attribute.POSITION)) : 0);

    private final String job;
    private long revision;
    private final Map<String, SchemaObject> byId = new LinkedHashMap<>();
    private final Map<String, Set<String>> childIds = new HashMap<>();
    private final Map<List<String>, Set<String>> idsByName = new HashMap<>();
    private Map<String, List<SchemaObject>> relationsByFoldedName = Map.of();
    private long foldedAsOf = -1;

    public Catalog(String job, Collection<SchemaObject> objects) {
        this.job = job;
        objects.forEach(this::put);
    }

    public synchronized @Nullable SchemaObject get(@Nullable String id) {
        return byId.get(id);
    }

    public synchronized List<SchemaObject> all() {
        return List.copyOf(byId.values());
    }

    /** Changes whenever an object does. */
    public synchronized long revision() {
        return revision;
    }

    synchronized void put(SchemaObject object) {
        revision++;
        SchemaObject old = byId.put(object.id(), object);
        if (old != null) {
            unlink(old);
        }
        idsUnder(object.parent()).add(object.id());
        idsByName.computeIfAbsent(nameKey(object), key -> new HashSet<>(2)).add(object.id());
    }

    synchronized void remove(SchemaObject object) {
        revision++;
        SchemaObject known = byId.remove(object.id());
        if (known != null) {
            unlink(known);
        }
        childIds.remove(object.id());
    }

    private void unlink(SchemaObject object) {
        childIds.computeIfPresent(requireNonNullElse(object.parent(), ""), (parent, ids) -> without(ids, object));
        idsByName.computeIfPresent(nameKey(object), (key, ids) -> without(ids, object));
    }

    private static @Nullable Set<String> without(Set<String> ids, SchemaObject object) {
        ids.remove(object.id());
        return ids.isEmpty() ? null : ids;
    }

    private static List<String> nameKey(SchemaObject object) {
        return List.of(requireNonNullElse(object.parent(), ""), object.name());
    }

    private Set<String> idsUnder(@Nullable String parent) {
        return childIds.computeIfAbsent(requireNonNullElse(parent, ""), id -> new LinkedHashSet<>());
    }

    /** Without those that the job excludes. */
    public List<SchemaObject> children(@Nullable String parent) {
        return allChildren(parent).stream()
                .filter(child -> !child.has(Attribute.EXCLUDED))
                .toList();
    }

    public List<SchemaObject> columns(Located relation) {
        return children(relation.top().id()).stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .toList();
    }

    /** The tables and views of this name in any letter case, in all schemas. */
    public synchronized List<Located> relationsCalled(String name) {
        if (foldedAsOf != revision) {
            foldedAsOf = revision;
            relationsByFoldedName = byId.values().stream()
                    .filter(object -> object.kind().isRelation())
                    .collect(Collectors.groupingBy(relation -> relation.name().toLowerCase(Locale.ROOT)));
        }
        return relationsByFoldedName.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .flatMap(relation -> locate(relation.id()).stream())
                .toList();
    }

    public synchronized List<SchemaObject> allChildren(@Nullable String parent) {
        return childIds.getOrDefault(requireNonNullElse(parent, ""), Set.of()).stream()
                .map(id -> requireNonNull(byId.get(id)))
                .sorted(BY_POSITION)
                .toList();
    }

    /** Empty if its schema or holder is not one that we follow. */
    public synchronized Optional<Located> locate(@Nullable String id) {
        SchemaObject object = byId.get(id);
        if (object == null || object.parent() == null) {
            return Optional.ofNullable(object).map(top -> new Located(top, "", null));
        }
        return locate(object.parent())
                .map(parent -> parent.kind() == ObjectKind.SCHEMA
                        ? new Located(object, parent.object().name(), null)
                        : parent.part(object));
    }

    /** The table, view or sequence of this name. */
    public synchronized Optional<Located> find(TableName name) {
        return named(null, name.schema(), kind -> kind == ObjectKind.SCHEMA)
                .flatMap(schema -> named(schema, name.name(), kind -> kind.isRelation() || kind == ObjectKind.SEQUENCE))
                .flatMap(this::locate);
    }

    private Optional<String> named(@Nullable String parent, String name, Predicate<ObjectKind> kinds) {
        return idsByName.getOrDefault(List.of(requireNonNullElse(parent, ""), name), Set.of()).stream()
                .filter(id -> kinds.test(requireNonNull(byId.get(id)).kind()))
                .findFirst();
    }

    public boolean isSelected(Located object) {
        SchemaObject top = object.top();
        if (object.object().has(Attribute.EXCLUDED)) {
            return false;
        } else if (top.has(Attribute.OWNER_TABLE)) {
            return locate(top.text(Attribute.OWNER_TABLE))
                    .filter(this::isSelected)
                    .isPresent();
        }
        return top.kind().isRelation()
                ? top.list(Attribute.JOBS).contains(job)
                : top.kind() != ObjectKind.SCHEMA || !top.has(Attribute.INHERITED);
    }

    /** Whether the table is the job's, but its rows cannot be put into the log. */
    public boolean isUnpublished(SchemaObject table) {
        return table.list(Attribute.UNPUBLISHED).contains(job);
    }

    public List<Located> selected() {
        return all().stream()
                .flatMap(object -> locate(object.id()).stream())
                .filter(this::isSelected)
                .toList();
    }

    /** The job's tables that hold rows. */
    public List<Located> tables() {
        return selected().stream().filter(object -> object.object().holdsRows()).toList();
    }

    public List<Located> tablesNamed(Predicate<TableName> name) {
        return all().stream()
                .filter(SchemaObject::holdsRows)
                .flatMap(table -> locate(table.id()).stream())
                .filter(table -> isSelected(table) && name.test(table.topName()))
                .toList();
    }

    /** A relation with its parts and its own sequences. */
    public List<Located> family(Located relation) {
        String id = relation.object().id();
        Stream<SchemaObject> sequences = children(relation.object().parent()).stream()
                .filter(sibling -> sibling.text(Attribute.OWNER_TABLE).equals(id));
        return Stream.concat(
                        Stream.of(relation),
                        Stream.concat(children(id).stream(), sequences).flatMap(part -> locate(part.id()).stream()))
                .toList();
    }

    /** The events that bring these objects into being. A new table or type is created with its members. */
    public List<DdlEvent> creation(Collection<Located> objects) {
        Set<String> ids = objects.stream().map(object -> object.object().id()).collect(Collectors.toSet());
        return objects.stream()
                .filter(object ->
                        !object.kind().isMember() || !(ids.contains(object.top().id()) || isViewColumn(object)))
                .map(object -> DdlEvent.create(
                        object,
                        children(object.object().id()).stream()
                                .filter(part -> part.kind().isMember())
                                .toList()))
                .sorted(SchemaDiff.BUILD_ORDER)
                .toList();
    }

    /** The events that add whichever of these objects a node lacks, down to single columns of its tables. */
    public List<DdlEvent> completion(Collection<Located> objects) {
        Stream<DdlEvent> members = objects.stream()
                .filter(object -> object.kind().isMember()
                        && !isViewColumn(object)
                        && !object.object().has(Attribute.INHERITED))
                .map(member -> DdlEvent.create(member, List.of()));
        return Stream.concat(creation(objects).stream(), members)
                .sorted(SchemaDiff.BUILD_ORDER)
                .toList();
    }

    private static boolean isViewColumn(Located member) {
        return member.top().kind().isRelation() && member.top().kind() != ObjectKind.TABLE;
    }
}
