package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Pgbench;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The property {@code campaign.rounds} makes it as long as wanted. */
class KillsUnderLoadIT {
    private static final int ROUNDS = Integer.getInteger("campaign.rounds", 2);

    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @Test
    void pgbenchOnBothNodesEndsEqualAndQuiet() {
        nodes.east().client("pgbench", "", "--initialize", "--scale", "2").orThrow();
        Tandem tandem = nodes.startTwoWay();
        long transactions = Pgbench.during(nodes.both(), () -> {
            for (int round = 0; round < ROUNDS; round++) {
                String column = List.of("int DEFAULT 7", "timestamptz DEFAULT now()", "text", "float DEFAULT random()")
                        .get(round % 4);
                String table = List.of("accounts", "history", "tellers", "branches", "history")
                        .get(round % 5);
                nodes.both().get(round % 2).run("ALTER TABLE pgbench_%s ADD c%d %s".formatted(table, round, column));
                await().atMost(Duration.ofMinutes(2)).until(() -> tandem.rowsAppliedInEachDirection() > 2000);
                tandem.kill();
                tandem.start();
            }
        });
        tandem.catchUp();

        nodes.assertSameRows();
        assertThat(nodes.west().number("SELECT count(*) FROM pgbench_history")).isEqualTo(transactions);
        assertThat(nodes.east().number("SELECT count(*) FROM tandem.conflict")
                        + nodes.west().number("SELECT count(*) FROM tandem.conflict"))
                .isPositive();
        assertThat(tandem.log()).doesNotContain(" ERROR ");
        assertNothingEchoes();
    }

    @Test
    void withCountersPgbenchKeepsItsBalancesEqualToItsHistory() {
        nodes.east().client("pgbench", "", "--initialize").orThrow();
        Tandem tandem = nodes.tandem()
                .configure(
                        nodes.east(),
                        nodes.west(),
                        List.of(
                                "bidirectional: true",
                                "objects:",
                                "  pgbench_accounts: { counters: [abalance] }",
                                "  pgbench_tellers: { counters: [tbalance] }",
                                "  pgbench_branches: { counters: [bbalance] }"));
        tandem.start().catchUp();
        long transactions = Pgbench.during(nodes.both(), () -> {
            for (int round = 0; round < ROUNDS; round++) {
                await().atMost(Duration.ofMinutes(2)).until(() -> tandem.rowsAppliedInEachDirection() > 1000);
                tandem.kill();
                tandem.start();
            }
        });
        tandem.catchUp();

        nodes.assertSameRows();
        assertThat(nodes.west().run("""
        SELECT count(*), sum(delta) - (SELECT sum(abalance) FROM pgbench_accounts),
               sum(delta) - (SELECT sum(tbalance) FROM pgbench_tellers), sum(delta) - (SELECT sum(bbalance) FROM pgbench_branches)
        FROM pgbench_history""")).isEqualTo(transactions + "|0|0|0");
        assertThat(nodes.both())
                .allSatisfy(node -> assertThat(node.number("SELECT count(*) FROM tandem.conflict"))
                        .isZero());
    }

    /** The server's own decoder is the witness: over several checkpoints, no user table is written. */
    private void assertNothingEchoes() {
        String checkpoint = "SELECT applied FROM tandem.checkpoint";
        nodes.both()
                .forEach(node ->
                        node.run("SELECT pg_create_logical_replication_slot(current_database(), 'test_decoding')"));
        for (int i = 0; i < 3; i++) {
            List<Long> before =
                    nodes.both().stream().map(node -> node.number(checkpoint)).toList();
            await().until(() -> nodes.east().number(checkpoint) > before.get(0)
                    && nodes.west().number(checkpoint) > before.get(1));
        }
        nodes.both()
                .forEach(node -> assertThat(node.run(
                                "SELECT data FROM pg_logical_slot_get_changes(current_database(), NULL, NULL)"))
                        .contains("table tandem.checkpoint")
                        .doesNotContain("table public.", "table tandem.ddl_log"));
    }
}
