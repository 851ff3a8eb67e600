package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.LocalServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Servers;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node is replaced by another server, or a disk fills up. */
class RecoveryIT {
    private static final String TABLE = "CREATE TABLE hop (id int PRIMARY KEY); INSERT INTO hop VALUES (1)";
    private static final String SUM = "SELECT sum(id) FROM hop";

    @AutoClose
    private final Database west = Database.create(Servers.WEST);

    @AutoClose
    private final Tandem tandem = new Tandem();

    @Test
    void aJobFollowsAFailoverSlotToThePromotedStandby() {
        try (LocalServer primary = new LocalServer(PostgresServer.FOR_CAPTURE)) {
            Database east = Database.create(primary);
            Assumptions.assumeTrue(east.number("SHOW server_version_num") >= 170_000);
            east.run(TABLE);
            try (LocalServer standby = new LocalServer(
                    List.of("hot_standby_feedback=on", "wal_receiver_status_interval=1"),
                    primary,
                    List.of("--write-recovery-conf", "--create-slot", "--slot", "standby"))) {
                Database promoted = new Database(standby, east.name());
                east.run("ALTER SYSTEM SET synchronized_standby_slots = 'standby'; SELECT pg_reload_conf()");
                tandem.twoWay(east, west);
                tandem.configure(tandem.read("tandem.yml")
                        .replace(
                                east.url(),
                                "jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/%s?targetServerType=primary&hostRecheckSeconds=0"
                                        .formatted(primary.port(), standby.port(), east.name())));
                tandem.start().catchUp();
                promoted.run("ALTER SYSTEM SET sync_replication_slots = on; SELECT pg_reload_conf()");
                await().atMost(Duration.ofMinutes(2)).until(() -> {
                    east.run("SELECT pg_log_standby_snapshot()");
                    return promoted.number("SELECT count(*) FROM pg_replication_slots WHERE synced AND NOT temporary")
                            == 1;
                });
                tandem.cli("job", "stop", Tandem.JOB).orThrow();
                east.run("INSERT INTO hop VALUES (2)");
                west.run("INSERT INTO hop VALUES (8)");
                String written = east.run("SELECT pg_current_wal_lsn()");
                await().until(() -> promoted.run("SELECT pg_last_wal_replay_lsn() >= '" + written + "'")
                        .equals("t"));
                new Database(primary, "postgres")
                        .run("ALTER SYSTEM SET default_transaction_read_only = on; SELECT pg_reload_conf()");
                promoted.run("SELECT pg_promote(); INSERT INTO hop VALUES (4)");
                tandem.cli("job", "start", Tandem.JOB).orThrow();
                tandem.catchUp();

                assertThat(List.of(promoted.run(SUM), west.run(SUM))).containsOnly("15");
                assertThat(tandem.info().split("301I", -1)).as("copies").hasSize(2);
            }
        }
    }

    /** The copy has the slot and a log that has grown past the job's position, as a volume's snapshot would. */
    @Test
    void aNodeRestoredFromABackupStopsTheJobUntilItIsRejoined() {
        try (LocalServer original = new LocalServer(PostgresServer.FOR_CAPTURE)) {
            Database east = Database.create(original);
            east.run(TABLE);
            tandem.configure(east, west, List.of()).start().catchUp();
            try (LocalServer backup = new LocalServer(List.of(), original, List.of())) {
                Database restored = new Database(backup, east.name());
                String slot = east.run("SELECT slot_name FROM pg_replication_slots");
                restored.run("SELECT pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
                long stale = restored.number("SELECT value FROM tandem.note WHERE name = 'WITNESS'");
                east.run("SELECT pg_switch_wal(); INSERT INTO hop VALUES (2); SELECT pg_switch_wal()");
                await().until(() -> west.number("SELECT witness FROM tandem.checkpoint") > stale);
                tandem.catchUp();
                tandem.stop();
                restored.run("INSERT INTO hop VALUES (4);"
                        + "SELECT pg_logical_emit_message(true, 'pad', ''), pg_switch_wal();".repeat(5));

                Command.Result waited =
                        tandem.configure(restored, west, List.of()).start().cli("wait", Tandem.JOB);
                assertThat(waited.out() + waited.err())
                        .contains("LOG_GAP", "older than the job's checkpoint", "tandem rejoin shop");
                assertThat(west.run(SUM)).isEqualTo("3");
                tandem.cli("rejoin", Tandem.JOB, "--execute").orThrow();
                tandem.catchUp();
                assertThat(west.run(SUM)).isEqualTo("5");
                assertThat(west.run("SELECT lost_row FROM tandem.conflict")).isEqualTo("{\"id\":\"2\"}");
            }
        }
    }

    /** Mounting a small file system needs root. */
    @ParameterizedTest
    @ValueSource(strings = {"the target", "data-dir"})
    @EnabledIf("dev.tandem.support.Engine#allOfPostgresql")
    void aJobWaitsForRoomOnAFullDiskAndGoesOnAlone(String full) throws IOException {
        Path disk = Files.createDirectory(tandem.configuration().resolveSibling("data"));
        Assumptions.assumeTrue(Command.run(List.of("mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk.toString()))
                        .status()
                == 0);
        try (LocalServer server = new LocalServer(PostgresServer.FOR_CAPTURE);
                Database east = Database.create(Servers.EAST)) {
            Database target = Database.create(server);
            String table = "CREATE TABLE bulk (id int PRIMARY KEY, pad text)";
            east.run(table);
            boolean ofTarget = full.equals("the target");
            if (ofTarget) {
                Command.run(List.of("chmod", "a+x", disk.getParent().toString()))
                        .orThrow();
                Command.run(List.of("install", "-d", "-o", "nobody", disk + "/space"))
                        .orThrow();
                target.run("CREATE TABLESPACE small LOCATION '" + disk + "/space'; " + table + " TABLESPACE small");
            }
            tandem.jvmOptions("-Xmx128m")
                    .configure(east, target, List.of("bidirectional: true", "compare-ddl: false"))
                    .start()
                    .catchUp();
            try {
                Path filler = disk.resolve("filler");
                Command.run(List.of("dd", "if=/dev/zero", "of=" + filler, "bs=64k"));
                east.run(
                        "INSERT INTO bulk SELECT g, repeat('z', 1000) FROM generate_series(1, 30000) g; ALTER TABLE bulk ADD v int");
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThat(tandem.cli("status").out())
                                .contains("retrying")
                                .containsPattern(ofTarget ? "No space left on device" : "make room"));
                Files.delete(filler);
                tandem.catchUp();
                assertThat(target.run("SELECT count(*), count(v) FROM bulk")).isEqualTo("30000|0");
                assertThat(tandem.cli("ddl", "history", Tandem.JOB).orThrow()).contains("ADD_COLUMN");
            } finally {
                tandem.kill();
            }
        } finally {
            Command.run(List.of("umount", "--lazy", disk.toString())).orThrow();
        }
    }
}
