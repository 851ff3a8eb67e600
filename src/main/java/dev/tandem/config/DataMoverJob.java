package dev.tandem.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Puts a Teradata Data Mover job into the keys of a copy job. */
final class DataMoverJob {
    /** Inside an object, anything else might narrow what is copied, and so is refused. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)[^/]+/(?!sql_where|exclude_col)[^/]+|.*/(export_without_spool|staging_database\\w*|target_staging_database|source_staging_database|use_existing_staging_table"
                    + "|force_target_staging_table|staging_to_target|allowTPTLoadForMultiset|validate_row_count|@copyStats|@copyJournal|db_client_encryption)");

    private static final Map<String, String> OF_EVERY_SCOPE = new TreeMap<>(Map.of(
            "compare_ddl", "compare-ddl",
            "force_utility", "load-method",
            "use_source_staging_table", "source-staging",
            "map", "map",
            "colocate", "colocate",
            "existing_rows", "existing-rows"));

    private final Map<String, Object> job = new LinkedHashMap<>();
    private final List<String> included = new ArrayList<>();
    private final List<String> excluded = new ArrayList<>();
    private final Map<String, Object> schemas = new LinkedHashMap<>();
    private final Map<String, Object> objects = new LinkedHashMap<>();
    private final Optional<String> name;
    private final boolean overwrites;

    DataMoverJob(String file, byte[] content, Consumer<String> unhonoured) {
        XmlElement root = XmlElement.parse(file, content);
        name = root.text("job_name");
        String overwrite = root.text("overwrite_existing_objects").orElse("false");
        if (!overwrite.matches("(?i)true|false|unspecified")) {
            throw root.error("needs true or false in <overwrite_existing_objects>");
        }
        overwrites = overwrite.equalsIgnoreCase("true");
        job.put("kind", "copy");
        job.put("source", system(root, "source"));
        job.put("target", system(root, "target"));
        job.putAll(overwrites ? Map.of("existing-rows", "replace") : Map.of());
        job.putAll(scope(root));
        Map.of(
                        "schema_handling",
                        "schema-handling",
                        "schedule",
                        "schedule",
                        "time_zone",
                        "time-zone",
                        "data_streams",
                        "copy-workers")
                .forEach((element, key) -> root.text(element).ifPresent(text -> job.put(key, plain(text))));
        foreignServer(root);
        root.all("database").forEach(this::database);
        root.all("views").stream().flatMap(views -> views.all("view").stream()).forEach(this::view);
        if (included.isEmpty()) {
            throw root.error("selects nothing; give a database, a table or a view selection=\"included\"");
        }
        job.putAll(Map.of("tables", included, "exclude-tables", excluded, "schemas", schemas, "objects", objects));
        root.unasked().distinct().forEach(path -> {
            if (!HARMLESS.matcher(path).matches()) {
                throw root.error("has " + path + ", which Tandem does not honour; correct its spelling, or remove it");
            }
            unhonoured.accept(file + ": " + path + " is not honoured");
        });
    }

    Optional<String> name() {
        return name;
    }

    Map<String, Object> settings() {
        return job;
    }

    /** XML has no variables. */
    private static String plain(String text) {
        return text.replace("${", "$${");
    }

    private static String system(XmlElement root, String side) {
        return plain(root.text(side + "_tdpid")
                .or(() -> root.text(side + "_system"))
                .or(() -> root.text(side + "_hadoop_system"))
                .or(() -> side.equals("target") ? foreignServerName(root) : Optional.empty())
                .orElseThrow(() -> root.error("has no <" + side + "_tdpid>; add one that names a node")));
    }

    private static Optional<String> foreignServerName(XmlElement scope) {
        return scope.text("foreign_server").or(() -> scope.text("use_foreign_server"));
    }

    private void foreignServer(XmlElement scope) {
        if (foreignServerName(scope)
                .filter(server -> !server.equalsIgnoreCase(String.valueOf(job.get("target"))))
                .isPresent()) {
            throw scope.error(
                    "names a foreign server that is not the job's target; the Hive node stands for it, so give it that node's name");
        }
    }

    private static Map<String, Object> scope(XmlElement scope) {
        Map<String, Object> settings = new LinkedHashMap<>();
        OF_EVERY_SCOPE.forEach((element, key) -> scope.text(element)
                .or(() -> scope.attribute(element))
                .filter(text -> !text.equalsIgnoreCase("unspecified"))
                .ifPresent(text -> settings.put(key, plain(text))));
        return settings;
    }

    private static String selection(XmlElement object) {
        String selection = object.attribute("selection").orElse("").toLowerCase(Locale.ROOT);
        if (!Set.of("included", "excluded", "unselected", "all").contains(selection)) {
            throw object.error(
                    nameOf(object, "name") + " needs selection=\"included\", \"excluded\" or \"unselected\"");
        }
        return selection.equals("all") ? "included" : selection;
    }

