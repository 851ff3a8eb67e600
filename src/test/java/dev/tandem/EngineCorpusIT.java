package dev.tandem;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.model.Dialect;
import dev.tandem.support.Command;
import dev.tandem.support.Contents;
import dev.tandem.support.Corpus;
import dev.tandem.support.Engine;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.Pair;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Other projects' real migration histories, with MySQL or MariaDB on one side or both. */
@EnabledIf(Corpus.IS_THERE)
class EngineCorpusIT {
    private static final List<String> SAMPLE = List.of(
            "sakila-mysql/mysql mysql postgresql true",
            "temporal/mysql mariadb mariadb false",
            "quartz/postgresql postgresql mysql false");

    static Stream<Arguments> histories() throws IOException {
        List<Arguments> all = new ArrayList<>();
        for (String folder : Corpus.folders()) {
            Dialect dialect = Corpus.dialectOf(folder);
            for (Engine engine : dialect == Dialect.MYSQL || dialect == Dialect.POSTGRESQL
                    ? Engine.named("MY")
                    : List.<Engine>of()) {
                // The first repeat statements, and so run nowhere. The second are written for MySQL 8 alone.
                if (folder.endsWith("7.0-to-7.16")
                        || (engine == Engine.MARIADB && folder.equals("temporal/mysql-visibility"))) {
                    continue;
                }
                for (boolean copied : List.of(false, true)) {
                    all.add(
                            dialect == Dialect.MYSQL
                                    ? Arguments.of(folder, engine, Engine.POSTGRESQL, copied)
                                    : Arguments.of(folder, Engine.POSTGRESQL, engine, copied));
                    if (dialect == Dialect.MYSQL) {
                        all.add(Arguments.of(folder, engine, engine, copied));
                    }
                }
            }
        }
        Pattern wanted = Pattern.compile(System.getProperty("scenario", ""));
        return all.stream().filter(history -> {
            String name = Stream.of(history.get()).map(String::valueOf).collect(joining(" "));
            return (Engine.allPairs() || SAMPLE.contains(name))
                    && wanted.matcher(name).find();
        });
    }

    @ParameterizedTest(name = "{0} from {1} to {2}, by first copy: {3}")
    @MethodSource("histories")
    void arrives(String folder, Engine from, Engine to, boolean copied) throws IOException {
        try (Pair nodes = Pair.create(from, to)) {
            if (!copied) {
                nodes.start();
            }
            for (String script : Corpus.scripts(folder)) {
                nodes.east().run(inOwnDatabase(script, nodes.east()));
            }
            (copied ? nodes.start() : nodes.tandem()).catchUp();

            String info = nodes.tandem().info();
            assertThat(info.lines().filter(line -> line.matches(".* \\d{3}E: .*")))
                    .as(folder + " " + from + " " + to + " " + copied)
                    .isEmpty();
            if (from == to) {
                nodes.assertSameSchema();
            } else {
                assertExplained(Contents.structure(nodes.east()), Contents.structure(nodes.west()), info);
            }
            Map<String, Integer> rows = Contents.rows(nodes.east());
            if (!rows.isEmpty()) {
                nodes.assertSameRows();
            }
            nodes.tandem().stop();
            nodes.tandem().start().catchUp();
        }
    }

    static Stream<Arguments> copies() throws IOException {
        return histories()
                .map(Arguments::get)
                .flatMap(history -> Stream.of(history[2], history[1])
                        .limit(Engine.allPairs() ? 2 : 1)
                        .map(to -> List.of(history[0], history[1], to)))
                .distinct()
                .map(copy -> Arguments.of(copy.toArray()));
    }

    @ParameterizedTest(name = "{0} from {1} to {2}")
    @MethodSource("copies")
    void aCopyJobLeavesNoDifferenceUnsaid(String folder, Engine from, Engine to) throws IOException {
        try (Pair nodes = Pair.create(from, to)) {
            for (String script : Corpus.scripts(folder)) {
                nodes.east().run(inOwnDatabase(script, nodes.east()));
            }
            // The usual account may not read the text of another's routines.
            String user = from == to && from != Engine.POSTGRESQL ? MySqlServer.ADMIN : null;
            Tandem tandem = nodes.tandem().configure(nodes.east(), nodes.west(), user, List.of("kind: copy"));
            Command.Result run = tandem.cli("job", "move", Tandem.JOB);
            String report = folder + " " + from + " " + to + "\n" + run.out() + run.err();
            // MySQL refuses some of PostgreSQL's keys, and the run must then say so.
            List<String> refused =
                    run.out().lines().filter(line -> line.contains("Error: ")).toList();
            assertThat(refused)
                    .as(report)
                    .allMatch(line -> from != to && line.matches(".*Error: ADD_(FOREIGN|UNIQUE)_KEY .*"));
            assertThat(run.status()).as(report).isEqualTo(refused.isEmpty() ? 0 : 1);
            if (from == to
                    && from == Engine.POSTGRESQL
                    && nodes.east().number("SELECT count(*) FROM pg_inherits") > 0) {
                // A copied table declares its inherited columns too, which pg_dump shows.
                assertThat(Contents.structure(nodes.west())).isEqualTo(Contents.structure(nodes.east()));
            } else if (from == to) {
                nodes.assertSameSchema();
            }
            if (!Contents.rows(nodes.east()).isEmpty()) {
                nodes.assertSameRows();
            }
            String comparison = tandem.cli("compare", "ddl", Tandem.JOB).out();
            assertThat(comparison).as(report).containsPattern("(?m)^" + refused.size() + " difference");
        }
    }

    /** Some scripts make a database of their own. */
    private static String inOwnDatabase(String script, Store store) {
        return script.replaceAll(
                        "(?im)^(DROP|CREATE) (DATABASE|SCHEMA) (IF EXISTS )?`?(sakila|chinook)`?;|^USE `?(sakila|chinook)`?;|^\\\\c chinook.*",
                        "")
                .replaceAll("\\bsakila\\.(?=[a-z]\\w* )", store.engine() == Engine.POSTGRESQL ? "$0" : "");
    }

    /** Every column and primary key must be there. Another key may only be missing if the info file names its table as lacking something. */
    private static void assertExplained(Set<String> source, Set<String> target, String info) {
        assertThat(source).isNotEmpty();
        assertThat(target.stream().filter(line -> !source.contains(line)))
                .as("only on the target")
                .isEmpty();
        List<String> remarks =
                info.lines().filter(line -> line.contains(" 116W: ")).toList();
        assertThat(source.stream()
                        .filter(line -> !target.contains(line))
                        .filter(line -> line.matches("\\S+ (column|primary) .*")
                                || remarks.stream()
                                        .noneMatch(remark -> remark.contains("." + line.split(" ")[0] + "."))))
                .as(() -> "missing on the target; " + remarks)
                .isEmpty();
    }
}
