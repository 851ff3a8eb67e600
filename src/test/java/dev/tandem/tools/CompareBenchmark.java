package dev.tandem.tools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.MySqlDatabase;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Compares one table with Tandem and with its peers, each as a whole process. {@code scripts/benchmark-compare} runs it. */
public final class CompareBenchmark {
    /** A peer that takes longer is cut off, and counts as having taken this long. */
    private static final int PATIENCE_SECONDS = Integer.getInteger("patience", 600);

    private static final int CUT_OFF = 124;

    private static final String MD5_SUM =
            "SELECT count(*), sum(('x' || substr(md5(concat_ws('|', id, customer, amount, code, placed)), 18))::bit(60)::bigint) FROM t0";

    private CompareBenchmark() {}

    public static void main(String[] arguments) {
        int rows = Integer.parseInt(Timings.count(5_000_000));
        System.out.printf(
                "%d processors, %,d rows, seconds in each of %d runs%n%n| Comparison | Peer | Peer's time | Tandem | Ratio of medians |%n|---|---|---|---|---|%n",
                Runtime.getRuntime().availableProcessors(), rows, Timings.RUNS);
        try (PostgresServer east = Bench.postgres();
                PostgresServer west = Bench.postgres();
                MySqlServer north = Bench.mySql(Engine.MARIADB);
                MySqlServer south = Bench.mySql(Engine.MARIADB)) {
            List<Store> postgres = List.of(Database.create(east), Database.create(west));
            List<Store> maria = List.of(MySqlDatabase.create(north), MySqlDatabase.create(south));
            Stream.of(postgres, maria).flatMap(List::stream).parallel().forEach(store -> Bench.fill(store, 1, rows));
            // The launcher's first run makes its class archive.
            tandem(maria.get(0), postgres.get(0), 0);
            for (int step : List.of(0, rows / 10, 100)) {
                int different = step == 0 ? 0 : rows / step;
                if (step > 0) {
                    String change = "UPDATE t0 SET customer = CASE WHEN id % " + step
                            + " = 0 THEN -1 ELSE id % 9973 END WHERE customer = -1 OR id % " + step + " = 0;";
                    postgres.get(1).run(change + "VACUUM t0; CHECKPOINT");
                    maria.get(1).run(change + "FLUSH TABLES t0 FOR EXPORT; UNLOCK TABLES");
                }
                String title = String.format(Locale.ROOT, ", %,d different | ", different);
                Map<String, List<Double>> times = new HashMap<>();
                List<Map.Entry<String, Supplier<Double>>> turns = new ArrayList<>(List.of(
                        Map.entry("md5", () -> md5Sums(postgres, different)),
                        Map.entry("postgresql", () -> tandem(postgres.get(0), postgres.get(1), different)),
                        Map.entry("across", () -> tandem(maria.get(0), postgres.get(1), different)),
                        Map.entry("pt", () -> ptTableSync(maria, different)),
                        Map.entry("mariadb", () -> tandem(maria.get(0), maria.get(1), different))));
                for (int run = 0; run < Timings.RUNS; run++) {
                    turns.forEach(turn -> times.computeIfAbsent(turn.getKey(), name -> new ArrayList<>())
                            .add(turn.getValue().get()));
                    Collections.reverse(turns);
                }
                Timings.print("PostgreSQL" + title + "MD5 sums", times.get("md5"), times.get("postgresql"));
                Timings.print("MariaDB" + title + "`pt-table-sync`", times.get("pt"), times.get("mariadb"));
                Timings.print("MariaDB to PostgreSQL" + title + "MD5 sums", times.get("md5"), times.get("across"));
            }
        }
    }

    private static double time(String command, Consumer<Command.Result> check) {
        try (Tandem scratch = new Tandem()) {
            ProcessBuilder process = new ProcessBuilder("bash", "-c", command)
                    .directory(scratch.configuration().getParent().toFile());
            long began = System.nanoTime();
            Command.Result result = Command.run(process, "");
            double seconds = (System.nanoTime() - began) / 1e9;
            check.accept(result);
            return seconds;
        }
    }

    private static double tandem(Store source, Store target, int different) {
        return time(
                "JAVA_HOME=%s JAVA_OPTS=-Xmx256m %s compare data --source %s --target %s --data-dir data --json"
                        .formatted(
                                System.getProperty("java.home"),
                                Path.of("bin/tandem").toAbsolutePath(),
                                Bench.uri(source),
                                Bench.uri(target)),
                result -> {
                    assertThat(result.status()).as(result.err()).isEqualTo(Math.min(1, different));
                    JsonNode counts = JsonMapper.shared().readTree(result.out()).path("counts");
                    assertThat(counts.path("different").asLong()).isEqualTo(different);
                    assertThat(counts.path("equal").asLong())
                            .isEqualTo(Long.parseLong(Timings.count(5_000_000)) - different);
                });
    }

    /** Both servers at once. This only tells whether the tables differ, and not in which rows. */
    private static double md5Sums(List<Store> servers, int different) {
        return time(
                servers.stream()
                        .map(store ->
                                "%spsql -XAt -c \"%s\" %s &".formatted(Bench.bin(store), MD5_SUM, Bench.uri(store)))
                        .collect(joining(" ", "", " wait")),
                result -> assertThat(result.out().lines().distinct())
                        .as(result.err())
                        .hasSize(different == 0 ? 1 : 2));
    }

    private static double ptTableSync(List<Store> servers, int different) {
        return time(
                servers.stream()
                        .map(MySqlDatabase.class::cast)
                        .map(store -> "h=%s,P=%d,u=admin,p=%s,D=%s,t=t0"
                                .formatted(
                                        store.server().host(),
                                        store.server().port(),
                                        PostgresServer.PASSWORD,
                                        store.name()))
                        .collect(joining(
                                " ", "timeout " + PATIENCE_SECONDS + " pt-table-sync --print --no-version-check ", "")),
                result -> {
                    if (result.status() != CUT_OFF) {
                        assertThat(result.out().lines().count())
                                .as(result.err())
                                .isEqualTo(different);
                        assertThat(result.status()).as(result.err()).isEqualTo(different == 0 ? 0 : 2);
                    }
                });
    }
}
