package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Seeded writes race on a few keys on both nodes. The properties {@code campaign.rounds} and {@code campaign.seed} vary it. */
class RandomWritesIT {
    private static final int ROUNDS = Integer.getInteger("campaign.rounds", 4);
    private static final long SEED = Long.getLong("campaign.seed", 1);
    private static final int KEYS = 12;
    private static final String DUPLICATE_KEY = "23505";

    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @Test
    void bothNodesEndEqual() {
        nodes.east().run("""
                CREATE TABLE t (id int PRIMARY KEY, v int, body text);
                ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
                CREATE TABLE ledger (v int);""");
        Tandem tandem = nodes.startTwoWay();
        Random random = new Random(SEED);
        for (int round = 0; round < ROUNDS; round++) {
            AtomicBoolean done = new AtomicBoolean();
            List<CompletableFuture<Void>> writers = nodes.both().stream()
                    .map(node -> {
                        Random own = new Random(random.nextLong());
                        return CompletableFuture.runAsync(
                                () -> writeUntil(done, node, own), task -> new Thread(task).start());
                    })
                    .toList();
            try {
                for (int disturbance = 0; disturbance < 4; disturbance++) {
                    long rows = nodes.east().number("SELECT count(*) FROM ledger");
                    await().atMost(Duration.ofMinutes(1))
                            .until(() -> nodes.east().number("SELECT count(*) FROM ledger") > rows + 100);
                    disturb(tandem, random);
                }
            } finally {
                done.set(true);
            }
            writers.forEach(CompletableFuture::join);
            tandem.catchUp();
            String rows = "SELECT id, v, md5(body) FROM t ORDER BY id";
            assertThat(nodes.west().run(rows))
                    .as("seed %d, round %d\n%s", SEED, round, tandem.log())
                    .isEqualTo(nodes.east().run(rows));
            nodes.assertSameRows();
        }
        assertThat(tandem.log()).doesNotContain(" ERROR ");
    }

    private void disturb(Tandem tandem, Random random) {
        switch (random.nextInt(5)) {
            case 0 -> {
                tandem.cli("job", "stop", Tandem.JOB).orThrow();
                tandem.cli("job", "start", Tandem.JOB).orThrow();
            }
            case 1 -> nodes.both().get(random.nextInt(2)).run("TRUNCATE t");
            case 2 ->
                nodes.both()
                        .get(random.nextInt(2))
                        .run("ALTER TABLE t ADD c%d float DEFAULT random()".formatted(random.nextInt(1 << 30)));
            default -> damageAndRepair(tandem, random.nextBoolean() ? "t" : "ledger", random.nextBoolean());
        }
    }

    /** A transaction that starts with the job's marker is not forwarded, so the nodes really differ. */
    private void damageAndRepair(Tandem tandem, String table, boolean eastIsRight) {
        tandem.catchUp();
        String damage = table.equals("t") ? "UPDATE t SET v = 0" : "DELETE FROM ledger";
        (eastIsRight ? nodes.west() : nodes.east())
                .run(
                        "BEGIN; SELECT tandem.mark('shop'); %s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %s LIMIT 5 FOR UPDATE SKIP LOCKED)); COMMIT"
                                .formatted(damage, table));
        tandem.cli("resync", Tandem.JOB, table, "--from", eastIsRight ? "east" : "west")
                .orThrow();
        tandem.catchUp();
    }

    private static void writeUntil(AtomicBoolean done, Database node, Random random) {
        try (Connection connection = node.connect();
                Statement statement = connection.createStatement()) {
            while (!done.get()) {
                int key = random.nextInt(KEYS);
                int value = random.nextInt();
                write(
                        statement,
                        "INSERT INTO ledger VALUES (" + value % 5 + "); SELECT pg_sleep(random() / 250); "
                                + switch (random.nextInt(6)) {
                                    case 0 -> "DELETE FROM t WHERE id = " + key;
                                    case 1 -> "UPDATE t SET id = %d WHERE id = %d".formatted(random.nextInt(KEYS), key);
                                    case 2 ->
                                        "UPDATE t SET body = repeat('%d', 400) WHERE id = %d".formatted(value, key);
                                    case 3 -> "INSERT INTO t VALUES (%d, %d, repeat('x', 3000))".formatted(key, value);
                                    default -> "UPDATE t SET v = %d WHERE id = %d".formatted(value, key);
                                });
            }
        } catch (SQLException e) {
            throw new AssertionError("the application's write failed", e);
        }
    }

    private static void write(Statement statement, String sql) throws SQLException {
        try {
            statement.execute(sql);
        } catch (SQLException e) {
            if (!DUPLICATE_KEY.equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
