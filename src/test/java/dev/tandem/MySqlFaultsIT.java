package dev.tandem;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Engine;
import dev.tandem.support.MySqlDatabase;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.Pair;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What needs more than a scenario's steps: servers of its own, load, or size. */
class MySqlFaultsIT {
    static List<Engine> products() {
        return Engine.allPairs() ? Engine.named("MY") : List.of(Engine.MARIADB);
    }

    @ParameterizedTest
    @MethodSource("products")
    void aJobFollowsAFailoverByGtid(Engine engine) {
        try (MySqlServer primary = MySqlServer.quick(engine);
                MySqlServer replica = MySqlServer.quick(engine);
                Store west = Engine.POSTGRESQL.create(false);
                Tandem tandem = new Tandem()) {
            replica.run("FLUSH BINARY LOGS; FLUSH BINARY LOGS");
            replica.follow(primary);
            MySqlDatabase east = MySqlDatabase.create(primary);
            MySqlDatabase promoted = new MySqlDatabase(replica, east.name());
            east.run("CREATE TABLE hop (id int PRIMARY KEY); INSERT INTO hop VALUES (1)");
            tandem.twoWay(east, west).start().catchUp();
            west.run("INSERT INTO hop VALUES (8)");
            tandem.catchUp();
            tandem.stop();
            east.run("INSERT INTO hop VALUES (2)");
            replica.catchUpWith(primary);
            replica.run("STOP REPLICA");

            promoted.run("INSERT INTO hop VALUES (4)");
            tandem.twoWay(promoted, west).start().catchUp();

            assertThat(List.of(promoted, west))
                    .allSatisfy(node -> assertThat(node.run("SELECT count(*), sum(id) FROM hop"))
                            .isEqualTo("4|15"));
            assertThat(tandem.info().split("301I", -1)).as("copies").hasSize(2);
        }
    }

    /** The copy cannot tell which of the writes it has seen, and the daemon dies in the middle of it. */
    @ParameterizedTest
    @MethodSource("products")
    void aFirstCopyUnderWritesAndAKillDoublesAndLosesNothing(Engine engine) {
        try (Pair nodes = Pair.create(engine, Engine.POSTGRESQL)) {
            nodes.east()
                    .run("""
                    CREATE TABLE wide (id int PRIMARY KEY, v int, room int UNIQUE, pad varchar(500));
                    CREATE TABLE bag (v int);
                    INSERT INTO wide VALUES (1, 0, 1, repeat('p', 500));
                    """
                            + IntStream.range(0, 16)
                                    .mapToObj(i -> "INSERT INTO wide SELECT id + %d, v, room + %1$d, pad FROM wide;"
                                            .formatted(1 << i))
                                    .collect(joining())
                            + "ANALYZE TABLE wide");
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> load =
                    CompletableFuture.runAsync(() -> writeUntil(done, nodes.east()), task -> new Thread(task).start());
            try {
                Tandem tandem = nodes.tandem()
                        .configure(nodes.east(), nodes.west(), List.of("copy-workers: 1"))
                        .start();
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> tandem.status()
                                        .path("directions")
                                        .path(0)
                                        .path("rowsCopied")
                                        .asLong()
                                > 1000);
                tandem.kill();
                tandem.start().catchUp();
            } finally {
                done.set(true);
            }
            load.join();
            nodes.tandem().catchUp();
            String digest =
                    "SELECT count(*), sum(id), sum(v), sum(room), sum(length(pad)) FROM wide; SELECT count(*), sum(v) FROM bag";
            assertThat(nodes.west().run(digest)).isEqualTo(nodes.east().run(digest));
        }
    }

    private static void writeUntil(AtomicBoolean done, Store node) {
        Random random = new Random(1);
        try (Connection connection = node.connect();
                java.sql.Statement statement = connection.createStatement()) {
            for (int n = 0; !done.get(); n++) {
                statement.execute(
                        "BEGIN; UPDATE wide SET v = v + 1 WHERE id = %d; UPDATE wide SET id = -%d WHERE id = %d; INSERT INTO bag VALUES (%d); COMMIT; DO sleep(0.002)"
                                .formatted(random.nextInt(65_536), n, random.nextInt(1, 65_536), n % 5));
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @ParameterizedTest
    @MethodSource("products")
    @EnabledIf("dev.tandem.support.Engine#allPairs")
    void aTransactionLargerThanTheHeapPassesEachWay(Engine engine) {
        try (Pair nodes = Pair.create(Engine.POSTGRESQL, engine)) {
            nodes.east().run("CREATE TABLE bulk (id int PRIMARY KEY, pad text)");
            nodes.tandem().jvmOptions("-Xmx128m");
            Tandem tandem = nodes.start("bidirectional: true");
            nodes.east().run("INSERT INTO bulk SELECT g, repeat('z', 1000) FROM generate_series(1, 150000) g");
            tandem.catchUp();
            nodes.west().run("UPDATE bulk SET pad = concat(pad, 'y')");
            tandem.catchUp();
            assertThat(nodes.both())
                    .allSatisfy(node -> assertThat(node.run("SELECT count(*), min(length(pad)) FROM bulk"))
                            .isEqualTo("150000|1001"));
        }
    }

    /** InnoDB makes the smaller transaction the victim, so a batch that waited for the application's row would cost the application its work. */
    @ParameterizedTest
    @MethodSource("products")
    void aBatchNeverMakesTheApplicationADeadlocksVictim(Engine engine) throws SQLException {
        try (Pair nodes = Pair.create(Engine.POSTGRESQL, engine);
                Connection application = nodes.west().connect();
                java.sql.Statement statement = application.createStatement()) {
            nodes.east()
                    .run(
                            "CREATE TABLE seat (id int PRIMARY KEY, v int); INSERT INTO seat SELECT generate_series(1, 200), 0");
            Tandem tandem = nodes.start();
            tandem.cli("job", "stop", Tandem.JOB).orThrow();
            nodes.east().run("UPDATE seat SET v = 1 WHERE id < 200; UPDATE seat SET v = 1 WHERE id = 200");
            statement.execute("BEGIN; SELECT * FROM seat WHERE id = 200 FOR UPDATE");
            tandem.cli("job", "start", Tandem.JOB).orThrow();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        statement.execute("SELECT * FROM seat WHERE id = 1 FOR UPDATE");
                        return tandem.status()
                                .path("directions")
                                .path(0)
                                .path("waitingFor")
                                .asString()
                                .contains("a lock");
                    });
            statement.execute("COMMIT");
            tandem.catchUp();
            assertThat(nodes.west().number("SELECT sum(v) FROM seat")).isEqualTo(200);
        }
    }
}
