package dev.tandem.copy;

import dev.tandem.config.SchemaHandling;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.Exclusion;
import dev.tandem.schema.ViewQuery;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Which columns of a job's tables and views leave the source: not the excluded ones, and not those that came after its last edit. */
final class Carried {
    private Carried() {}

    /** The columns that each table and view has now, by its own name. */
    static Map<String, List<String>> pins(List<Located> tables, Catalog catalog) {
        return tables.stream()
                .collect(Collectors.toMap(
                        Located::toString,
                        table -> catalog.columns(table).stream()
                                .map(SchemaObject::name)
                                .toList()));
    }

    /** The renamed catalog without what stays behind, and with every table as the job's. */
    static Catalog catalog(Choice choice, Map<String, List<String>> pins, Consumer<String> notes) {
        Catalog renamed = choice.renamed.catalog();
        Map<String, SchemaObject> changed = new HashMap<>();
        for (Choice.Item item : choice.items) {
            Set<String> left = new HashSet<>(newerColumns(choice, item, pins, notes));
            left.addAll(
                    item.own().kind() != ObjectKind.TABLE && item.hasRows()
                            ? revealing(choice, item, notes)
                            : List.of());
            List<SchemaObject> parts = renamed.children(item.own().object().id()).stream()
                    .map(part -> part.kind() == ObjectKind.COLUMN && left.contains(part.name())
                            ? Exclusion.flagged(part)
                            : part)
                    .toList();
            Exclusion.among(parts, item.settings(), choice.own.dialect())
                    .forEach(part -> changed.put(part.id(), Exclusion.flagged(part)));
        }
        return new Catalog(
                choice.job.name(),
                renamed.all().stream()
                        .map(object -> changed.getOrDefault(object.id(), object))
                        .toList());
    }

    private static List<String> newerColumns(
            Choice choice, Choice.Item item, Map<String, List<String>> pins, Consumer<String> notes) {
        List<String> pinned = pins.get(item.own().toString());
        if (pinned == null || !item.hasRows() || choice.job.schemaHandling() != SchemaHandling.ASYNCHRONOUS) {
            return List.of();
        }
        List<String> now = choice.own.catalog().columns(item.own()).stream()
                .map(SchemaObject::name)
                .toList();
        String edit = "'tandem job edit " + choice.job.name() + "'";
        pinned.stream()
                .filter(name -> !now.contains(name) && !item.settings().excludes(name))
                .findFirst()
                .ifPresent(name -> {
                    throw TandemException.refused(
                            "SCHEMA_CHANGED",
                            "%s on %s has lost column %s since the job was last edited; run %s, or set schema-handling: alter-and-apply"
                                    .formatted(item.own(), choice.own.name(), name, edit));
                });
        List<String> newer = now.stream().filter(name -> !pinned.contains(name)).toList();
        if (!newer.isEmpty()) {
            notes.accept("%s has gained %s since the job was last edited, which is not copied until %s"
                    .formatted(item.own(), newer, edit));
        }
        return newer;
    }

    /** Where a view names an excluded column, only those of its own are safe that show another one unchanged. */
    private static List<String> revealing(Choice choice, Choice.Item item, Consumer<String> notes) {
        Catalog catalog = choice.own.catalog();
        Dialect dialect = choice.own.dialect();
        Set<ViewQuery.Origin> hidden = ViewQuery.tablesUnder(item.own(), catalog, dialect).stream()
                .flatMap(table ->
                        Exclusion.among(
                                        catalog.columns(table),
                                        choice.job.scopes().of(table.topName()),
                                        dialect)
                                .stream()
                                .map(column -> new ViewQuery.Origin(table, column.name())))
                .collect(Collectors.toSet());
        Set<String> words = ViewQuery.words(item.own(), catalog, dialect).collect(Collectors.toSet());
        if (hidden.stream().noneMatch(origin -> words.contains(origin.column()))) {
            return List.of();
        }
        Map<String, ViewQuery.Origin> origins =
                words.contains("union") ? Map.of() : ViewQuery.origins(item.own(), catalog, dialect);
        List<String> unsafe = catalog.columns(item.own()).stream()
                .map(SchemaObject::name)
                .filter(name -> !origins.containsKey(name) || hidden.contains(origins.get(name)))
                .toList();
        if (!unsafe.isEmpty()) {
            notes.accept("%s of view %s may show an excluded column, and is not copied".formatted(unsafe, item.own()));
        }
        return unsafe;
    }
}
