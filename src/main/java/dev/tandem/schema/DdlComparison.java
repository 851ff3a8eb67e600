package dev.tandem.schema;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds how two nodes' definitions of the same tables differ. Column order and constraint names do not count. */
public final class DdlComparison {
    private static final List<Attribute> OF_COLUMN = List.of(
            Attribute.TYPE,
            Attribute.NOT_NULL,
            Attribute.DEFAULT,
            Attribute.IDENTITY,
            Attribute.GENERATED_AS,
            Attribute.COLLATION);
    private static final String ABSENT = "absent";
    private static final String PRESENT = "present";

    public record Difference(TableName table, String aspect, String onSource, String onTarget) {
        public boolean isMissingTable() {
            return aspect.equals("table");
        }

        public boolean isAbout(Difference other) {
            return table.equals(other.table) && aspect.equals(other.aspect);
        }

        public boolean mentions(String name) {
            return Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                    .matcher(String.join(" ", table.toString(), aspect, onSource, onTarget))
                    .find();
        }

        public String describe(String source, String target) {
            return "%s %s is %s on %s and %s on %s".formatted(table, aspect, onSource, source, onTarget, target);
        }
    }

    private DdlComparison() {}

    public static List<Difference> between(Catalog source, Catalog target) {
        Map<TableName, Located> counterparts = new HashMap<>();
        target.all().stream()
                .filter(object -> object.kind().isRelation())
                .flatMap(relation -> target.locate(relation.id()).stream())
                .forEach(relation -> counterparts.put(relation.topName(), relation));
        List<Difference> differences = new ArrayList<>();
        for (Located table : source.selected()) {
            if (table.kind() == ObjectKind.TABLE) {
                Located other = counterparts.get(table.topName());
                differences.addAll(
                        other == null
                                ? List.of(new Difference(table.topName(), "table", PRESENT, ABSENT))
                                : between(
                                        table.topName(),
                                        aspects(source, table.object()),
                                        aspects(target, other.object())));
            }
        }
        return differences;
    }

    private static List<Difference> between(
            TableName table, Map<String, Map<String, String>> ours, Map<String, Map<String, String>> theirs) {
        List<Difference> differences = new ArrayList<>();
        Stream.concat(ours.keySet().stream(), theirs.keySet().stream())
                .distinct()
                .forEach(part -> {
                    Map<String, String> one = ours.get(part);
                    Map<String, String> other = theirs.get(part);
                    if (one == null || other == null) {
                        differences.add(new Difference(
                                table, part, one == null ? ABSENT : PRESENT, other == null ? ABSENT : PRESENT));
                        return;
                    }
                    one.forEach((attribute, value) -> {
                        if (!value.equals(other.get(attribute))) {
                            differences.add(new Difference(
                                    table, part + " " + attribute, value, requireNonNull(other.get(attribute))));
                        }
                    });
                });
        return differences;
    }

    private static Map<String, Map<String, String>> aspects(Catalog catalog, SchemaObject table) {
        Map<String, Map<String, String>> parts = new LinkedHashMap<>();
        parts.put("layout", values(table, List.of(Attribute.PARTITION_BY, Attribute.PARTITION_BOUND)));
        for (SchemaObject part : catalog.children(table.id())) {
            if (part.kind() == ObjectKind.COLUMN) {
                parts.put("column " + part.name(), values(part, OF_COLUMN));
            } else if (part.kind().isConstraint()) {
                parts.put("constraint " + part.text(Attribute.DEFINITION), Map.of());
            }
        }
        return parts;
    }

    private static Map<String, String> values(SchemaObject object, List<Attribute> attributes) {
        Map<String, String> values = new LinkedHashMap<>();
        attributes.forEach(attribute -> values.put(
                attribute.key().replace('_', ' '), object.has(attribute) ? object.text(attribute) : "not set"));
        return values;
    }
}
