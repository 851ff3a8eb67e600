package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.config.SettingsFile;
import dev.tandem.replicate.NodePair;
import dev.tandem.support.Engine;
import dev.tandem.support.FragileNode;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** West is struck. Each time the job says what it is waiting for, and goes on by itself. */
@Execution(ExecutionMode.CONCURRENT)
class FaultsIT {
    private static final String HUNG = "103W: .*west: a connection hung";

    @AutoClose
    private final Store east = Engine.POSTGRESQL.create(true);

    @AutoClose
    private FragileNode west;

    @AutoClose
    private final Tandem tandem = new Tandem();

    private int rows;

    static List<Engine> engines() {
        return Engine.allPairs() ? List.of(Engine.values()) : List.of(Engine.POSTGRESQL);
    }

    private void start(Engine engine) {
        west = FragileNode.create(engine);
        east.run("CREATE TABLE t (id int PRIMARY KEY)");
        tandem.twoWay(east, west).start().catchUp();
    }

    private void write(Store node) {
        node.run("INSERT INTO t VALUES (" + ++rows + ")");
    }

    private void awaitStatus(String pattern) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(tandem.cli("status").out()).containsPattern(pattern));
    }

    private void assertResumes() {
        write(east);
        write(west);
        for (Store node : List.of(east, west)) {
            await().atMost(Duration.ofSeconds(90))
                    .untilAsserted(() -> assertThat(node.number("SELECT count(*) FROM t"))
                            .as(tandem::log)
                            .isEqualTo(rows));
        }
        assertThat(tandem.log()).doesNotContain(" ERROR ");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aCutALockAndARestartAreWaitedOut(Engine engine) throws SQLException {
        start(engine);
        west.proxy().cut();
        assertResumes();
        assertThat(tandem.info()).containsPattern("103W: .*west: ");

        try (Connection application = west.connect();
                Statement statement = application.createStatement()) {
            statement.execute(engine == Engine.POSTGRESQL ? "BEGIN; LOCK TABLE t" : "LOCK TABLES t WRITE");
            write(east);
            awaitStatus("a lock on west");
        }
        assertResumes();

        west.whileDown(() -> {
            write(east);
            awaitStatus("UNREACHABLE: west");
        });
        assertResumes();
    }

    /** The server keeps the old sessions, and with them the job's lock and its slot. */
    @ParameterizedTest
    @MethodSource("engines")
    void hungConnectionsAreReplaced(Engine engine) {
        start(engine);
        west.proxy().hang();
        assertResumes();
        assertThat(tandem.info()).containsPattern(HUNG);
    }

    @ParameterizedTest
    @MethodSource("engines")
    @EnabledIf("dev.tandem.support.Engine#allOfPostgresql")
    void aHungLogStreamIsReplaced(Engine engine) {
        start(engine);
        west.logStream().orElseThrow().hang();
        assertResumes();
        assertThat(tandem.info()).containsPattern(HUNG);
    }

    @ParameterizedTest
    @MethodSource("engines")
    @EnabledIf("dev.tandem.support.Engine#allOfPostgresql")
    void aNodeThatAnswersNothingIsReportedAndWaitedFor(Engine engine) {
        start(engine);
        west.proxy().dark(true);
        west.proxy().hang();
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(tandem.info()).containsPattern(HUNG));
        west.proxy().dark(false);
        assertResumes();
        assertThat(tandem.info()).as("east's stream was only quiet").doesNotContain("east: a connection hung");
    }

    /** It runs for longer than it takes to find a hang, on one of the connections that a job would open. */
    @ParameterizedTest
    @MethodSource("engines")
    @EnabledIf("dev.tandem.support.Engine#allOfPostgresql")
    void aLongStatementIsNotCut(Engine engine) {
        west = FragileNode.create(engine);
        tandem.twoWay(east, west);
        try (NodePair nodes = NodePair.of(new SettingsFile(tandem.configuration(), tandem.environment())
                .settings()
                .jobs()
                .get(Tandem.JOB))) {
            String query = engine == Engine.POSTGRESQL ? "SELECT 7 FROM pg_sleep(20)" : "SELECT 7 + sleep(20)";
            assertThat(nodes.target().state().queryForObject(query, Integer.class))
                    .isEqualTo(7);
        }
    }
}