    private static String nameOf(XmlElement object, String element) {
        String name = object.text(element).orElseThrow(() -> object.error("has no <" + element + ">; add it"));
        if (name.contains("*")) {
            throw object.error("has * in a name; name each object");
        }
        return unquoted(name);
    }

    private static String unquoted(String name) {
        return name.replaceFirst("^\"(.*)\"$", "$1");
    }

    /** A dot would be read as the end of a schema's name. */
    private static Optional<String> targetName(XmlElement object, String element) {
        Optional<String> name = object.text(element).map(DataMoverJob::unquoted);
        if (name.filter(text -> text.contains(".")).isPresent()) {
            throw object.error("has a dot in <" + element + ">; give the database alone in <target_database>");
        }
        return name.map(DataMoverJob::plain);
    }

    private void select(String selection, String pattern) {
        if (!selection.equals("unselected")) {
            (selection.equals("included") ? included : excluded).add(plain(pattern));
        }
    }

    private void database(XmlElement database) {
        String schema = nameOf(database, "name");
        String ofDatabase = selection(database);
        select(ofDatabase, schema + ".*");
        Map<String, Object> settings = scope(database);
        targetName(database, "target_database").ifPresent(target -> settings.put("rename", target));
        if (!settings.isEmpty() && schemas.put(schema, settings) != null) {
            throw database.error(schema + " is given twice; remove one");
        }
        for (XmlElement table : database.all("table")) {
            String selection = selection(table);
            if (selection.equals("included") && ofDatabase.equals("excluded")) {
                throw database.error(
                        schema + " is excluded but has an included table; give it selection=\"unselected\"");
            }
            object(table, schema, selection, scope(table));
        }
    }

    private void view(XmlElement view) {
        Map<String, Object> settings = scope(view);
        String selection = selection(view);
        String copyData = view.attribute("copyData").orElse("false");
        if (copyData.equalsIgnoreCase("true") && !selection.equals("included")) {
            throw view.error(nameOf(view, "name") + " has copyData, so it needs selection=\"included\"");
        }
        settings.put("copy-data", plain(copyData));
        view.child("view_data_table").ifPresent(table -> {
            if (!copyData.equalsIgnoreCase("true")) {
                throw view.error(nameOf(view, "name") + " has <view_data_table>, so it needs copyData=\"true\"");
            }
            settings.put(
                    "to-table",
                    targetName(table, "target_database")
                                    .map(schema -> schema + ".")
                                    .orElse("")
                            + targetName(table, "target_table")
                                    .orElseThrow(() -> table.error("has no <target_table>; add it")));
        });
        foreignServer(view);
        object(view, nameOf(view, "database"), selection, settings);
    }

    private void object(XmlElement object, String schema, String selection, Map<String, Object> settings) {
        String own = nameOf(object, "name");
        select(selection, schema + "." + own);
        Optional<String> renamed = targetName(object, "target_name").or(() -> targetName(object, "target_table"));
        Optional<String> moved = targetName(object, "target_database");
        if (renamed.isPresent() || moved.isPresent()) {
            settings.put("rename", moved.map(target -> target + ".").orElse("") + renamed.orElse(""));
        }
        object.child("sql_where_clause").ifPresent(where -> settings.put("where", plain(where.text())));
        List<String> key = listed(object, "key_columns", "key_column");
        List<String> hidden = listed(object, "exclude_columns", "exclude_column");
        settings.putAll(key.isEmpty() ? Map.of() : Map.of("key-columns", key));
        settings.putAll(hidden.isEmpty() ? Map.of() : Map.of("exclude-columns", hidden));
        // Data Mover's partial copy updates and inserts, and leaves the target's other rows alone.
        if (!key.isEmpty() || (overwrites && settings.containsKey("where"))) {
            settings.putIfAbsent("existing-rows", "merge");
        }
        // One that is unselected still comes with its database.
        boolean copied = selection.equals("included")
                || (selection.equals("unselected") && !settings.isEmpty() && included.contains(plain(schema + ".*")));
        if (copied && objects.put(schema + "." + own, settings) != null) {
            throw object.error(own + " is given twice; remove one");
        }
    }

    private static List<String> listed(XmlElement object, String list, String item) {
        Optional<XmlElement> items = object.child(list);
        if (items.filter(given -> !given.isNested() && !given.text().isEmpty()).isPresent()) {
            throw items.get().error("has bare text; put each name in <" + item + ">");
        }
        return items.stream()
                .flatMap(given -> given.all(item).stream())
                .map(column -> plain(unquoted(column.text())))
                .toList();
    }
}
