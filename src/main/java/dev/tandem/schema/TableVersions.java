package dev.tandem.schema;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableVersion;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the versions of tables and views from a catalog. */
public final class TableVersions {
    private TableVersions() {}

    /** One for each table that a statement's events touch, however many they are. */
    public static List<TableVersion> after(
            List<DdlEvent> events, Catalog catalog, String node, long position, Instant time) {
        Map<String, Located> touched = new LinkedHashMap<>();
        events.stream()
                .map(DdlEvent::subject)
                .filter(subject -> subject.top().kind().isRelation())
                .forEach(subject -> touched.put(subject.top().id(), subject));
        return touched.values().stream()
                .map(table -> of(table, catalog, node, position, time))
                .toList();
    }

    public static List<TableVersion> all(Catalog catalog, String node, long position, Instant time) {
        return catalog.selected().stream()
                .filter(object -> object.kind().isRelation())
                .map(table -> of(table, catalog, node, position, time))
                .toList();
    }

    private static TableVersion of(Located table, Catalog catalog, String node, long position, Instant time) {
        String id = table.top().id();
        return new TableVersion(
                node,
                id,
                position,
                time,
                table.topName(),
                Stream.concat(Stream.ofNullable(catalog.get(id)), catalog.children(id).stream())
                        .toList());
    }

    /** The events that would build a version. */
    public static List<DdlEvent> creation(TableVersion version) {
        Located table = new Located(
                version.objects().get(0).with(Attribute.RECURSIVE, List.of("true")),
                version.name().schema(),
                null);
        Map<Boolean, List<SchemaObject>> parts = version.objects().stream()
                .skip(1)
                .collect(Collectors.partitioningBy(part -> part.kind().isMember()));
        return Stream.concat(
                        Stream.of(DdlEvent.create(table, requireNonNull(parts.get(true)))),
                        requireNonNull(parts.get(false)).stream()
                                .map(part -> DdlEvent.create(table.part(part), List.of())))
                .toList();
    }
}
