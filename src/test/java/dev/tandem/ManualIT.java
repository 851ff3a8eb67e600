package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.cli.TandemCommand;
import dev.tandem.support.Command;
import dev.tandem.support.Engine;
import dev.tandem.support.Pair;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The manual's commands, with its example hosts replaced by real servers. */
class ManualIT {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?s)```sh\n(.*?)```");
    private static final Pattern MENTION = Pattern.compile("(?m)(?:`|^|-- )tandem ([a-z][^`\n#]*)");
    private static final String TOKEN = "manual-0123456789";

    private static String page(String file) {
        try {
            return Files.readString(Path.of(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<String> pages() {
        return Stream.concat(
                        Stream.of("README.md"),
                        Stream.of(Path.of("docs").toFile().list()).sorted().map("docs/"::concat))
                .filter(file -> file.endsWith(".md"))
                .map(ManualIT::page);
    }

    private static Stream<String> blocks(String page) {
        return SHELL_BLOCK.matcher(page).results().map(block -> block.group(1).replace("\\\n", ""));
    }

    private static String withRealHosts(String text, Pair pair) {
        Function<Store, String> url = node -> node.url().replaceFirst("jdbc:(.*)//", "$1//" + node.jobUser() + "@");
        return text.replaceAll("\\w+://\\w+@db1/shop", url.apply(pair.east()))
                .replaceAll("\\w+://\\w+@db2/shop", url.apply(pair.west()));
    }

    private static Pair shop() {
        Pair pair = Pair.create(Engine.POSTGRESQL, Engine.MYSQL);
        pair.east()
                .run(
                        "CREATE TABLE orders (id int PRIMARY KEY, total int); INSERT INTO orders VALUES (1, 50), (2, 150)");
        return pair;
    }

    @Test
    void theQuickStartRunsAJobInAShell(@TempDir Path folder) {
        try (Pair pair = shop()) {
            String commands = blocks(page("README.md"))
                    .filter(block -> block.contains("tandem init"))
                    .findFirst()
                    .orElseThrow();
            ProcessBuilder shell = new ProcessBuilder("bash", "-e").directory(folder.toFile());
            shell.environment().put("PATH", Path.of("bin").toAbsolutePath() + ":" + System.getenv("PATH"));
            shell.environment().put("TANDEM_HTTP_PORT", "0");

            String printed = Command.run(
                            shell,
                            "trap 'kill $(jobs -p); wait' EXIT\n"
                                    + withRealHosts(commands, pair).replace("…", PostgresServer.PASSWORD))
                    .orThrow();

            assertThat(printed).contains("shop: running", "source -> target", "target -> source");
            assertThat(pair.west().run("SELECT sum(total) FROM orders")).isEqualTo("200");
        }
    }

    @Test
    void everyOtherExampleRuns() {
        try (Pair pair = shop()) {
            Tandem tandem = pair.tandem().twoWay(pair.east(), pair.west());
            tandem.configure(tandem.read("tandem.yml")
                            .replace("port: 0", "port: 0, tokens: { ada: { role: operator, token: " + TOKEN + " } }")
                    + """
                        tables: [orders]
                      audit: { kind: compare, source: east, target: west, tables: [orders] }
                      nightly: { kind: copy, source: east, target: west, tables: [orders], existing-rows: replace, objects: { orders: { rename: nightly } } }
                      report: { kind: copy, source: east, target: west, tables: [orders], existing-rows: replace, objects: { orders: { rename: report } } }
                    """);
            tandem.environment()
                    .putAll(Map.of(
                            "TANDEM_TOKEN",
                            TOKEN,
                            "TANDEM_SOURCE_PASSWORD",
                            PostgresServer.PASSWORD,
                            "TANDEM_TARGET_PASSWORD",
                            PostgresServer.PASSWORD));
            Stream.of("schema.sql", "prod.sql", "test.sql")
                    .forEach(file ->
                            tandem.write(file, "CREATE TABLE orders (id int NOT NULL PRIMARY KEY, total int);"));
            tandem.write("datamover.xml", """
                    <dmCreate><job_name>moved</job_name><source_tdpid>east</source_tdpid><target_tdpid>west</target_tdpid>
                    <database selection="unselected"><name>public</name>
                    <table selection="included"><name>orders</name><target_table><name>moved</name></target_table></table></database></dmCreate>""");
            tandem.start().catchUp();

            List<String> examples = pages().flatMap(ManualIT::blocks)
                    .filter(block -> !block.contains("tandem init"))
                    .flatMap(String::lines)
                    .map(line -> line.replaceFirst("\\s+#.*", ""))
                    // With a word in capitals it is a form, and no example.
                    .filter(line -> line.startsWith("tandem ") && !line.matches(".* (?!SELECT)[A-Z]{3,}\\b.*"))
                    .toList();

            assertThat(examples)
                    .hasSizeGreaterThan(15)
                    .allSatisfy(line -> IntStream.range(0, line.contains("INDEX") ? 8 : 1)
                            .mapToObj(
                                    index -> run(line.replace("$JOB_COMPLETION_INDEX", Integer.toString(index)), pair))
                            // A restart is for after a failure.
                            .filter(result -> !result.err().startsWith("NOTHING_TO_RESTART"))
                            .forEach(result ->
                                    assertThat(result.status()).as(result.err()).isLessThan(2)));
        }
    }

    private static Command.Result run(String line, Pair pair) {
        Tandem tandem = pair.tandem();
        Path folder = tandem.configuration().getParent();
        String[] parts = withRealHosts(line, pair)
                .replace("https://tandem.example.com", tandem.address())
                .replace("audit-1-", "share-")
                .replace("SELECT …", "SELECT id, total FROM orders")
                .split(" < ", -1);
        return tandem.piped(
                parts.length > 1 ? tandem.read(parts[1]) : "",
                new StringTokenizer(parts[0])
                        .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher()).getTokenList().stream()
                                .skip(1)
                                .flatMap(word -> word.contains("*.")
                                        ? Stream.of(folder.toFile().list())
                                                .filter(name -> name.matches(word.replace("*", ".*")))
                                        : Stream.of(word))
                                .map(word -> word.matches(".*\\.(html|json|xml|sql|csv)")
                                        ? folder.resolve(word).toString()
                                        : word)
                                .toArray(String[]::new));
    }

    @Test
    void everyVerbAndOptionInTheTextExists() {
        CommandLine root = new CommandLine(new TandemCommand(Map.of(), file -> {}, System.in, null, null));
        assertThat(pages().flatMap(page -> MENTION.matcher(page).results())
                        .map(mention -> mention.group(1))
                        .distinct())
                .hasSizeGreaterThan(40)
                .allSatisfy(mention -> {
                    CommandLine verb = root;
                    for (String word : mention.split("[\\s\\[\\]]+", -1)) {
                        if (word.startsWith("--")) {
                            assertThat(verb.getCommandSpec().optionsMap()).containsKey(word);
                        } else if (!verb.getSubcommands().isEmpty() && word.matches("[a-z]+")) {
                            assertThat(verb.getSubcommands()).containsKey(word);
                            verb = verb.getSubcommands().get(word);
                        }
                    }
                });
    }
}
