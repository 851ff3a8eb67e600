package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeInputIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFirstCopyResumesAfterAKillWhileTheSourceTakesWrites(boolean bidirectional) throws SQLException {
        String table = "CREATE TABLE wide (id int PRIMARY KEY, v int, pad text);";
        nodes.east().run(table + "INSERT INTO wide SELECT g, 1, repeat('p', 900) FROM generate_series(1, 50000) g");
        nodes.west().run(table);
        Tandem tandem = nodes.tandem()
                .configure(
                        nodes.east(),
                        nodes.west(),
                        PostgresServer.SUPERUSER,
                        List.of("bidirectional: " + bidirectional));
        // The trigger keeps the last chunk from finishing for as long as the test holds its lock.
        nodes.west().run("""
                CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END $$;
                CREATE TRIGGER gate BEFORE INSERT ON wide FOR EACH ROW WHEN (NEW.id = 50000) EXECUTE FUNCTION gate();
                ALTER TABLE wide ENABLE ALWAYS TRIGGER gate;""");
        String copied;
        try (Connection gate = nodes.west().connect();
                Statement statement = gate.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(1)");
            tandem.start();
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() ->
                            assertThat(tandem.cli("status").out()).containsPattern("public.wide: copying, [89]\\d%"));
            tandem.kill();
            copied = nodes.west().run("SELECT xmin FROM wide WHERE id = 100");
        }
        nodes.east().run("""
                DELETE FROM wide WHERE id IN (2, 49999);
                UPDATE wide SET id = 0 WHERE id = 50000;
                UPDATE wide SET id = 60000, v = 101 WHERE id = 1;""");
        tandem.start().catchUp();

        assertThat(nodes.west().run("SELECT count(*), sum(v), min(id), max(id) FROM wide"))
                .isEqualTo("49998|50098|0|60000");
        assertThat(nodes.west().run("SELECT xmin FROM wide WHERE id = 100"))
                .as("a finished chunk is not copied again")
                .isEqualTo(copied)
                .isNotEmpty();
    }

    @Test
    void theFirstCopyDoublesNothingUnderLoad() {
        nodes.east().client("pgbench", "", "--initialize", "--scale", "4").orThrow();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> load = CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        nodes.east()
                                .client("pgbench", "", "--no-vacuum", "--client", "3", "--time", "1", "--rate", "800")
                                .orThrow();
                    }
                },
                task -> new Thread(task).start());
        try {
            nodes.startTwoWay();
        } finally {
            done.set(true);
        }
        load.join();
        nodes.tandem().catchUp();
        assertThat(nodes.west().number("SELECT count(*) FROM pgbench_history")).isPositive();
        nodes.assertSame();
    }
}
