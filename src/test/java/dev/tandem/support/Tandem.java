package dev.tandem.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.cli.TandemCommand;
import dev.tandem.config.SettingsFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar as a daemon in a process of its own, and the command line that talks to it. */
public final class Tandem implements AutoCloseable {
    public static final String JOB = "shop";

    private final Path directory;
    private final Map<String, String> environment = new HashMap<>(Map.of("DB_PASSWORD", PostgresServer.PASSWORD));
    private List<String> launch = List.of();
    private boolean launched;
    private Process daemon;
    private int logged;

    public Tandem() {
        try {
            directory = Files.createTempDirectory("tandem");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the configuration of one job from east to west, with these further lines for the job. */
    public Tandem configure(Store east, Store west, List<String> jobLines) {
        return configure(east, west, null, jobLines);
    }

    /** Without a {@code user}, each node's usual one. A line "east.key: value" belongs to that node. */
    public Tandem configure(Store east, Store west, String user, List<String> jobLines) {
        Function<String, String> ofNode = node -> jobLines.stream()
                .filter(line -> line.startsWith(node + "."))
                .map(line -> ", " + line.substring(node.length() + 1))
                .collect(joining());
        return configure(jobLines.stream()
                        .filter(line -> line.startsWith("daemon."))
                        .map(line -> line.substring("daemon.".length()) + "\n")
                        .collect(joining())
                + """
                data-dir: ./data
                http: { port: 0 }
                nodes:
                  east: { url: "%s", user: %s, password: "${DB_PASSWORD}"%s }
                  west: { url: "%s", user: %s, password: "${DB_PASSWORD}"%s }
                jobs:
                  %s:
                    source: east
                    target: west
                """.formatted(
                                east.url(),
                                requireNonNullElse(user, east.jobUser()),
                                ofNode.apply("east"),
                                west.url(),
                                requireNonNullElse(user, west.jobUser()),
                                ofNode.apply("west"),
                                JOB)
                + jobLines.stream()
                        .filter(line -> !line.matches("(east|west|daemon)\\..*"))
                        .map(line -> "    " + line + "\n")
                        .collect(joining()));
    }

    public Tandem twoWay(Store east, Store west) {
        return configure(east, west, List.of("bidirectional: true"));
    }

    public Tandem configure(String yaml) {
        try {
            Files.writeString(configuration(), yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public Tandem jvmOptions(String... options) {
        return launch(Stream.concat(Stream.of(options), Stream.of("-jar", "target/tandem.jar"))
                .toList());
    }

    /** As users run it, with the launcher's options. */
    public Tandem launched() {
        launched = true;
        return this;
    }

    Tandem launch(List<String> arguments) {
        launch = arguments;
        return this;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public Path configuration() {
        return directory.resolve("tandem.yml");
    }

    private ProcessBuilder process(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                launched
                        ? "bin/tandem"
                        : Path.of(System.getProperty("java.home"), "bin", "java")
                                .toString()));
        command.addAll(launched ? List.of() : launch.isEmpty() ? QuickStart.ARGUMENTS : launch);
        command.addAll(List.of("-c", configuration().toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        return builder;
    }

    /** Returns once the daemon answers. */
    public Tandem start() {
        spawn();
        return awaitAnswer();
    }

    /** Returns at once. Jobs start well before the daemon answers. */
    public void spawn() {
        logged = log().length();
        try {
            daemon = process("run")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            directory.resolve("log").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Tandem awaitAnswer() {
        // Polling with the verb alone would cost half as much processor time as the start itself.
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !daemon.isAlive()
                        || (log().indexOf("Listening on", logged) >= 0
                                && cli("status").status() != 2));
        assertThat(daemon.isAlive()).as(this::log).isTrue();
        return this;
    }

    public long pid() {
        return daemon.pid();
    }

    public void stop() {
        daemon.destroy();
        daemon.onExit().join();
    }

    public void signal(String name) {
        Command.run(List.of("bash", "-c", "kill -" + name + " " + pid())).orThrow();
    }

    /** Another daemon with the same settings, and a data-dir of its own. */
    public Tandem twin() {
        Tandem twin = new Tandem().configure(read("tandem.yml"));
        twin.environment.putAll(environment);
        return twin;
    }

    public String address() {
        return read("data/api-address").strip();
    }

    public void kill() {
        daemon.destroyForcibly().onExit().join();
    }

    /** Runs a verb in this process, which spares the tests a JVM's start for each. */
    public Command.Result cli(String... arguments) {
        return piped("", arguments);
    }

    public Command.Result piped(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Consumer<SettingsFile> noDaemon = file -> {
            throw new AssertionError("use start()");
        };
        int status = new TandemCommand(
                        environment,
                        noDaemon,
                        new ByteArrayInputStream(input.getBytes(UTF_8)),
                        new PrintWriter(out),
                        new PrintWriter(err))
                .execute(Stream.concat(
                                Stream.of(arguments),
                                Stream.of("-c", configuration().toString()))
                        .toArray(String[]::new));
        return new Command.Result(status, out.toString(), err.toString());
    }

    /** Runs a verb as a user would, with {@code java -jar}. */
    public Command.Result jar(String... arguments) {
        return Command.run(process(arguments), "");
    }

    public void catchUp() {
        Command.Result result = cli("wait", JOB, "--timeout", System.getProperty("wait.timeout", "5m"));
        assertThat(result.status())
                .as(() -> result.out() + result.err() + log())
                .isZero();
    }

    public JsonNode status() {
        return JsonMapper.shared().readTree(cli("status", "--json").out()).path(0);
    }

    public long rowsAppliedInEachDirection() {
        return status().path("directions")
                .valueStream()
                .mapToLong(direction -> direction.path("rowsApplied").asLong())
                .min()
                .orElse(0);
    }

    public String metrics() {
        try (InputStream in =
                URI.create(address() + "/actuator/prometheus").toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String log() {
        return read("log");
    }

    public String info() {
        return read("data/info/" + JOB + ".info");
    }

    /** A file beside the configuration, which may be a program. */
    public Path write(String file, String text) {
        try {
            Path written = Files.writeString(directory.resolve(file), text + "\n");
            assertThat(written.toFile().setExecutable(true)).isTrue();
            return written;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String file) {
        try {
            return Files.exists(directory.resolve(file)) ? Files.readString(directory.resolve(file)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (daemon != null) {
            kill();
        }
        FileSystemUtils.deleteRecursively(directory.toFile());
    }
}
