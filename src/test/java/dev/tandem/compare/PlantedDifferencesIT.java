package dev.tandem.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import dev.tandem.support.Engine;
import dev.tandem.support.Pair;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The properties {@code campaign.rounds} and {@code campaign.seed} make it as long as wanted. */
class PlantedDifferencesIT {
    private static final long SEED = Long.getLong("campaign.seed", 1);
    private static final int ROUNDS = Math.max(1, Integer.getInteger("campaign.rounds", 1) / 4);
    private static final int TABLES = 2 * RandomTable.Key.values().length;

    static Stream<Arguments> cases() {
        return LongStream.range(0, ROUNDS * 9L)
                .mapToObj(i -> Arguments.of(
                        Engine.values()[(int) (i % 3)], Engine.values()[(int) (i / 3 % 3)], SEED * 1_000_000 + i));
    }

    @ParameterizedTest(name = "{0} to {1}, seed {2}")
    @MethodSource("cases")
    void everyMethodFindsExactlyThoseAndSyncMendsThem(Engine east, Engine west, long seed) throws IOException {
        Random random = new Random(seed);
        List<RandomTable.Type> types = new ArrayList<>(RandomTable.Type.all());
        Collections.shuffle(types, random);
        List<RandomTable> tables = IntStream.range(0, TABLES)
                .mapToObj(i -> new RandomTable(
                        "t" + i,
                        RandomTable.Key.values()[i % RandomTable.Key.values().length],
                        IntStream.range(0, 2 + random.nextInt(4))
                                .mapToObj(column -> types.get((2 * i + column) % types.size()))
                                .toList(),
                        random))
                .toList();
        try (Pair nodes = Pair.create(east, west)) {
            nodes.east()
                    .run(tables.stream().map(table -> table.script(true, east)).collect(joining()));
            nodes.west()
                    .run(tables.stream().map(table -> table.script(false, west)).collect(joining()));
            Tandem tandem = nodes.tandem()
                    .configure(
                            nodes.east(),
                            nodes.west(),
                            List.of(
                                    "kind: compare",
                                    "compare: { keep: { different: all, only-in-source: all, only-in-target: all } }"));

            for (String method : List.of("client", "inline", "checksum")) {
                JsonNode report =
                        compare(tandem, "--method", method, "--chunk-size", Integer.toString(10 + random.nextInt(30)));
                assertFinds(tables, report);
                assertThat(report.path("tables").findValuesAsString("method")).contains(method);
                assertThat(sum(report, "fetched") < sum(report, "all"))
                        .as("some parts go unfetched")
                        .isEqualTo(method.equals("checksum"));
            }
            assertFinds(tables, random.nextBoolean() ? compare(tandem) : compare(tandem, "--modulo", "3"));
            List<String> merge = new ArrayList<>(List.of("compare", "merge", "--json"));
            for (int share = 0; share < 2; share++) {
                merge.add(tandem.write(
                                share + ".json",
                                compare(tandem, "--partition", share + "/2", "--chunk-size", "32")
                                        .toString())
                        .toString());
            }
            assertFinds(
                    tables,
                    JsonMapper.shared()
                            .readTree(tandem.cli(merge.toArray(String[]::new)).out()));

            mend(nodes, tables, random.nextBoolean(), random.nextBoolean());
        }
    }

    private static JsonNode compare(Tandem tandem, String... options) {
        Command.Result result =
                tandem.cli(Stream.concat(Stream.of("compare", "data", Tandem.JOB, "--json"), Stream.of(options))
                        .toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isOne();
        return JsonMapper.shared().readTree(result.out());
    }

    private static long sum(JsonNode report, String field) {
        return report.findValues(field).stream().mapToLong(JsonNode::asLong).sum();
    }

    private static void assertFinds(List<RandomTable> tables, JsonNode report) {
        assertThat(report.path("tables")).hasSameSizeAs(tables);
        for (JsonNode found : report.path("tables")) {
            RandomTable table = tables.get(
                    Integer.parseInt(found.at("/source/name").asString().substring("public.t".length())));
            int n = found.path("columns")
                    .valueStream()
                    .map(JsonNode::asString)
                    .toList()
                    .indexOf("n");
            String about = found.at("/source/name") + " " + found.path("method") + found.path("problems")
                    + found.path("notes");
            assertThat(found.path("rows")
                            .valueStream()
                            .map(row -> row.path("outcome").asString() + " "
                                    + row.path(row.path("source").isNull() ? "target" : "source")
                                            .path(n)
                                            .asString()
                                    + (row.path("differing").isEmpty()
                                            ? ""
                                            : " "
                                                    + row.path("differing")
                                                            .toString()
                                                            .replace("\"", ""))))
                    .as(about)
                    .containsExactlyInAnyOrderElementsOf(table.planted);
            assertThat(found.path("problems")).as(about).isEmpty();
            assertThat(found.at("/counts/equal").asLong()).as(about).isEqualTo(table.equalRows);
            assertThat(sum(found.path("counts"), "different")
                            + sum(found.path("counts"), "onlyInSource")
                            + sum(found.path("counts"), "onlyInTarget"))
                    .isEqualTo(table.planted.size());
            assertThat(found.at("/source/digest").equals(found.at("/target/digest")))
                    .as(about)
                    .isEqualTo(table.planted.isEmpty());
        }
    }

    /** The judge is the winner's rows, as plain SQL puts them into the loser's engine. */
    private static void mend(Pair nodes, List<RandomTable> tables, boolean fromSource, boolean byScript) {
        Store loser = fromSource ? nodes.west() : nodes.east();
        Path script = nodes.tandem().configuration().resolveSibling("mend.sql");
        Command.Result result = nodes.tandem()
                .cli(
                        "sync",
                        Tandem.JOB,
                        "--from",
                        fromSource ? "east" : "west",
                        byScript ? "--script=" + script : "--execute");
        assertThat(result.status()).as(result.out() + result.err()).isEqualTo(byScript ? 1 : 0);
        if (byScript) {
            loser.run(nodes.tandem().read("mend.sql"));
        }
        try (Store expected = loser.engine().create(true)) {
            expected.run(tables.stream()
                    .map(table -> table.script(fromSource, loser.engine()))
                    .collect(joining()));
            assertThat(dump(loser, tables)).isEqualTo(dump(expected, tables));
        }
    }

    /** Without the spellings in which equal values of types.txt differ. */
    private static List<String> dump(Store store, List<RandomTable> tables) {
        List<String> rows = new ArrayList<>();
        try (Connection connection = store.connect();
                java.sql.Statement statement = connection.createStatement()) {
            for (RandomTable table : tables) {
                for (ResultSet row = statement.executeQuery("SELECT * FROM " + table.name); row.next(); ) {
                    List<String> values = new ArrayList<>(List.of(table.name));
                    for (int place = 1; place <= row.getMetaData().getColumnCount(); place++) {
                        values.add(
                                row.getObject(place) instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes)
                                        : spelled(row.getObject(place), row.getString(place)));
                    }
                    rows.add(values.toString());
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return rows.stream().sorted().toList();
    }

    private static String spelled(Object value, String text) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return text == null
                ? "<null>"
                : !text.startsWith("{")
                        ? text
                        : text.replace(" ", "").replace("2.50", "2.5").replaceFirst("\\{(\"zz\":1),(.*)}", "{$2,$1}");
    }
}
