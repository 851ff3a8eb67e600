package dev.tandem.connector.hive;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.ObjectSettings;
import dev.tandem.ddl.text.Names;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Reads and writes the definition of a Hive table. */
final class HiveTable {

    private HiveTable() {}

    static String quoted(String name) {
        return Names.quoted(name, Dialect.HIVE);
    }

    static String quoted(TableName table) {
        return (table.schema().equals(TableName.USUAL_SCHEMA) ? "" : quoted(table.schema()) + ".")
                + quoted(table.name());
    }

    static String text(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("$", "\\u0024") + "'";
    }

    /**
     * The table and then its columns, those that partition it last. If it is plain text without escapes, it has the characters that
     * would end a value under FORMAT.
     */
    static List<SchemaObject> describe(Link link, TableName name) {
        String id = name.toString();
        List<SchemaObject> family = new ArrayList<>();
        List<String> partitioning = new ArrayList<>();
        Map<String, String> details = new HashMap<>();
        String section = "";
        for (List<String> row : link.rows("DESCRIBE FORMATTED " + quoted(name))) {
            String first = row.get(0).strip();
            if (first.startsWith("#")) {
                section = first.startsWith("# col_name") ? section : first;
            } else if (!first.isEmpty() && (section.isEmpty() || section.equals("# Partition Information"))) {
                partitioning.addAll(section.isEmpty() ? List.of() : List.of(first));
                family.add(new SchemaObject(
                        id + "/" + first,
                        ObjectKind.COLUMN,
                        id,
                        first,
                        Map.of(
                                Attribute.TYPE,
                                List.of(row.get(1).strip()),
                                Attribute.POSITION,
                                List.of(Integer.toString(family.size() + 1)))));
            } else {
                details.put(
                        first.isEmpty() ? row.get(1).strip() : first,
                        row.get(first.isEmpty() ? 2 : 1).strip());
            }
        }
        boolean plainText = details.getOrDefault("SerDe Library:", "").endsWith("LazySimpleSerDe")
                && !details.containsKey("serialization.escape.crlf");
        String delimiter = StringEscapeUtils.unescapeJava(details.getOrDefault("field.delim", "\1"));
        family.add(
                0,
                new SchemaObject(
                                id,
                                details.getOrDefault("Table Type:", "").contains("VIEW")
                                        ? ObjectKind.VIEW
                                        : ObjectKind.TABLE,
                                name.schema(),
                                name.name(),
                                Map.of())
                        .with(Map.of(
                                Attribute.PARTITION_BY,
                                partitioning,
                                Attribute.FORMAT,
                                plainText
                                        ? List.of("\n\r" + (details.containsKey("escape.delim") ? "" : delimiter))
                                        : List.of())));
        return family;
    }

    /** ORC holds any character, which Hive's usual text files do not. */
    static String creation(TableName name, List<SchemaObject> columns, ObjectSettings.HiveLayout layout) {
        Predicate<SchemaObject> partitions =
                column -> layout.partitionedBy().stream().anyMatch(column.name()::equalsIgnoreCase);
        return "CREATE " + (layout.path().isEmpty() ? "" : "EXTERNAL ") + "TABLE " + quoted(name)
                + list(columns.stream().filter(partitions.negate()))
                + (layout.partitionedBy().isEmpty()
                        ? ""
                        : " PARTITIONED BY"
                                + list(layout.partitionedBy().stream()
                                        .flatMap(wanted -> columns.stream()
                                                .filter(column -> column.name().equalsIgnoreCase(wanted)))))
                + (layout.buckets() == 0
                        ? ""
                        : " CLUSTERED BY " + Names.list(layout.clusteredBy(), Dialect.HIVE) + " INTO "
                                + layout.buckets() + " BUCKETS")
                + " STORED AS ORC"
                + (layout.path().isEmpty() ? "" : " LOCATION " + text(layout.path()));
    }

    static String list(Stream<SchemaObject> columns) {
        return columns.map(column -> quoted(column.name()) + " " + column.text(Attribute.TYPE))
                .collect(joining(", ", " (", ")"));
    }
}
