package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApplicationFirstIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @Test
    void theApplicationIsNeverTheVictimOfADeadlock() throws SQLException {
        nodes.east()
                .run(
                        "CREATE TABLE a (id int PRIMARY KEY, v int); CREATE TABLE b (LIKE a INCLUDING ALL); INSERT INTO a VALUES (1, 0); INSERT INTO b VALUES (1, 0)");
        Tandem tandem = nodes.startTwoWay();
        try (Connection application = nodes.west().connect();
                Statement statement = application.createStatement()) {
            for (int round = 1; round <= 5; round++) {
                statement.execute("BEGIN; UPDATE b SET v = -" + round);
                nodes.east().run("BEGIN; UPDATE a SET v = %d; UPDATE b SET v = %1$d; COMMIT".formatted(round));
                // Tandem now holds the row of a and wants the row of b; the application asks for them the other way
                // round.
                nodes.west().run("""
                        DO $$ BEGIN
                          WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) AND clock_timestamp() < now() + '30s' LOOP END LOOP;
                          ASSERT clock_timestamp() < now() + '30s';
                        END $$""");
                statement.execute("UPDATE a SET v = -" + round + "; COMMIT");
                tandem.catchUp();
            }
        }
        nodes.both()
                .forEach(node ->
                        assertThat(node.run("SELECT a.v, b.v FROM a, b")).isEqualTo("-5|-5"));
    }

    @Test
    void theReplicationConnectionSurvivesGarbageCollection() {
        nodes.east().run("CREATE TABLE t (id int PRIMARY KEY)");
        Tandem tandem = nodes.startTwoWay();
        String reader = "SELECT active_pid FROM pg_replication_slots WHERE database = current_database()";
        long before = nodes.east().number(reader);
        for (int id = 0; id < 2; id++) {
            Command.run(List.of(
                            Path.of(System.getProperty("java.home"), "bin", "jcmd")
                                    .toString(),
                            Long.toString(tandem.pid()),
                            "GC.run"))
                    .orThrow();
            nodes.east().run("INSERT INTO t VALUES (" + id + ")");
            tandem.catchUp();
        }
        assertThat(nodes.east().number(reader)).isEqualTo(before);
        nodes.assertSameRows();
    }
}
