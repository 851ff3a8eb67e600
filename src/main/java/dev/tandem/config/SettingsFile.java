package dev.tandem.config;

import dev.tandem.model.DefaultRule;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tandem.yml. */
public final class SettingsFile {
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w-]{0,39}");

    private final Path file;
    private final Section root;
    private final Map<String, String> environment;

    public SettingsFile(Path file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
        try (InputStream in = Files.newInputStream(file)) {
            root = new Section(file.toString(), "", YamlText.compose(in, file.toString()), environment)
                    .allowing(
                            "data-dir",
                            "plugin-dir",
                            "log-format",
                            "watch-configuration",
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
        } catch (IOException e) {
            throw unreadable(" cannot be read: " + e.getMessage());
        }
    }

    private TandemException unreadable(String problem) {
        return TandemException.refused("BAD_CONFIGURATION", file + problem);
    }

    /** All that a client needs to find the daemon, so that it works without the nodes' passwords. */
    public Path dataDir() {
        return beside(root.text("data-dir").orElse("data"));
    }

    public Path path() {
        return file;
    }

    public boolean logsJson() {
        return root.choice("log-format", false, Map.of("text", false, "json", true));
    }

    /** Whether the daemon reloads the file by itself when it changes. */
    public boolean isWatched() {
        return root.flag("watch-configuration", false);
    }

    /** For the verbs that read a script without a job. */
    public DefaultRule defaults() {
        return DdlSections.defaults(root);
    }

    private RepositorySettings repository() {
        Section repository = root.section("repository").allowing("url", "user", "password", "info-retention");
        Optional<NodeSettings> server = repository.text("url").map(given -> {
            DatabaseUrl url = login(repository);
            return new NodeSettings("repository", url.jdbc(), url.user(), url.password());
        });
        if (server.filter(given -> !given.url().startsWith("jdbc:postgresql:")).isPresent()) {
            throw repository.error(
                    "url",
                    "must begin with postgres:// or jdbc:postgresql:; leave it out for a SQLite file in data-dir");
        }
        return new RepositorySettings(server.orElse(null), repository.duration("info-retention", Duration.ofDays(90)));
    }

    public Settings settings() {
        HttpSettings http = HttpSettings.read(root.section("http"));
        logsJson();
        isWatched();
        Map<String, NodeSettings> nodes = named(root.section("nodes"), this::node);
        if (nodes.isEmpty()) {
            throw root.error("nodes", "is missing; add each database with its url");
        }
        JobReader reader = new JobReader(root, new DdlSections(beside(""), environment), nodes, environment);
        Map<String, JobSettings> jobs = named(root.section("jobs"), reader::read);
        for (JobSettings job : jobs.values()) {
            if (Rings.closedBy(job, jobs.values())) {
                throw root.section("jobs").error(job.name(), Rings.PROBLEM);
            }
        }
        return new Settings(
                dataDir(),
                http,
                repository(),
                nodes,
                jobs,
                reader,
                () -> new SettingsFile(file, environment).settings());
    }

    private Path beside(String path) {
        return file.toAbsolutePath().resolveSibling(path).normalize();
    }

    static <T> Map<String, T> named(Section section, BiFunction<String, Section, T> reader) {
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
        node.allowing("url", "user", "password", "capture", "debezium", "plugin-dir", "load-dir");
        DatabaseUrl url = login(node);
        return new NodeSettings(
                name,
                url.jdbc(),
                url.user(),
                url.password(),
                debezium(node).orElse(null),
                node.text("plugin-dir")
                        .or(() -> root.text("plugin-dir"))
                        .map(this::beside)
                        .or(() -> Optional.of(beside("plugins")).filter(Files::isDirectory))
                        .orElse(null),
                node.text("load-dir").map(this::beside).orElse(null));
    }

    private static DatabaseUrl login(Section server) {
        DatabaseUrl url = DatabaseUrl.of(server.required("url"), problem -> server.error("url", problem));
        return new DatabaseUrl(url.jdbc(), once(server, "user", url.user()), once(server, "password", url.password()));
    }

    private static @Nullable String once(Section server, String key, @Nullable String inUrl) {
        if (inUrl != null
                && server.text(key).filter(text -> !text.equals(inUrl)).isPresent()) {
            throw server.error(key, "is not the one in the url; remove one of them");
        }
        return server.text(key).orElse(inUrl);
    }

    private Optional<DebeziumSettings> debezium(Section node) {
        if (!node.choice("capture", false, Map.of("native", false, "debezium", true))) {
            if (node.keys().contains("debezium")) {
                throw node.error("debezium", "has no effect without capture: debezium; add that, or remove it");
            }
            return Optional.empty();
        }
        Section properties = node.section("debezium");
        return Optional.of(
                new DebeziumSettings(
                        properties.keys().stream()
                                .collect(
                                        Collectors.toUnmodifiableMap(
                                                key -> key,
                                                key -> properties
                                                        .text(key)
                                                        // After a missing space or quote, part of a secret can be read
                                                        // as a
                                                        // key.
                                                        .orElseThrow(
                                                                () -> node.error(
                                                                        "debezium",
                                                                        "has a key without a value; put a space after each colon, and secrets in quotes"))))));
    }

    static List<String> patterns(Section job, String key) {
        List<String> patterns = job.texts(key).stream().map(String::strip).toList();
        if (patterns.stream().anyMatch(pattern -> pattern.contains(","))) {
            throw job.error(key, "has a comma inside a name; write a list as [a, b]");
        }
        return patterns;
    }
}
