package dev.tandem.config;

import dev.tandem.model.DefaultRule;
import dev.tandem.model.InfoSettings;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads tandem.yml. */
public final class SettingsFile {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w-]{0,39}");

    private final Path file;
    private final Section root;
    private final DdlSections ddl;

    public SettingsFile(Path file, Map<String, String> environment) {
        this.file = file;
        this.ddl = new DdlSections(file.toAbsolutePath().resolveSibling(""), environment);
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try (InputStream in = Files.newInputStream(file)) {
            root = new Section(file.toString(), "", new Yaml(options).compose(new UnicodeReader(in)), environment)
                    .allowing(
                            "data-dir",
                            "http",
                            "repository",
                            "compare-ddl",
                            "suppress-errors",
                            "parameters",
                            "info",
                            "nodes",
                            "jobs");
        } catch (NoSuchFileException e) {
            throw unreadable(" does not exist; create it, or name another file with -c");
        } catch (MarkedYAMLException e) {
            // The library's own message quotes the line, which may hold a password.
            throw unreadable(
                    " line %d, column %d: not valid YAML; indent with spaces, and put values with special characters in quotes"
                            .formatted(
                                    e.getProblemMark().getLine() + 1,
                                    e.getProblemMark().getColumn() + 1));
        } catch (IOException | YAMLException e) {
            throw unreadable(
                    e.getCause() instanceof CharacterCodingException
                            ? " is not UTF-8 text; save it as UTF-8"
                            : " cannot be read: " + e.getMessage());
        }
    }

    private TandemException unreadable(String problem) {
        return TandemException.refused("BAD_CONFIGURATION", file + problem);
    }

    /** All that a client needs to find the daemon, so that it works without the nodes' passwords. */
    public Path dataDir() {
        return file.toAbsolutePath()
                .resolveSibling(root.text("data-dir").orElse("data"))
                .normalize();
    }

    /** For the verbs that read a script without a job. */
    public DefaultRule defaults() {
        return DdlSections.defaults(root);
    }

    private RepositorySettings repository() {
        Section repository = root.section("repository").allowing("url", "user", "password", "info-retention");
        Optional<NodeSettings> server = repository
                .text("url")
                .map(url -> new NodeSettings(
                        "repository",
                        url.strip(),
                        repository.text("user").orElse(null),
                        repository.text("password").orElse(null)));
        if (server.filter(given -> !given.url().startsWith("jdbc:postgresql:")).isPresent()) {
            throw repository.error(
                    "url", "must begin with jdbc:postgresql:; leave it out for a SQLite file in data-dir");
        }
        return new RepositorySettings(server.orElse(null), repository.duration("info-retention", Duration.ofDays(90)));
    }

    public Settings settings() {
        Section http = root.section("http").allowing("address", "port");
        Map<String, NodeSettings> nodes = named(root.section("nodes"), this::node);
        Map<String, JobSettings> jobs = named(root.section("jobs"), (name, job) -> job(name, job, nodes));
        if (jobs.isEmpty()) {
            throw root.error("jobs", "is missing; add a job with a source and a target");
        }
        refuseRings(jobs.values());
        return new Settings(
                dataDir(),
                new Settings.Http(http.text("address").orElse("127.0.0.1"), http.number("port", 8080, 0, 65535)),
                repository(),
                nodes,
                jobs);
    }

    private static <T> Map<String, T> named(Section section, BiFunction<String, Section, T> reader) {
        Map<String, T> named = new LinkedHashMap<>();
        for (String name : section.keys()) {
            if (!NAME.matcher(name).matches()) {
                throw section.error(name, "is not a usable name; use up to 40 letters, digits, '-' and '_'");
            }
            named.put(name, reader.apply(name, section.section(name)));
        }
        return Collections.unmodifiableMap(named);
    }

    private NodeSettings node(String name, Section node) {
        node.allowing("url", "user", "password", "capture", "debezium", "plugin-dir");
        return new NodeSettings(
                name,
                node.required("url").strip(),
                node.text("user").orElse(null),
                node.text("password").orElse(null),
                debezium(node).orElse(null));
    }

    private Optional<DebeziumSettings> debezium(Section node) {
        if (!node.choice("capture", false, Map.of("native", false, "debezium", true))) {
            for (String key : List.of("debezium", "plugin-dir")) {
                if (node.keys().contains(key)) {
                    throw node.error(key, "has no effect without capture: debezium; add that, or remove it");
                }
            }
            return Optional.empty();
        }
        Section properties = node.section("debezium");
        return Optional.of(new DebeziumSettings(
                properties.keys().stream()
                        .collect(
                                Collectors.toUnmodifiableMap(
                                        key -> key,
                                        key -> properties
                                                .text(key)
                                                // After a missing space or quote, part of a secret can be read as a
                                                // key.
                                                .orElseThrow(
                                                        () -> node.error(
                                                                "debezium",
                                                                "has a key without a value; put a space after each colon, and secrets in quotes")))),
                node.text("plugin-dir")
                        .map(folder ->
                                file.toAbsolutePath().resolveSibling(folder).normalize())
                        .orElse(null)));
    }

    private JobSettings job(String name, Section job, Map<String, NodeSettings> nodes) {
        job.allowing(
                "kind",
                "source",
                "target",
                "bidirectional",
                "forward-ddl",
                "compare-ddl",
                "tables",
                "exclude-tables",
                "initial-copy",
                "role-map",
                "copy-workers",
                "conflict-retention",
                "ddl-policy",
                "exits",
                "suppress-errors",
                "history-tables",
                "column-types",
                "unfit-values",
                "parameters",
                "info");
        job.choice("kind", "replicate", Map.of("replicate", "replicate"));
        NodeSettings source = nodeOf(job, "source", nodes);
        NodeSettings target = nodeOf(job, "target", nodes);
        if (source.equals(target)) {
            throw job.error("target", "is the job's source; name another node");
        }
        if (job.keys().contains("tables") && job.texts("tables").isEmpty()) {
            throw job.error("tables", "is empty; name a table, or remove the key to replicate every table");
        }
        return new JobSettings(
                name,
                source,
                target,
                job.flag("bidirectional", false),
                job.flag("forward-ddl", true),
                job.flag("compare-ddl", root.flag("compare-ddl", true)),
                new TableSelection(patterns(job, "tables"), patterns(job, "exclude-tables")),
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
                ddl.ddl(root, job),
                DdlSections.info(job, DdlSections.info(root, InfoSettings.DEFAULT)),
                ValueSettings.of(job, source, target));
    }

    static List<String> patterns(Section job, String key) {
        List<String> patterns = job.texts(key).stream().map(String::strip).toList();
        if (patterns.stream().anyMatch(pattern -> pattern.contains(","))) {
            throw job.error(key, "has a comma inside a name; write a list as [a, b]");
        }
        return patterns;
    }

    private static NodeSettings nodeOf(Section job, String key, Map<String, NodeSettings> nodes) {
        NodeSettings node = nodes.get(job.required(key));
        if (node == null) {
            throw job.error(key, "names no node; use one of " + nodes.keySet());
        }
        return node;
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

    private void refuseRings(Collection<JobSettings> jobs) {
        for (JobSettings job : jobs) {
            List<JobSettings> others =
                    jobs.stream().filter(other -> !other.equals(job)).toList();
            if (reaches(job.target(), job.source(), others)
                    || (job.bidirectional() && reaches(job.source(), job.target(), others))) {
                throw root.section("jobs")
                        .error(
                                job.name(),
                                "closes a ring of jobs, in which changes would circle for ever; remove a job, or use one with bidirectional: true");
            }
        }
    }

    private static boolean reaches(NodeSettings from, NodeSettings to, List<JobSettings> jobs) {
        Set<NodeSettings> reached = new HashSet<>(Set.of(from));
        for (int step = 0; step < jobs.size(); step++) {
            for (JobSettings job : jobs) {
                if (reached.contains(job.source()) || (job.bidirectional() && reached.contains(job.target()))) {
                    reached.addAll(List.of(job.source(), job.target()));
                }
            }
        }
        return reached.contains(to);
    }
}
