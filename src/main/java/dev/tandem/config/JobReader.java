package dev.tandem.config;

import dev.tandem.model.InfoSettings;
import dev.tandem.model.TandemException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a job's settings, from tandem.yml or from a definition of its own. */
public final class JobReader {
    private static final List<String> OF_EVERY_KIND = List.of(
            "name",
            "kind",
            "source",
            "target",
            "compare-ddl",
            "tables",
            "exclude-tables",
            "schemas",
            "objects",
            "column-types",
            "unfit-values",
            "compare",
            "info");
    private static final List<String> OF_WRITING =
            List.of("role-map", "copy-workers", "suppress-errors", "schema-handling");
    private static final List<String> OF_RUNS = List.of("schedule", "time-zone");
    private static final List<String> OF_REPLICATING = List.of(
            "bidirectional",
            "forward-ddl",
            "initial-copy",
            "conflict-retention",
            "winner",
            "log-budget",
            "scratch-budget",
            "ddl-policy",
            "exits",
            "history-tables",
            "parameters");

    private final Section root;
    private final DdlSections ddl;
    private final Map<String, NodeSettings> nodes;
    private final Map<String, String> environment;

    JobReader(Section root, DdlSections ddl, Map<String, NodeSettings> nodes, Map<String, String> environment) {
        this.root = root;
        this.ddl = ddl;
        this.nodes = nodes;
        this.environment = environment;
    }

    /** {@code unhonoured} hears of each part of a Data Mover job that has no effect here. */
    public JobDefinition define(JobDefinition.Given file, Consumer<String> unhonoured) {
        return JobDefinition.of(file, environment, unhonoured);
    }

    public JobSettings read(JobDefinition definition) {
        if (!SettingsFile.NAME.matcher(definition.name()).matches()) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    definition.name() + " is not a usable name for a job; use up to 40 letters, digits, '-' and '_'");
        }
        return read(definition.name(), definition.section(environment));
    }

    private static Stream<String> keysOf(JobSettings.Kind kind) {
        return Stream.of(
                        OF_EVERY_KIND,
                        kind == JobSettings.Kind.COMPARE ? List.of("map", "colocate") : OF_WRITING,
                        kind == JobSettings.Kind.REPLICATE ? OF_REPLICATING : OF_RUNS,
                        kind == JobSettings.Kind.COPY ? ObjectSettings.OF_LOADING : List.<String>of())
                .flatMap(List::stream);
    }

    private static JobSettings.Kind kindOf(Section job) {
        job.allowing(Stream.of(JobSettings.Kind.values())
                .flatMap(JobReader::keysOf)
                .distinct()
                .toArray(String[]::new));
        JobSettings.Kind kind = job.constant("kind", JobSettings.Kind.values()).orElse(JobSettings.Kind.REPLICATE);
        for (String key : job.keys()) {
            if (keysOf(kind).noneMatch(key::equals)) {
                throw job.error(
                        key, "has no effect on a " + kind.label() + " job; remove it, or change the job's kind");
            }
        }
        return kind;
    }

    JobSettings read(String name, Section job) {
        return read(name, job, kindOf(job), nodeOf(job, "source"), nodeOf(job, "target"));
    }

    JobSettings read(String name, Section job, JobSettings.Kind kind, NodeSettings source, NodeSettings target) {
        if (source.equals(target) && kind == JobSettings.Kind.REPLICATE) {
            throw job.error("target", "is the job's source; name another node");
        }
        if (job.keys().contains("tables") && job.texts("tables").isEmpty()) {
            throw job.error("tables", "is empty; name a table, or remove the key to take every table");
        }
        Function<String, List<String>> patterns = key ->
                SettingsFile.patterns(job, key).stream().map(source::pattern).toList();
        return new JobSettings(
                name,
                kind,
                source,
                target,
                job.flag("bidirectional", false),
                job.flag("forward-ddl", true),
                new TableSelection(patterns.apply("tables"), patterns.apply("exclude-tables")),
                Scopes.of(root, job, kind, source, target),
                schemaHandling(job, kind),
                Schedule.of(job).orElse(null),
                job.choice(
                        "initial-copy",
                        JobSettings.InitialCopy.EMPTY_ONLY,
                        Map.of(
                                "none", JobSettings.InitialCopy.NONE,
                                "merge", JobSettings.InitialCopy.MERGE,
                                "replace", JobSettings.InitialCopy.REPLACE)),
                roleMap(job),
                job.number("copy-workers", 4, 1, 64),
                job.duration("conflict-retention", Duration.ofDays(30)),
                Budgets.of(job),
                ddl.ddl(root, job),
                DdlSections.info(job, DdlSections.info(root, InfoSettings.DEFAULT)),
                ValueSettings.of(job, source, target),
                CompareSettings.of(job.section("compare"), source),
                null);
    }

    private static SchemaHandling schemaHandling(Section job, JobSettings.Kind kind) {
        boolean replicates = kind == JobSettings.Kind.REPLICATE;
        if (job.text("schema-handling").filter("dynamic"::equalsIgnoreCase).isPresent()) {
            throw job.error(
                    "schema-handling", "must say which dynamic one: alter-and-apply, drop-and-recreate or dont-apply");
        }
        SchemaHandling handling = job.constant("schema-handling", SchemaHandling.values())
                .orElse(replicates ? SchemaHandling.FORWARD : SchemaHandling.ASYNCHRONOUS);
        if (!replicates && handling == SchemaHandling.FORWARD) {
            throw job.error("schema-handling", "can only be forward in a replicate job; use alter-and-apply");
        } else if (replicates
                && handling != SchemaHandling.FORWARD
                && (job.flag("bidirectional", false) || !job.flag("forward-ddl", true))) {
            throw job.error(
                    "schema-handling",
                    "needs a one-way job that forwards DDL; remove it, or bidirectional and forward-ddl");
        }
        return handling;
    }

    private NodeSettings nodeOf(Section job, String key) {
        String typed = job.required(key).strip();
        return Optional.ofNullable(nodes.get(typed))
                .or(() -> nodes.values().stream()
                        .filter(node -> node.name().equalsIgnoreCase(typed))
                        .findFirst())
                .orElseThrow(() -> job.error(key, "names no node; use one of " + nodes.keySet()));
    }

    private static Map<String, String> roleMap(Section job) {
        Section roles = job.section("role-map");
        Map<String, String> map =
                roles.keys().stream().collect(Collectors.toUnmodifiableMap(role -> role, roles::required));
        if (job.flag("bidirectional", false) && Set.copyOf(map.values()).size() < map.size()) {
            throw job.error(
                    "role-map", "maps two roles to one, which a two-way job cannot map back; give each its own");
        }
        return map;
    }
}
