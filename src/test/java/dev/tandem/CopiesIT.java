package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Engine;
import dev.tandem.support.Pair;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Copies that are too large, or from too far afield, for a scenario. */
class CopiesIT {
    static List<Engine> killed() {
        return Engine.allPairs() ? List.of(Engine.POSTGRESQL, Engine.MARIADB) : List.of(Engine.POSTGRESQL);
    }

    /** With one worker, several parts are still to come when the first has finished. */
    @ParameterizedTest
    @MethodSource("killed")
    void aKilledCopyKeepsTheOldRowsAndResumes(Engine engine) {
        try (Pair nodes = Pair.create(engine, engine)) {
            nodes.both().forEach(node -> node.run("CREATE TABLE t (id int PRIMARY KEY, v varchar(4000))"));
            nodes.east()
                    .run(
                            engine == Engine.POSTGRESQL
                                    ? "INSERT INTO t SELECT i, repeat(md5(i::text), 50) FROM generate_series(1, 150000) i; ANALYZE t"
                                    : "INSERT INTO t SELECT seq, repeat(md5(seq), 50) FROM seq_1_to_150000; ANALYZE TABLE t");
            nodes.west().run("INSERT INTO t VALUES (-1, 'old')");
            Tandem tandem = nodes.tandem()
                    .configure(
                            nodes.east(),
                            nodes.west(),
                            List.of("kind: copy", "existing-rows: replace", "copy-workers: 1"))
                    .start();
            tandem.cli("job", "move", Tandem.JOB, "--detach").orThrow();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> hasFinishedAPart(nodes.west()));
            tandem.kill();
            assertThat(nodes.west().run("SELECT * FROM t")).isEqualTo("-1|old");

            JsonNode report = JsonMapper.shared()
                    .readTree(tandem.cli("job", "restart", Tandem.JOB, "--json").orThrow());

            assertThat(report.findValue("rowsResumed").asLong()).isBetween(1L, 149_999L);
            assertThat(nodes.west()
                            .run("SELECT count(*), sum(id) FROM t WHERE v = repeat(md5(concat(id)), 50) OR id < 0"))
                    .isEqualTo("150000|11250075000");
            assertThat(nodes.west().stagingTables()).isZero();
        }
    }

    private static boolean hasFinishedAPart(Store target) {
        String journal = target.run(
                "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'tandem_stage%journal' AND table_schema = "
                        + (target.engine() == Engine.POSTGRESQL ? "'public'" : "database()"));
        return !journal.isEmpty() && target.number("SELECT count(*) FROM " + journal + " WHERE step LIKE '% 0'") > 0;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void anyJdbcDatabaseIsASource(Engine engine, @TempDir Path folder)
            throws SQLException, IOException, java.net.URISyntaxException {
        String url = "jdbc:sqlite:" + folder.resolve("shop.db");
        try (Connection connection = DriverManager.getConnection(url);
                java.sql.Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE item (id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL, price DECIMAL(8,2), weight REAL, note TEXT, picture BLOB);
                    INSERT INTO item VALUES (5000000000, 'é', 1.25, 0.1, 'a\\b', x'41'), (2, '', NULL, NULL, NULL, NULL), (3, 'left out', 0, 0, '', NULL)""");
        }
        Path driver = Path.of(org.sqlite
                .JDBC
                .class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Files.copy(driver, folder.resolve(driver.getFileName()));
        try (Store target = engine.create(false);
                Tandem tandem = new Tandem()) {
            tandem.configure("""
                    nodes:
                      file: { url: "%s", plugin-dir: %s }
                      west: { url: "%s", user: %s, password: "${DB_PASSWORD}" }
                    jobs:
                      shop: { kind: copy, source: file, target: west, objects: { item: { where: id <> 3 } } }
                    """.formatted(url, folder, target.url(), target.jobUser()));
            tandem.cli("job", "move", Tandem.JOB).orThrow();
            assertThat(target.run(
                            "SELECT id, name, round(price, 2), weight, note, length(picture) FROM item ORDER BY id"))
                    .isEqualTo("2||NULL|NULL|NULL|NULL\n5000000000|é|1.25|0.1|a\\b|1");
            tandem.cli("compare", "ddl", Tandem.JOB).orThrow();
            target.run("DELETE FROM item");
            try (Connection connection = DriverManager.getConnection(url);
                    java.sql.Statement statement = connection.createStatement()) {
                statement.executeUpdate("UPDATE item SET weight = x'ff' WHERE id = 2");
            }
            assertThat(tandem.cli("job", "move", Tandem.JOB).status())
                    .as("bytes in a column of numbers")
                    .isNotZero();
            assertThat(target.number("SELECT count(*) FROM item")).isZero();
            target.run("ALTER TABLE item DROP note");
            assertThat(tandem.cli("compare", "ddl", Tandem.JOB).out()).contains("note");
        }
    }
}
