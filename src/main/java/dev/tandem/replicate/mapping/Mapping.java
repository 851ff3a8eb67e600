package dev.tandem.replicate.mapping;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.ObjectSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.Exclusion;
import dev.tandem.schema.Renaming;
import dev.tandem.spi.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A replicate job's renames and exclusions. The job works with the target's names. Each name has exactly one counterpart, so one that is
 * only given as a new name stands for the old one on the other node.
 */
public final class Mapping {
    private final JobSettings job;
    private final Map<String, String> schemas = new HashMap<>();

    /** By the source's schema, with * for any. */
    private final Map<String, Map<String, String>> tables = new HashMap<>();

    public Mapping(JobSettings job) {
        this.job = job;
        job.scopes()
                .schemas()
                .keySet()
                .forEach(schema -> schemas.put(schema, job.scopes().schemaOnTarget(schema)));
        job.scopes().objects().forEach((key, settings) -> {
            if (settings.rename().contains(".")) {
                throw refusal(
                        "moves " + key
                                + " to another schema, which only a copy job can; rename the schema and the table each by itself");
            } else if (!settings.rename().isEmpty()) {
                tables.computeIfAbsent(key.substring(0, key.indexOf('.')), schema -> new HashMap<>())
                        .put(key.substring(key.indexOf('.') + 1), settings.rename());
            }
        });
        schemas.entrySet().removeIf(entry -> entry.getKey().equals(entry.getValue()));
        if (Stream.concat(Stream.of(schemas), tables.keySet().stream().map(this::tablesOf))
                .anyMatch(names -> Set.copyOf(names.values()).size() < names.size())) {
            throw refusal("gives two things one new name; give each its own");
        }
    }

    private TandemException refusal(String problem) {
        return TandemException.refused("BAD_CONFIGURATION", "job " + job.name() + " " + problem);
    }

    boolean renames() {
        return !schemas.isEmpty() || !tables.isEmpty();
    }

    private Map<String, String> tablesOf(String schema) {
        Map<String, String> names = new HashMap<>(tables.getOrDefault("*", Map.of()));
        names.putAll(tables.getOrDefault(schema, Map.of()));
        return names;
    }

    private static String permuted(String name, Map<String, String> renames, boolean backwards) {
        if (renames.isEmpty()) {
            return name;
        }
        Map<String, String> inverse =
                renames.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));
        Map<String, String> ahead = backwards ? inverse : renames;
        Map<String, String> behind = backwards ? renames : inverse;
        String start = name;
        while (!ahead.containsKey(name) && behind.containsKey(start)) {
            start = requireNonNull(behind.get(start));
        }
        return ahead.getOrDefault(name, start);
    }

    public TableName onTarget(TableName name) {
        return new TableName(
                permuted(name.schema(), schemas, false), permuted(name.name(), tablesOf(name.schema()), false));
    }

    public TableName onSource(TableName name) {
        String schema = permuted(name.schema(), schemas, true);
        return new TableName(schema, permuted(name.name(), tablesOf(schema), true));
    }

    /** For a table under the target's name. */
    public ObjectSettings settingsOf(TableName table) {
        return job.scopes().of(onSource(table));
    }

    Renaming towards(boolean target, Dialect dialect) {
        return new Renaming(
                dialect, schema -> permuted(schema, schemas, !target), target ? this::onTarget : this::onSource);
    }

    /** The job as its target has to know it, with patterns for that node's names. */
    public JobSettings forTarget() {
        if (!renames()) {
            return job;
        }
        UnaryOperator<String> moved = pattern -> pattern.contains(".")
                ? permuted(
                                schemas.keySet().stream()
                                        .filter(pattern.substring(0, pattern.indexOf('.'))::equalsIgnoreCase)
                                        .findFirst()
                                        .orElse(pattern.substring(0, pattern.indexOf('.'))),
                                schemas,
                                false)
                        + pattern.substring(pattern.indexOf('.'))
                : pattern;
        List<String> included =
                job.tables().included().stream().map(moved).collect(Collectors.toCollection(ArrayList::new));
        List<String> excluded =
                job.tables().excluded().stream().map(moved).collect(Collectors.toCollection(ArrayList::new));
        tables.forEach((schema, names) ->
                names.forEach((from, to) -> Stream.of(from, to).forEach(name -> {
                    TableName own = new TableName(schema, name);
                    boolean selected = selectsInSomeSchema(own);
                    if (!selected || !job.tables().included().isEmpty()) {
                        (selected ? included : excluded).add(onTarget(own).toString());
                    }
                })));
        // Patterns ignore letter case, so a name that only changes in that is not kept out.
        excluded.removeIf(name -> included.stream().anyMatch(name::equalsIgnoreCase)
                && !job.tables().excluded().contains(name));
        return job.selecting(new TableSelection(included, excluded));
    }

    private boolean selectsInSomeSchema(TableName table) {
        return Stream.concat(
                        Stream.of(table.schema()),
                        job.tables().included().stream()
                                .filter(pattern -> table.schema().equals("*") && pattern.contains("."))
                                .map(pattern -> pattern.substring(0, pattern.indexOf('.'))))
                .anyMatch(schema -> job.tables().selects(new TableName(schema, table.name())));
    }

    /** Call before the first start, with the source's catalog as the job sees it. */
    public void requireSound(Catalog source) {
        TableSelection onTarget = forTarget().tables();
        Map<TableName, List<SchemaObject>> columns = new HashMap<>();
        for (Located table : source.selected().stream()
                .filter(object -> object.kind().isRelation())
                .toList()) {
            TableName own = onSource(table.topName());
            List<SchemaObject> parts = source.allChildren(table.object().id());
            columns.put(
                    own,
                    parts.stream()
                            .filter(part -> part.kind() == ObjectKind.COLUMN)
                            .toList());
            boolean hides = parts.stream().anyMatch(part -> part.has(Attribute.EXCLUDED))
                    && table.object().holdsRows();
            if (!job.scopes().onTarget(own).equals(table.topName())) {
                throw refusal("cannot give " + own + " its name on " + job.target() + "; spell each renamed name as "
                        + job.source() + " does, and rename or exclude what has the new name there");
            } else if (job.bidirectional() && job.tables().selects(own) && !onTarget.selects(table.topName())) {
                throw refusal("would not read " + table + " on " + job.target()
                        + ", since exclude-tables matches that name; change one of them");
            } else if (hides
                    && source.isUnpublished(table.object())
                    && !table.object().has(Attribute.KEYLESS)) {
                throw refusal(
                        "excludes a column of the key of " + own + ", by which its rows are found; keep that column");
            } else if (hides && job.bidirectional() && table.object().has(Attribute.KEYLESS)) {
                throw refusal("excludes a column of " + own + ", whose values an update from " + job.target()
                        + " would lose; give the table a primary key");
            }
        }
        Exclusion.requireKnown(job, columns);
    }

    public Node source(Node node) {
        Dialect dialect = node.traits().dialect();
        return !renames() && !job.scopes().excludesColumns()
                ? node
                : new MappedNode(node, new Presentation(job, this, towards(true, dialect), towards(false, dialect)));
    }

    /** A column of the target's own with an excluded name stays there too. */
    public Node target(Node node) {
        Renaming same = new Renaming(node.traits().dialect(), UnaryOperator.identity(), UnaryOperator.identity());
        return job.bidirectional() && job.scopes().excludesColumns()
                ? new MappedNode(node, new Presentation(job, this, same, same))
                : node;
    }
}
