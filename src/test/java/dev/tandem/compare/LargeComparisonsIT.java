package dev.tandem.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Comparisons that are too large, or from too far afield, for a scenario. */
class LargeComparisonsIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    private Tandem tandem() {
        return nodes.tandem().configure(nodes.east(), nodes.west(), List.of("kind: compare"));
    }

    @Test
    void theClientSortsMoreThanItsHeapHolds() {
        nodes.both()
                .forEach(
                        node -> node.run(
                                "CREATE TABLE t AS SELECT md5(i::text) AS k, repeat('x', 200) AS v FROM generate_series(1, 300000) i"));
        nodes.west().run("UPDATE t SET v = 'y' WHERE k = md5('7')");

        Command.Result result = tandem().jvmOptions("-Xmx48m")
                .jar("compare", "data", "--source", "east", "--target", "west", "--method", "client", "--key", "k");

        assertThat(result.out())
                .as(result.err())
                .contains("299,999 equal, 1 different", "8f14e45fceea167a5a36dedd4bea2543");
        assertThat(nodes.tandem().configuration().resolveSibling("data/compare"))
                .isEmptyDirectory();
    }

    /** The lock keeps the run at its last table until it is killed. */
    @Test
    void aKilledRunResumesWithThePartsThatWereNotEqual() throws SQLException {
        nodes.both().forEach(node -> node.run("""
                CREATE TABLE a (id int PRIMARY KEY); INSERT INTO a SELECT generate_series(1, 1000); ANALYZE a;
                CREATE TABLE gate (); CREATE FUNCTION pass() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(*) FROM public.gate); END';
                CREATE VIEW z AS SELECT pass()"""));
        nodes.west().run("DELETE FROM a WHERE id = 500");
        Tandem tandem = tandem().start();
        String[] command = {
            "compare", "data", Tandem.JOB, "--table", "a,z", "--chunk-size", "100", "--max-active", "1", "--json"
        };
        try (Connection holder = nodes.west().connect();
                java.sql.Statement lock = holder.createStatement()) {
            lock.execute("BEGIN; LOCK gate");
            CompletableFuture<Command.Result> first =
                    CompletableFuture.supplyAsync(() -> tandem.cli(command), task -> new Thread(task).start());
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> nodes.west()
                                    .number(
                                            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                            > 0);
            tandem.kill();
            assertThat(first.join().status()).isEqualTo(2);
        }
        nodes.west().run("INSERT INTO a VALUES (500)");

        JsonNode resumed = JsonMapper.shared().readTree(tandem.cli(command).orThrow());
        JsonNode fresh = JsonMapper.shared().readTree(tandem.cli(command).orThrow());

        assertThat(resumed.at("/tables/0/parts").toString()).isEqualTo("{\"all\":10,\"fetched\":0,\"resumed\":9}");
        assertThat(resumed.path("notes").toString()).contains("9 parts were found equal");
        assertThat(resumed.at("/tables/0/source")).isEqualTo(fresh.at("/tables/0/source"));
        assertThat(fresh.at("/tables/0/parts/resumed").asInt()).isZero();
    }

    @Test
    void anyJdbcDatabaseIsComparedAndSyncedFrom(@TempDir Path folder) throws SQLException {
        String url = "jdbc:sqlite:" + folder.resolve("shop.db");
        try (Connection connection = DriverManager.getConnection(url);
                java.sql.Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE item (name TEXT COLLATE NOCASE PRIMARY KEY, price DECIMAL(8,2));
                    INSERT INTO item VALUES ('apple', 2.5), ('Birch', 1), ('cedar', NULL)""");
        }
        nodes.west()
                .run(
                        "CREATE TABLE item (name text PRIMARY KEY, price numeric(8,2)); INSERT INTO item VALUES ('apple', 2.50), ('Birch', 2), ('cedar', NULL)");
        Tandem tandem = tandem();

        assertThat(tandem.cli("compare", "data", "--source", url, "--target", "west", "--method", "inline")
                        .out())
                .contains("2 equal, 1 different", "the client has sorted them");
        assertThat(tandem.cli("sync", "--source", url, "--target", "west", "--from", "west", "--execute")
                        .err())
                .contains("cannot write to source");
        tandem.cli("sync", "--source", url, "--target", "west", "--execute").orThrow();
        assertThat(nodes.west().run("SELECT price FROM item WHERE name = 'Birch'"))
                .isEqualTo("1.00");
    }

    @Test
    void urlsNeedNoConfigurationAndTheirPasswordsAreNeverPrinted() {
        nodes.east().run("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        nodes.west().run("CREATE TABLE copy (id int PRIMARY KEY); INSERT INTO copy VALUES (1)");
        Tandem tandem = tandem();
        tandem.environment()
                .putAll(Map.of(
                        "TANDEM_TARGET_USER",
                        PostgresServer.SUPERUSER,
                        "TANDEM_TARGET_PASSWORD",
                        PostgresServer.PASSWORD));
        Function<String, Command.Result> withPassword = password -> tandem.cli(
                "compare",
                "data",
                "--json",
                "--table",
                "t",
                "--target-table",
                "copy",
                "--target",
                nodes.west().url(),
                "--source",
                nodes.east()
                        .url()
                        .replace(
                                "jdbc:postgresql://", "postgres://" + PostgresServer.SUPERUSER + ":" + password + "@"));

        assertThat(withPassword.apply(PostgresServer.PASSWORD).orThrow())
                .contains("\"verdict\":\"equal\"", nodes.east().name())
                .doesNotContain(PostgresServer.PASSWORD);
        Command.Result refused = withPassword.apply("p@ss/w0rd");
        assertThat(refused.out() + refused.err()).contains("LOGIN_FAILED").doesNotContain("w0rd");
    }
}
