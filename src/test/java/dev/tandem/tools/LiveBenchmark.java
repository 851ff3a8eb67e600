package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Both nodes take writes, under Tandem and under the built-in replication run both ways. Each node keeps to its own rows, as that needs. */
final class LiveBenchmark {
    private static final int SECONDS = 20;
    private static final int ROWS_EACH = 100_000;
    private static final Duration PROBE_EVERY = Duration.ofMillis(10);

    private static final String SCHEMA = """
            CREATE TABLE account (id int PRIMARY KEY, balance int, filler char(84)); INSERT INTO account SELECT generate_series(1, %d), 0, '';
            CREATE TABLE history (id uuid PRIMARY KEY, account int, delta int); CREATE TABLE probe (id int PRIMARY KEY); VACUUM ANALYZE""".formatted(2 * ROWS_EACH);

    private static final String TRANSACTION = """
            \\set id random(:first, :first + %d)
            BEGIN;
            UPDATE account SET balance = balance + 1 WHERE id = :id;
            INSERT INTO history VALUES (gen_random_uuid(), :id, 1);
            END;
            """.formatted(ROWS_EACH - 1);

    private LiveBenchmark() {}

    static void run() throws SQLException {
        System.out.printf(
                "%nBoth nodes writing for %d s%n%n| Under | Median, ms | p99, ms | At a rate of | At full speed, a second | Failed | Still to apply, s |%n|---|---|---|---|---|---|---|%n",
                SECONDS);
        try (PostgresServer one = Subscriber.BUILT_IN.server();
                PostgresServer other = Subscriber.BUILT_IN.server()) {
            for (int run = 0; run < 2 * Timings.RUNS; run++) {
                try (Database east = Database.create(one);
                        Database west = Database.create(other);
                        Tandem tandem = new Tandem()) {
                    List.of(east, west).forEach(node -> node.run(SCHEMA));
                    if (run % 2 == 0) {
                        tandem.launched()
                                .configure(east, west, List.of("bidirectional: true", "initial-copy: none"))
                                .start()
                                .catchUp();
                        measure("Tandem", east, west);
                    } else {
                        Subscriber.follow(east, west, "WITH (origin = none, copy_data = false)");
                        Subscriber.follow(west, east, "WITH (origin = none, copy_data = false)");
                        measure("Built-in", east, west);
                        List.of(east, west).forEach(node -> node.run("DROP SUBSCRIPTION peer"));
                    }
                }
            }
        }
    }

    private static void measure(String title, Database east, Database west) throws SQLException {
        // A daemon's first seconds go to compiling.
        load(east, west, "--rate", "1000").join();
        CompletableFuture<List<String>> paced = load(east, west, "--rate", "1000");
        List<Double> delays = delays(east, west, paced);
        List<String> full = load(east, west).join();
        long ended = System.nanoTime();
        east.run("INSERT INTO probe VALUES (-1)");
        west.run("INSERT INTO probe VALUES (-2)");
        List.of(east, west)
                .forEach(node ->
                        await().forever().until(() -> node.number("SELECT count(*) FROM probe WHERE id < 0") == 2));
        double left = (System.nanoTime() - ended) / 1e9;
        assertThat(west.rows()).isEqualTo(east.rows());
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f | %.1f | %.0f | %.0f | %.0f | %.1f |%n",
                title,
                delays.get(delays.size() / 2),
                delays.get(delays.size() * 99 / 100),
                sum(paced.join(), "tps ="),
                sum(full, "tps ="),
                sum(full, "number of failed transactions:"),
                left);
    }

    private static double sum(List<String> reports, String label) {
        return reports.stream()
                .mapToDouble(report -> Double.parseDouble(report.replaceFirst("(?s).*" + label + " ([\\d.]+).*", "$1")))
                .sum();
    }

    private static CompletableFuture<List<String>> load(Database east, Database west, String... pace) {
        BiFunction<Database, Integer, CompletableFuture<String>> on = (node, first) -> CompletableFuture.supplyAsync(
                () -> node.client(
                                "pgbench",
                                TRANSACTION,
                                Stream.concat(
                                                Stream.of(
                                                        "--no-vacuum",
                                                        "--file=-",
                                                        "--protocol=prepared",
                                                        "--client=4",
                                                        "--time=" + SECONDS,
                                                        "--define=first=" + first),
                                                Stream.of(pace))
                                        .toArray(String[]::new))
                        .orThrow(),
                task -> new Thread(task).start());
        return on.apply(east, 1).thenCombine(on.apply(west, ROWS_EACH + 1), List::of);
    }

    /** In milliseconds, sorted. Probes are sent by the clock, so a stall counts once for each that it holds up. */
    private static List<Double> delays(Database east, Database west, CompletableFuture<?> load) throws SQLException {
        List<Long> committed = new ArrayList<>();
        List<Double> delays = new ArrayList<>();
        try (Connection from = east.connect();
                Connection to = west.connect();
                PreparedStatement write = from.prepareStatement("INSERT INTO probe VALUES (?)");
                PreparedStatement read = to.prepareStatement("SELECT coalesce(max(id), 0) FROM probe")) {
            for (long due = System.nanoTime();
                    !load.isDone() || delays.size() < committed.size();
                    LockSupport.parkNanos(1_000_000)) {
                if (System.nanoTime() >= due && !load.isDone()) {
                    write.setInt(1, committed.size() + 1);
                    write.execute();
                    committed.add(System.nanoTime());
                    due += PROBE_EVERY.toNanos();
                }
                try (ResultSet newest = read.executeQuery()) {
                    newest.next();
                    while (delays.size() < newest.getInt(1)) {
                        delays.add((System.nanoTime() - committed.get(delays.size())) / 1e6);
                    }
                }
            }
        }
        return delays.stream().sorted().toList();
    }
}
