package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.Pair;
import dev.tandem.support.Servers;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Two daemons with one job, and nothing in common but the nodes. */
class TakeoverIT {
    private static final Duration TAKEOVER = Duration.ofSeconds(10);

    static Stream<Arguments> pairs() {
        return System.getProperty("engines", "").equals("all")
                ? Stream.of(
                        Arguments.of(Engine.POSTGRESQL, Engine.POSTGRESQL),
                        Arguments.of(Engine.POSTGRESQL, Engine.MYSQL),
                        Arguments.of(Engine.MARIADB, Engine.POSTGRESQL),
                        Arguments.of(Engine.MYSQL, Engine.MARIADB))
                : Stream.of(Arguments.of(Engine.POSTGRESQL, Engine.MYSQL));
    }

    /** Writes on one node until it is closed. A table without a key, and a counter, show a change that is applied twice. */
    private static final class Writer implements AutoCloseable {
        final AtomicLong committed = new AtomicLong();
        private final CompletableFuture<Void> work;
        private volatile boolean ending;

        Writer(Store node, int side) {
            work = CompletableFuture.runAsync(() -> write(node, side), task -> new Thread(task).start());
        }

        private void write(Store node, int side) {
            try (Connection connection = node.connect();
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                while (!ending) {
                    statement.execute("INSERT INTO events VALUES (" + side + ", " + committed.get() + ")");
                    statement.execute("UPDATE totals SET n = n + 1 WHERE side = " + side);
                    connection.commit();
                    committed.incrementAndGet();
                    // A few hundred a second, which leaves the daemons their share of two cores.
                    LockSupport.parkNanos(2_000_000);
                }
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public void close() {
            ending = true;
            work.join();
        }
    }

    private static long arrived(Store node, int side) {
        return Long.parseLong(node.run("SELECT n FROM totals WHERE side = " + side));
    }

    /** The time from a fault until what both nodes have committed after it is on the other node. */
    private static void assertTakeover(String fault, Runnable cause, Pair pair, Writer east, Writer west) {
        long before = east.committed.get();
        await().atMost(Duration.ofSeconds(60)).until(() -> arrived(pair.west(), 1) > before + 100);
        Instant began = Instant.now();
        cause.run();
        long onEast = east.committed.get();
        long onWest = west.committed.get();
        await().atMost(Duration.ofSeconds(60))
                .until(() -> arrived(pair.west(), 1) > onEast + 1 && arrived(pair.east(), 2) > onWest + 1);
        Duration took = Duration.between(began, Instant.now());
        System.out.printf(
                "%s, %s: rows flow again after %d ms%n",
                pair.east().engine() + "-" + pair.west().engine(), fault, took.toMillis());
        // Only where the machine is not shared with the other tests.
        if (Boolean.getBoolean("timed")) {
            assertThat(took).isLessThan(TAKEOVER);
        }
    }

    private static void awaitStandby(Tandem daemon) {
        awaitStatus(daemon, "shop: running on ");
        assertThat(daemon.metrics()).contains("tandem_job_state{name=\"shop\",state=\"standby\"} 1.0");
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void aStandbyTakesOverUnderLoadWithNothingLostOrDoubled(Engine one, Engine other) {
        try (Pair pair = Pair.create(one, other)) {
            pair.east()
                    .run(
                            "CREATE TABLE events (side int, number bigint); CREATE TABLE totals (side int PRIMARY KEY, n bigint); INSERT INTO totals VALUES (1, 0), (2, 0)");
            Tandem first = pair.start("bidirectional: true");
            try (Tandem second = first.twin().start();
                    Writer east = new Writer(pair.east(), 1);
                    Writer west = new Writer(pair.west(), 2)) {
                awaitStandby(second);
                assertTakeover("freeze", () -> first.signal("STOP"), pair, east, west);
                // A request that the frozen daemon finds waiting must not be served as if it still had the job.
                CompletableFuture<Command.Result> pause = CompletableFuture.supplyAsync(
                        () -> first.cli("pause", "shop"), task -> new Thread(task).start());
                first.signal("CONT");
                pause.join().orThrow();
                assertThat(second.info()).contains(": pause");
                assertThat(first.info()).doesNotContain(": pause");
                second.cli("resume", "shop").orThrow();
                awaitStandby(first);
                assertThat(second.info())
                        .containsOnlyOnce("101I")
                        .contains("107I: taking over from")
                        .doesNotContain("103W");

                assertTakeover("kill", second::kill, pair, east, west);
                second.start();
                awaitStandby(second);
                assertTakeover("SIGTERM", first::stop, pair, east, west);

                east.close();
                west.close();
                second.catchUp();
                for (Store node : pair.both()) {
                    for (Writer writer : List.of(east, west)) {
                        int side = writer == east ? 1 : 2;
                        assertThat(List.of(
                                        node.run("SELECT count(*) FROM events WHERE side = " + side),
                                        node.run("SELECT count(DISTINCT number) FROM events WHERE side = " + side),
                                        Long.toString(arrived(node, side))))
                                .containsOnly(Long.toString(writer.committed.get()));
                    }
                }
            }
        }
    }

    @Test
    void eitherDaemonAnswersForAJobAndWhatAnOperatorHasHaltedStaysSo() {
        try (Pair pair = Pair.create(Engine.POSTGRESQL, Engine.POSTGRESQL);
                Database repository = Database.create(Servers.EAST)) {
            pair.east().run("CREATE TABLE t (id int PRIMARY KEY)");
            Tandem first = pair.start(
                    "bidirectional: true",
                    "daemon.repository: { url: '" + repository.url() + "', user: " + repository.jobUser()
                            + ", password: '${DB_PASSWORD}' }");
            try (Tandem second = first.twin().start()) {
                awaitStandby(second);
                second.cli("pause", "shop", "--from", "west").orThrow();
                assertThat(second.cli("compare", "data", "shop", "--catch-up", "1s")
                                .err())
                        .isEmpty();
                assertThat(first.info())
                        .contains("150I: local user " + System.getProperty("user.name") + ": pause --from west");

                Path file = second.write(
                        "often.yml", "{ kind: compare, source: east, target: west, schedule: '* * * * * *' }");
                second.cli("job", "create", "-f", file.toString()).orThrow();
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> first.cli("status", "often").out().contains(" on "));
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> second.read("data/info/often.info").contains("310I"));
                first.cli("job", "stop", "often").orThrow();
                assertThat(second.read("data/info/often.info")).contains(": job stop");
                assertThat(first.read("data/info/often.info")).isEmpty();
                first.cli("job", "delete", "often").orThrow();
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> !first.cli("job", "list").out().contains("often"));

                second.cli("job", "stop", "shop").orThrow();
                first.kill();
                awaitStatus(second, "shop: stopped\n");
                second.cli("job", "start", "shop").orThrow();
                pair.west().run("INSERT INTO t VALUES (2)");
                assertThat(second.cli("wait", "shop", "--timeout", "2s").out())
                        .containsPattern("west -> east.*paused it at");
                assertThat(pair.east().run("SELECT count(*) FROM t")).isEqualTo("0");
                second.cli("resume", "shop").orThrow();
                second.catchUp();
                assertThat(pair.east().run("SELECT id FROM t")).isEqualTo("2");
            }
        }
    }

