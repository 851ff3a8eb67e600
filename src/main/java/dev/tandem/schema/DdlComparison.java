package dev.tandem.schema;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.parse.KeyText;
import dev.tandem.ddl.translate.MySqlTypes;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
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

    /** Between two products, only what both can say alike is compared: {@code dialects} are the source's and the target's, or none. */
    public static List<Difference> between(Catalog source, Catalog target, List<Dialect> dialects) {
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
                                : !dialects.isEmpty()
                                        ? across(
                                                table.topName(),
                                                source.children(table.object().id()),
                                                target.children(other.object().id()),
                                                dialects)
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

    private static List<Difference> across(
            TableName table, List<SchemaObject> ours, List<SchemaObject> theirs, List<Dialect> dialects) {
        Map<String, Map<String, String>> one = essentials(ours, dialects.get(0));
        Map<String, Map<String, String>> other = essentials(theirs, dialects.get(1));
        // A generated column may have had no translation.
        Stream.concat(ours.stream(), theirs.stream())
                .filter(part -> part.has(Attribute.GENERATED_AS))
                .forEach(part -> {
                    one.remove("column " + part.name());
                    other.remove("column " + part.name());
                });
        return between(table, one, other).stream()
                .filter(difference -> !difference.aspect().endsWith(" type")
                        || !holds(
                                Types.of(difference.onSource(), dialects.get(0)),
                                Types.of(difference.onTarget(), dialects.get(1))))
                .toList();
    }

    private static Map<String, Map<String, String>> essentials(List<SchemaObject> parts, Dialect dialect) {
        Map<String, Map<String, String>> essentials = new LinkedHashMap<>();
        for (SchemaObject part : parts) {
            if (part.kind() == ObjectKind.COLUMN) {
                essentials.put("column " + part.name(), values(part, List.of(Attribute.TYPE)));
            } else if (part.kind() == ObjectKind.PRIMARY_KEY) {
                essentials.put(
                        "primary key "
                                + new TreeSet<>(
                                        KeyText.structured(part, dialect).list(Attribute.KEY)),
                        Map.of());
            }
        }
        return essentials;
    }

    /** Whether the two types are for values of one sort. One that is too large for the target parks its row. */
    private static boolean holds(LogicalType one, LogicalType other) {
        return sort(one.family()) == sort(other.family())
                || Stream.of(one, other).anyMatch(type -> type.family() == LogicalType.Family.OTHER)
                || Stream.of(List.of(one, other), List.of(other, one))
                        .anyMatch(pair -> pair.get(1).family().isText()
                                && MySqlTypes.of(pair.get(0)).matches(".*(char|text).*"));
    }

    private static LogicalType.Family sort(LogicalType.Family family) {
        return family.isNumber() || family == LogicalType.Family.BOOLEAN || family == LogicalType.Family.BITS
                ? LogicalType.Family.DECIMAL
                : family.isMoment()
                        ? LogicalType.Family.TIMESTAMP
                        : family == LogicalType.Family.TIME ? LogicalType.Family.INTERVAL : family;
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
