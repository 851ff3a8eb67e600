package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Engine;
import dev.tandem.support.MySqlDatabase;
import dev.tandem.support.Pair;
import dev.tandem.support.Store;
import dev.tandem.support.Sysbench;
import dev.tandem.support.Tandem;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The property {@code campaign.rounds} makes it as long as wanted. */
class EnginesUnderLoadIT {
    private static final int ROUNDS = Integer.getInteger("campaign.rounds", 2);
    private static final String[] TABLES = {"--tables=2", "--table-size=2000"};

    static Stream<Arguments> pairs() {
        return Stream.of(
                        Arguments.of(Engine.POSTGRESQL, Engine.MYSQL),
                        Arguments.of(Engine.MARIADB, Engine.MARIADB),
                        Arguments.of(Engine.MYSQL, Engine.MYSQL),
                        Arguments.of(Engine.MARIADB, Engine.POSTGRESQL),
                        Arguments.of(Engine.MYSQL, Engine.MARIADB))
                .limit(Engine.allPairs() ? Long.MAX_VALUE : 1);
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void sysbenchOnBothNodesEndsEqualAndQuiet(Engine east, Engine west) {
        try (Pair nodes = Pair.create(east, west)) {
            Sysbench.run(nodes.east(), TABLES[0], TABLES[1], "prepare");
            nodes.east().run("CREATE TABLE visit (node int, n int)");
            Tandem tandem = nodes.start("bidirectional: true");
            AtomicBoolean done = new AtomicBoolean();
            List<CompletableFuture<Long>> loads = nodes.both().stream()
                    .map(node -> CompletableFuture.supplyAsync(
                            () -> writeUntil(done, node), task -> new Thread(task).start()))
                    .toList();
            try {
                for (int round = 0; round < ROUNDS; round++) {
                    String column = List.of("int DEFAULT 7", "varchar(9)", "timestamp NULL DEFAULT CURRENT_TIMESTAMP")
                            .get(round % 3);
                    nodes.both()
                            .get(round % 2)
                            .run("ALTER TABLE %s ADD c%d %s"
                                    .formatted(
                                            List.of("sbtest1", "sbtest2", "visit", "sbtest1")
                                                    .get(round % 4),
                                            round,
                                            column));
                    await().atMost(Duration.ofMinutes(2)).until(() -> tandem.rowsAppliedInEachDirection() > 2000);
                    tandem.kill();
                    tandem.start();
                }
            } finally {
                done.set(true);
            }
            long visits = loads.stream().mapToLong(CompletableFuture::join).sum();
            tandem.catchUp();

            nodes.assertSameRows();
            assertThat(nodes.west().number("SELECT count(*) FROM visit")).isEqualTo(visits);
            assertThat(nodes.both().stream()
                            .mapToLong(node -> node.number("SELECT count(*) FROM tandem.conflict"))
                            .sum())
                    .isPositive();
            assertThat(tandem.log()).doesNotContain(" ERROR ");
            assertNothingEchoes(nodes);
        }
    }

    private static long writeUntil(AtomicBoolean done, Store node) {
        long visits = 0;
        while (!done.get()) {
            Sysbench.run(
                    node,
                    TABLES[0],
                    TABLES[1],
                    "--threads=2",
                    "--time=1",
                    "--rate=150",
                    "--db-ps-mode=disable",
                    "--mysql-ignore-errors=1213,1020,1205,1062",
                    "run");
            node.run("INSERT INTO visit (node, n) VALUES (" + node.url().length() + ", " + visits++ % 3 + ")");
        }
        return visits;
    }

    /** The server's own listing of its log is the witness: over several heartbeats, no user table is written. */
    private static void assertNothingEchoes(Pair nodes) {
        Map<MySqlDatabase, String[]> ends = new HashMap<>();
        nodes.both().stream()
                .filter(MySqlDatabase.class::isInstance)
                .map(MySqlDatabase.class::cast)
                .forEach(node -> ends.put(
                        node,
                        node.run(node.engine() == Engine.MYSQL ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                                .split("\\|")));
        IntStream.range(0, 3).forEach(i -> nodes.tandem().catchUp());
        ends.forEach((node, end) -> assertThat(node.run("SHOW BINLOG EVENTS IN '" + end[0] + "' FROM " + end[1]))
                .contains("tandem.heartbeat")
                .doesNotContain("(" + node.name() + ".", "ALTER "));
    }
}