    private static void awaitStatus(Tandem daemon, String start) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() ->
                        assertThat(daemon.cli("status").out()).as(daemon::log).startsWith(start));
    }

    @Test
    void aStopDuringAnOutageHoldsAndATornDownJobIsNotSetUpAgain() {
        try (Pair pair = Pair.create(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
            Database west = (Database) pair.west();
            Database maintenance = new Database(west.server(), "postgres");
            Tandem first = pair.start();
            try (Tandem second = first.twin().start()) {
                awaitStandby(second);
                maintenance.run(
                        "ALTER DATABASE %1$s ALLOW_CONNECTIONS false; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%1$s'"
                                .formatted(west.name()));
                List.of(first, second).forEach(daemon -> awaitStatus(daemon, "shop: retrying. "));
                second.cli("job", "stop", "shop").orThrow();
                awaitStatus(first, "shop: stopped on ");
                maintenance.run("ALTER DATABASE " + west.name() + " ALLOW_CONNECTIONS true");

                first.cli("job", "start", "shop").orThrow();
                first.catchUp();
                first.cli("teardown", "shop", "--execute").orThrow();
                Tandem standby = first.cli("status").out().contains(" on ") ? first : second;
                (standby == first ? second : first).stop();

                awaitStatus(standby, "shop: stopped\n");
                assertThat(pair.east()
                                .run("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                        .isEqualTo("0");
            }
        }
    }

    @Test
    void sigtermFinishesTheBatchInHand() {
        try (Pair pair = Pair.create(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
            pair.east().run("CREATE TABLE t (id int PRIMARY KEY)");
            Tandem tandem = pair.start();
            pair.west().run("""
                    CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(2); RETURN NEW; END';
                    CREATE TRIGGER slowly BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION slowly();
                    ALTER TABLE t ENABLE ALWAYS TRIGGER slowly""");
            pair.east().run("INSERT INTO t VALUES (1)");
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> pair.west()
                            .run(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")
                            .equals("1"));

            tandem.stop();

            assertThat(pair.west().run("SELECT id FROM t")).isEqualTo("1");
        }
    }
}
