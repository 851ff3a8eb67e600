package dev.tandem.replicate.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.config.ObjectSettings;
import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.Exclusion;
import dev.tandem.schema.Renaming;
import dev.tandem.schema.SchemaDiff;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows one node's objects and rows under the job's names and without its excluded columns, and takes names back to the node's own. */
final class Presentation {
    private static final List<Attribute> WITH_VALUES = List.of(Attribute.DEFAULT, Attribute.FILL);

    /** {@code places} is null where no column is left out. A table whose key is excluded has no rows to show. */
    @SuppressWarnings("ArrayRecordComponent")
    record Shown(TableShape shape, int @Nullable [] places, boolean hasRows) {}

    final Renaming outward;
    final Renaming inward;

    private final JobSettings job;
    private final Mapping mapping;

    /** The node's objects under their own names, as far as its log has been read. */
    private volatile Catalog own;

    Presentation(JobSettings job, Mapping mapping, Renaming outward, Renaming inward) {
        this.job = job;
        this.mapping = mapping;
        this.outward = outward;
        this.inward = inward;
        this.own = new Catalog(job.name(), List.of());
    }

    private ObjectSettings settingsOf(TableName ownName) {
        return mapping.settingsOf(outward.names().apply(ownName));
    }

    /** Each object keeps its id and its parent. */
    private static List<SchemaObject> renamed(Collection<SchemaObject> objects, Renaming renaming) {
        Catalog catalog = new Catalog("", objects);
        return objects.stream()
                .map(object -> catalog.locate(object.id())
                        .map(place -> renaming.of(place).object())
                        .orElse(object))
                .toList();
    }

    List<SchemaObject> catalog(List<SchemaObject> objects) {
        Catalog catalog = new Catalog(job.name(), objects);
        Map<String, SchemaObject> changed = new HashMap<>();
        objects.stream()
                .filter(object -> object.kind() == ObjectKind.TABLE)
                .flatMap(table -> catalog.locate(table.id()).stream())
                .forEach(table -> hidden(
                                table, catalog.allChildren(table.object().id()))
                        .forEach(object -> changed.put(object.id(), object)));
        return renamed(
                objects.stream()
                        .map(object -> changed.getOrDefault(object.id(), object))
                        .toList(),
                outward);
    }

    /** Those of a table and its parts that its exclusions change. A column that was excluded under another name stays so. */
    private List<SchemaObject> hidden(Located table, List<SchemaObject> parts) {
        if (!job.scopes().excludesColumns()) {
            return List.of();
        }
        Set<String> known = excludedNames(table.object().id());
        List<SchemaObject> flagged = parts.stream()
                .map(part -> part.kind() == ObjectKind.COLUMN && known.contains(part.name())
                        ? Exclusion.flagged(part)
                        : part)
                .toList();
        List<SchemaObject> changed = Exclusion.among(flagged, settingsOf(table.topName()), outward.dialect()).stream()
                .map(part -> Exclusion.flagged(part)
                        .with(WITH_VALUES.stream()
                                .collect(Collectors.toMap(attribute -> attribute, attribute -> List.of()))))
                .collect(Collectors.toCollection(ArrayList::new));
        Set<String> names = changed.stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .map(SchemaObject::name)
                .collect(Collectors.toSet());
        SchemaObject object = table.object();
        if (object.list(Attribute.KEY).stream().anyMatch(names::contains)) {
            changed.add(
                    object.has(Attribute.KEYLESS)
                            ? object.with(
                                    Attribute.KEY,
                                    object.list(Attribute.KEY).stream()
                                            .filter(name -> !names.contains(name))
                                            .toList())
                            : object.with(Attribute.UNPUBLISHED, List.of(job.name())));
        }
        return changed;
    }

