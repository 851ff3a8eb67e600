package dev.tandem.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.model.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/**
 * A job's settings for its tables and views, from the widest scope to the narrowest.
 *
 * @param schemas by their names, in any letter case
 * @param objects by {@code schema.table} in any letter case, where a pattern may stand for either
 * @param targetDatabase another name for the target's schema {@code public}, if it has one
 */
public record Scopes(
        @Nullable Boolean daemonCompares,
        ObjectSettings job,
        Map<String, ObjectSettings> schemas,
        Map<String, ObjectSettings> objects,
        String targetDatabase) {
    private static final String ANY_SCHEMA = "*.";

    static Scopes of(Section root, Section job, JobSettings.Kind kind, NodeSettings source, NodeSettings target) {
        boolean copies = kind == JobSettings.Kind.COPY;
        List<String> shared = Stream.concat(
                        Stream.of("compare-ddl", "rename"),
                        copies
                                ? ObjectSettings.OF_LOADING.stream()
                                : kind == JobSettings.Kind.COMPARE ? Stream.of("map", "colocate") : Stream.of("winner"))
                .toList();
        List<String> ofObject = Stream.of(
                        shared,
                        List.of("exclude-columns"),
                        copies
                                ? ObjectSettings.OF_ONE_OBJECT
                                : kind == JobSettings.Kind.REPLICATE ? List.of("counters") : List.<String>of())
                .flatMap(List::stream)
                .toList();
        Consumer<Section> check =
                scope -> ConflictPolicy.check(scope, job.flag("bidirectional", false), source, target);
        check.accept(job);
        return new Scopes(
                root.text("compare-ddl")
                        .map(given -> root.flag("compare-ddl", true))
                        .orElse(null),
                ObjectSettings.of(job),
                entries(
                        job.section("schemas"),
                        shared,
                        check,
                        name -> source.pattern(name + ".").replaceFirst("\\.$", "")),
                entries(
                        job.section("objects"),
                        ofObject,
                        check,
                        name -> TableSelection.qualified(source.pattern(name))),
                target.soleDatabase());
    }

    private static Map<String, ObjectSettings> entries(
            Section section, List<String> keys, Consumer<Section> check, UnaryOperator<String> spelling) {
        Map<String, ObjectSettings> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : section.keys()) {
            Section scope = section.section(name).allowing(keys.toArray(String[]::new));
            check.accept(scope);
            ObjectSettings entry = ObjectSettings.of(scope);
            if (name.contains("*") && !(entry.rename() + entry.toTable()).isEmpty()) {
                throw section.error(name, "is a pattern, so it cannot have one new name; name each table");
            } else if (entries.put(spelling.apply(name.strip()), entry) != null) {
                throw section.error(name, "is given twice; remove one");
            }
        }
        return entries;
    }

    public ObjectSettings of(TableName table) {
        return Stream.concat(
                        Stream.ofNullable(schemas.get(table.schema())),
                        entriesFor(table).stream().map(key -> requireNonNull(objects.get(key))))
                .reduce(job, (wider, own) -> own.within(wider));
    }

    /** The keys under {@code objects} that are about a table, the most exact one last. */
    public List<String> entriesFor(TableName table) {
        String name = table.toString().toLowerCase(Locale.ROOT);
        return Stream.concat(
                        objects.keySet().stream()
                                .filter(key -> isPattern(key)
                                        && PatternMatchUtils.simpleMatch(key.toLowerCase(Locale.ROOT), name))
                                .sorted(Comparator.comparing(String::length)),
                        exactEntries(table))
                .toList();
    }

    private Stream<String> exactEntries(TableName table) {
        return Stream.of(ANY_SCHEMA + table.name(), table.toString()).filter(objects::containsKey);
    }

    public static boolean isPattern(String key) {
        return key.indexOf('*', key.startsWith(ANY_SCHEMA) ? 1 : 0) >= 0;
    }

    public String schemaOnTarget(String schema) {
        ObjectSettings own = schemas.get(schema);
        return spelled(own == null || own.rename().isEmpty() ? schema : own.rename());
    }

    private String spelled(String schema) {
        return schema.equalsIgnoreCase(targetDatabase) ? TableName.USUAL_SCHEMA : schema;
    }

    /** The name under which a table's rows, or a view's, arrive. */
    public TableName onTarget(TableName table) {
        String given = exactEntries(table)
                .map(key -> requireNonNull(objects.get(key)))
                .map(own -> own.toTable().isEmpty() ? own.rename() : own.toTable())
                .reduce("", (wider, own) -> own.isEmpty() ? wider : own);
        int dot = given.indexOf('.');
        String name = given.substring(dot + 1);
        return new TableName(
                dot < 0 ? schemaOnTarget(table.schema()) : spelled(given.substring(0, dot)),
                name.isEmpty() ? table.name() : name);
    }

    /** The narrowest scope that has a say decides. */
    public boolean comparesDdl(TableName table, boolean byDefault) {
        return requireNonNullElse(of(table).compareDdl(), requireNonNullElse(daemonCompares, byDefault));
    }

    public boolean excludesColumns() {
        return objects.values().stream()
                .anyMatch(object -> !object.excludedColumns().isEmpty());
    }

    /** The renames and the exclusions in words; empty if there are none. */
    public String mapping() {
        return Stream.concat(schemas.entrySet().stream(), objects.entrySet().stream())
                .filter(entry -> !entry.getValue().rename().isEmpty()
                        || !entry.getValue().excludedColumns().isEmpty())
                .map(entry -> ", " + entry.getKey().replace(ANY_SCHEMA, "")
                        + (entry.getValue().rename().isEmpty()
                                ? ""
                                : " as " + entry.getValue().rename())
                        + (entry.getValue().excludedColumns().isEmpty()
                                ? ""
                                : " without " + new TreeSet<>(entry.getValue().excludedColumns())))
                .collect(joining());
    }

    /** The conflict policies that are given, by a pattern for the tables that each is about. */
    public Map<String, ConflictPolicy> policies() {
        Map<String, ConflictPolicy> policies = new TreeMap<>(Map.of("*", job.conflicts()));
        schemas.forEach((schema, settings) -> policies.put(schema + ".*", settings.conflicts()));
        objects.forEach((pattern, settings) ->
                policies.merge(pattern, settings.conflicts(), (wider, own) -> own.within(wider)));
        policies.values().removeIf(ConflictPolicy.UNSET::equals);
        return policies;
    }

    /** Patterns for the tables with counters, under their names on either node. */
    public List<String> counted() {
        return objects.entrySet().stream()
                .filter(entry -> !entry.getValue().conflicts().counters().isEmpty())
                .flatMap(entry -> Stream.of(
                        entry.getKey(),
                        onTarget(new TableName(
                                        entry.getKey()
                                                .substring(0, entry.getKey().indexOf('.')),
                                        entry.getKey().substring(entry.getKey().indexOf('.') + 1)))
                                .toString()))
                .distinct()
                .toList();
    }
}
