package dev.tandem.replicate.forward;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the tables whose rows would be written wrongly, and not just be refused, by a target that lacks an event on another object. */
final class Dependents {
    private static final Set<ObjectKind> TYPES =
            EnumSet.of(ObjectKind.ENUM, ObjectKind.DOMAIN, ObjectKind.RANGE, ObjectKind.COMPOSITE);

    private Dependents() {}

    /** Types may be nested and renamed, so every table counts that uses any type or function of a user's; only those have a schema in their names. */
    static List<Located> of(DdlEvent event, Catalog catalog) {
        ObjectKind top = event.subject().top().kind();
        boolean renames = event.action() == DdlEvent.Action.RENAME;
        if (top == ObjectKind.SCHEMA && renames) {
            return catalog.tablesNamed(
                    table -> table.schema().equals(event.object().name())
                            || table.schema().equals(event.before().object().name()));
        } else if (TYPES.contains(top) && (renames || event.kind() == ObjectKind.COLUMN)) {
            return withColumn(catalog, Attribute.TYPE);
        }
        return top == ObjectKind.FUNCTION && (renames || event.changes().contains(Attribute.DEFINITION))
                ? withColumn(catalog, Attribute.GENERATED_AS)
                : List.of();
    }

    private static List<Located> withColumn(Catalog catalog, Attribute naming) {
        return catalog.tablesNamed(table -> true).stream()
                .filter(table -> catalog.children(table.object().id()).stream()
                        .anyMatch(part -> part.text(naming).contains(".")))
                .toList();
    }

    /** The tables that these events rename, or whose schema they do, by their old names. */
    static Map<TableName, Located> renamed(List<DdlEvent> events, Catalog catalog) {
        Map<TableName, Located> tables = new HashMap<>();
        for (DdlEvent event : events) {
            if (event.action() == DdlEvent.Action.RENAME && event.kind() == ObjectKind.TABLE) {
                tables.put(event.before().topName(), event.subject());
            } else if (event.action() == DdlEvent.Action.RENAME && event.kind() == ObjectKind.SCHEMA) {
                of(event, catalog)
                        .forEach(table -> tables.put(
                                new TableName(
                                        event.before().object().name(),
                                        table.topName().name()),
                                table));
            }
        }
        return tables;
    }
}