    private Set<String> excludedNames(String tableId) {
        return own.allChildren(tableId).stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN && part.has(Attribute.EXCLUDED))
                .map(SchemaObject::name)
                .collect(Collectors.toSet());
    }

    /** For a table under the job's name. */
    boolean hidesColumnsOf(TableName table) {
        return own.find(ownName(table))
                .filter(found -> !excludedNames(found.object().id()).isEmpty())
                .isPresent();
    }

    /** A table or view of this schema of the node's, followed by its parts. */
    List<SchemaObject> family(String schema, List<SchemaObject> family) {
        if (family.isEmpty()) {
            return family;
        }
        Located table = new Located(family.get(0), schema, null);
        Set<String> left = hidden(table, family.subList(1, family.size())).stream()
                .filter(part -> part.has(Attribute.EXCLUDED))
                .map(part -> part.kind() + part.name())
                .collect(Collectors.toSet());
        return Stream.concat(
                        Stream.of(table),
                        family.stream()
                                .skip(1)
                                .filter(part -> !left.contains(part.kind() + part.name()))
                                .map(table::part))
                .map(object -> outward.of(object).object())
                .toList();
    }

    Optional<String> schemaOf(String tableId) {
        return own.locate(tableId).map(Located::schema);
    }

    /** Starts to follow the node from the job's catalog of it, and returns that under the node's own names. */
    List<SchemaObject> resume(Collection<SchemaObject> catalog) {
        List<SchemaObject> objects = renamed(catalog, inward);
        own = new Catalog(job.name(), objects);
        return objects;
    }

    /** A statement that the catalog has seen already is only renamed. */
    SchemaChange statement(SchemaChange statement, boolean isNew) {
        List<ObjectUpdate> updates = new ArrayList<>(statement.updates());
        if (isNew) {
            SchemaDiff.follow(own, statement);
            List<ObjectUpdate> flags = updates.stream()
                    .flatMap(update -> own.locate(update.id()).stream())
                    .filter(object -> object.top().kind() == ObjectKind.TABLE)
                    .map(object -> new Located(object.top(), object.schema(), null))
                    .distinct()
                    .flatMap(table ->
                            hidden(table, own.allChildren(table.object().id())).stream())
                    .map(object -> new ObjectUpdate(
                            object.id(),
                            null,
                            null,
                            "",
                            Stream.concat(
                                            WITH_VALUES.stream(),
                                            Stream.of(Attribute.EXCLUDED, Attribute.KEY, Attribute.UNPUBLISHED))
                                    .collect(Collectors.toMap(attribute -> attribute, object::list))))
                    .toList();
            SchemaDiff.follow(own, statement.of(List.of(), flags, List.of()));
            updates.addAll(flags);
        }
        return statement.of(
                statement.drops().stream().map(this::drop).toList(),
                updates.stream().map(this::update).toList(),
                statement.notes());
    }

    private SchemaChange.Drop drop(SchemaChange.Drop drop) {
        if (drop.names().size() < 2) {
            return drop;
        }
        TableName name = outward.nameOf(
                new TableName(drop.names().get(0), drop.names().get(1)),
                requireNonNullElse(drop.kind(), ObjectKind.TABLE));
        return new SchemaChange.Drop(
                drop.id(),
                drop.kind(),
                Stream.concat(
                                Stream.of(name.schema(), name.name()),
                                drop.names().stream().skip(2))
                        .toList(),
                outward.texts(Map.of(Attribute.ARGUMENTS, drop.arguments()), ObjectKind.FUNCTION, "")
                        .getOrDefault(Attribute.ARGUMENTS, List.of()));
    }

    private ObjectUpdate update(ObjectUpdate update) {
        return own.locate(update.id())
                .map(place -> {
                    Map<Attribute, List<String>> attributes =
                            outward.texts(update.attributes(), place.kind(), place.schema());
                    if (place.object().has(Attribute.EXCLUDED)) {
                        WITH_VALUES.forEach(attribute -> attributes.put(attribute, List.of()));
                    }
                    String name = update.kind() == null
                            ? ""
                            : outward.of(place.with(place.object().renamed(update.name())))
                                    .object()
                                    .name();
                    return new ObjectUpdate(update.id(), update.kind(), update.parent(), name, attributes);
                })
                .orElse(update);
    }

    Shown shape(TableShape shape) {
        ObjectSettings settings = settingsOf(shape.name());
        Set<String> excluded = new HashSet<>(excludedNames(shape.id()));
        shape.columnNames().stream().filter(settings::excludes).forEach(excluded::add);
        excluded.retainAll(shape.columnNames());
        TableShape shown = shape.as(outward.names().apply(shape.name()), excluded);
        return new Shown(
                shown,
                excluded.isEmpty() ? null : shape.placesOf(shown.columnNames()),
                shape.isKeyless() || Collections.disjoint(shape.keyNames(), excluded));
    }

    TableShape ownShape(TableShape shape) {
        return shape.as(ownName(shape.name()), Set.of());
    }

    TableName ownName(TableName name) {
        return inward.names().apply(name);
    }
}
