package dev.tandem.scenario;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.Pair;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Carries out a scenario's steps. */
final class ScenarioRun implements AutoCloseable {
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

    private final Pair nodes;
    private final Tandem tandem;
    private final Map<String, Connection> sessions = new HashMap<>();
    private final Queue<CompletableFuture<Void>> meanwhile = new ArrayDeque<>();
    private Store north;
    private String user;
    private String time = "";
    private int checks;

    ScenarioRun(Engine east, Engine west) {
        nodes = Pair.create(east, west);
        tandem = nodes.tandem();
    }

    void run(Scenario scenario) throws SQLException {
        tandem.twoWay(nodes.east(), nodes.west());
        for (Scenario.Step step : scenario.steps()) {
            try {
                String[] parts = step.heading().split(" if ", 2);
                if (parts.length == 1
                        || Engine.named(parts[1].split(" ")[2])
                                .contains(named(parts[1].split(" ")[0]).get(0).engine())) {
                    run(
                            WORD.matcher(parts[0])
                                    .results()
                                    .map(word -> requireNonNullElse(word.group(1), word.group()))
                                    .toList(),
                            step.body());
                }
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        scenario + ", at [" + step.heading() + "]: " + e.getMessage() + "\n" + tandem.log(), e);
            }
        }
        assertThat(meanwhile).as("verbs that were not joined").isEmpty();
        assertThat(checks).as("checks in the scenario").isPositive();
        assertThat(tandem.log()).doesNotContain("INTERNAL_ERROR");
    }

    private void run(List<String> words, String body) throws SQLException {
        switch (words.get(0)) {
            case "job" ->
                tandem.configure(
                        nodes.east(),
                        nodes.west(),
                        user,
                        withAddress(body).lines().toList());
            case "file" -> tandem.write(words.get(1), withAddress(body));
            case "remember" -> time = nodes.east().run("SELECT to_json(clock_timestamp()) #>> '{}'");
            case "java" -> tandem.jvmOptions(body.split("\\s+"));
            case "user" -> user = words.get(1);
            case "administrator" -> runAdministratorsScript();
            case "third" -> north = Engine.named(words.get(1)).get(0).create(false);
            case "east", "west", "north", "both", "all" -> sql(words, body);
            case "session" -> inSession(words.get(1), named(words.get(2)).get(0), body);
            case "meanwhile" ->
                meanwhile.add(CompletableFuture.runAsync(
                        () -> {
                            if (words.get(1).equals("tandem")) {
                                verb(words.subList(2, words.size()), body);
                            } else {
                                sql(words.subList(1, words.size()), body);
                            }
                        },
                        task -> new Thread(task).start()));
            case "start" -> tandem.start();
            case "stop" -> tandem.stop();
            case "kill" -> tandem.kill();
            case "wait" -> tandem.catchUp();
            case "pause" -> tandem.cli("job", "stop", Tandem.JOB).orThrow();
            case "resume" -> tandem.cli("job", "start", Tandem.JOB).orThrow();
            default -> check(words, body);
        }
    }

    private String withAddress(String given) {
        String settings = Pattern.compile("\\{(east|west|north)}")
                .matcher(given)
                .replaceAll(name -> {
                    Store node = named(name.group(1)).get(0);
                    return Matcher.quoteReplacement("{ url: \"%s\", user: %s, password: \"${DB_PASSWORD}\" }"
                            .formatted(node.url(), node.jobUser()));
                });
        URI east = URI.create(nodes.east().url().substring("jdbc:".length()));
        return settings.replace(
                        "{east.database}",
                        nodes.east().engine() == Engine.POSTGRESQL
                                ? "public"
                                : east.getPath().substring(1))
                .replace("{east.host}", east.getHost())
                .replace("{east.port}", Integer.toString(east.getPort()));
    }

    private void check(List<String> words, String body) {
        checks++;
        switch (words.get(0)) {
            case "tandem" -> verb(words.subList(1, words.size()), body);
            case "expect" -> expect(words.get(1), body);
            case "eventually" -> await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> expect(words.get(1), body));
            case "same" -> {
                if (!words.contains("rows")) {
                    nodes.assertSameSchema();
                }
                nodes.assertSameRows();
                if (north != null) {
                    new Pair(nodes.east(), north, tandem).assertSameSchema();
                    new Pair(nodes.east(), north, tandem).assertSameRows();
                }
            }
            case "until" ->
                await().atMost(Duration.ofSeconds(60))
                        .untilAsserted(() -> assertMatches(
                                tandem.cli(words.subList(1, words.size()).toArray(String[]::new))
                                        .out(),
                                body.lines().toList()));
            case "join" -> {
                while (!meanwhile.isEmpty()) {
                    meanwhile.remove().join();
                }
            }
            case "fix" -> applyFixes();
            case "staging" ->
                assertThat(nodes.both().stream().mapToLong(Store::stagingTables).sum() > 0)
                        .as("staging tables")
                        .isEqualTo(words.get(1).equals("some"));
            case "metrics" -> assertMatches(tandem.metrics(), body.lines().toList());
            case "read" -> assertMatches(read(words.get(1)), body.lines().toList());
            case "info" -> assertMatches(tandem.info(), body.lines().toList());
            default -> throw new IllegalArgumentException("unknown step");
        }
    }

    /** A name that ends in a star stands for all files of its folder. */
    private String read(String name) {
        return !name.endsWith("/*")
                ? tandem.read(name)
                : Stream.of(tandem.configuration()
                                .resolveSibling(name)
                                .getParent()
                                .toFile()
                                .list())
                        .map(file -> tandem.read(name.replace("*", file)))
                        .collect(joining());
    }

    private void applyFixes() {
        JsonMapper.shared()
                .readTree(tandem.cli("compare", "ddl", Tandem.JOB, "--json").out())
                .path("differences")
                .valueStream()
                .flatMap(difference -> difference.path("fix").valueStream())
                .map(sql -> sql.asString() + ";")
                .distinct()
                .forEach(nodes.west()::run);
        tandem.cli("compare", "ddl", Tandem.JOB).orThrow();
    }

    private List<Store> named(String node) {
        return switch (node) {
            case "east" -> List.of(nodes.east());
            case "west" -> List.of(nodes.west());
            case "both" -> nodes.both();
            case "north" -> List.of(north);
            case "all" -> List.of(nodes.east(), nodes.west(), north);
            default -> throw new IllegalArgumentException("unknown node " + node);
        };
    }

    private void sql(List<String> words, String script) {
        for (Store database : named(words.get(0))) {
            switch (String.join(" ", words.subList(1, words.size()))) {
                case "" -> database.run(script);
                case "as one query" -> ((Database) database).run("", "--command", script);
                case "fails" -> assertThatThrownBy(() -> database.run(script)).hasMessageContaining("ERROR");
                default -> throw new IllegalArgumentException("unknown step");
            }
        }
    }

    private void inSession(String name, Store database, String sql) throws SQLException {
        if (!sessions.containsKey(name)) {
            sessions.put(name, database.connect());
        }
        try (Statement statement = sessions.get(name).createStatement()) {
            statement.execute(sql);
        }
    }

    private void runAdministratorsScript() {
        for (String part : tandem.cli("check", "--sql").orThrow().split("(?=-- On )")) {
            (part.startsWith("-- On east") ? nodes.east() : nodes.west()).run(part);
        }
    }

    private void expect(String node, String body) {
        String[] parts = body.split("(?m)^----$", 2);
        named(node)
                .forEach(database -> assertThat(database.run(parts[0]))
                        .as(database == nodes.east() ? "east" : database == north ? "north" : "west")
                        .isEqualTo(parts[1].strip()));
    }

    private void verb(List<String> arguments, String body) {
        Command.Result result =
                tandem.cli(arguments.stream().map(this::filledIn).toArray(String[]::new));
        List<String> lines = body.lines().toList();
        assertThat("exit " + result.status()).as(result.out() + result.err()).isEqualTo(lines.get(0));
        assertMatches(result.out() + result.err(), lines.subList(1, lines.size()));
    }

    private String filledIn(String argument) {
        return switch (argument) {
            case "{time}" -> time;
            case "{conflict}" ->
                JsonMapper.shared()
                        .readTree(tandem.cli("conflicts", "list", Tandem.JOB, "--json")
                                .out())
                        .path(0)
                        .path("id")
                        .asString();
            case "{east.event}" ->
                JsonMapper.shared()
                        .readTree(tandem.cli("ddl", "list", "--json").orThrow())
                        .valueStream()
                        .map(event -> event.path("id").asString())
                        .filter(id -> id.startsWith("east."))
                        .findFirst()
                        .orElseThrow();
            case "{event}" ->
                JsonMapper.shared()
                        .readTree(tandem.cli("ddl", "list", "--json").orThrow())
                        .path(0)
                        .path("id")
                        .asString();
            default ->
                argument.matches(".*\\.(sql|xml|yml|json|csv|html)")
                        ? tandem.configuration().resolveSibling(argument).toString()
                        : argument;
        };
    }

    private static void assertMatches(String text, List<String> patterns) {
        for (String pattern : patterns) {
            if (pattern.startsWith("! ")) {
                assertThat(text).doesNotContainPattern(pattern.substring(2));
            } else {
                assertThat(text).containsPattern(pattern);
            }
        }
    }

    @Override
    public void close() throws SQLException {
        for (Connection session : sessions.values()) {
            session.close();
        }
        nodes.close();
        if (north != null) {
            north.close();
        }
    }
}
