package dev.tandem.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.Pgbench;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CompareUnderLoadIT {
    /** Accounts that the load never writes, since that would mend them by itself. */
    private static final int QUIET = 100_000;

    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    private JsonNode run(int status, String... arguments) {
        Command.Result result = nodes.tandem()
                .cli(Stream.concat(Stream.of(arguments), Stream.of(Tandem.JOB, "--json"))
                        .toArray(String[]::new));
        assertThat(result.status())
                .as(() -> result.out() + result.err() + nodes.tandem().log())
                .isEqualTo(status);
        return JsonMapper.shared().readTree(result.out());
    }

    @Test
    void onlyRowsChangedBehindTheJobsBackAreFoundAndMended() {
        nodes.east().client("pgbench", "", "--initialize").orThrow();
        nodes.east()
                .run("INSERT INTO pgbench_accounts SELECT " + QUIET + " + i, 1, 0, '' FROM generate_series(1, 20) i");
        Tandem tandem = nodes.startTwoWay();
        long transactions = Pgbench.during(nodes.both(), () -> {
            await().atMost(Duration.ofMinutes(1)).until(() -> tandem.rowsAppliedInEachDirection() > 500);
            for (String method : List.of("auto", "client")) {
                assertThat(run(0, "compare", "data", "--method", method)
                                .at("/counts/equal")
                                .asLong())
                        .isGreaterThan(QUIET);
            }

            nodes.west().run("""
                    BEGIN; SELECT tandem.mark('shop');
                    UPDATE pgbench_accounts SET abalance = 7 WHERE aid BETWEEN %d + 1 AND %1$d + 6;
                    DELETE FROM pgbench_accounts WHERE aid IN (%1$d + 7, %1$d + 8);
                    INSERT INTO pgbench_accounts VALUES (-1, 1, 0, '');
                    INSERT INTO pgbench_history (aid) VALUES (-1);
                    COMMIT""".formatted(QUIET));
            JsonNode found = run(1, "compare", "data");
            assertThat(found.path("tables").findValues("rows").stream()
                            .flatMap(JsonNode::valueStream)
                            .map(row -> row.path("outcome").asString()))
                    .containsExactlyInAnyOrderElementsOf(Stream.of(
                                    Collections.nCopies(6, "different"),
                                    Collections.nCopies(2, "only-in-source"),
                                    Collections.nCopies(2, "only-in-target"))
                            .flatMap(List::stream)
                            .toList());
            assertThat(found.at("/counts/unchecked").asLong()).isZero();
            JsonNode fromAfar = JsonMapper.shared()
                    .readTree(tandem.cli("compare", "data", "--source", "east", "--target", "west", "--json")
                            .out());
            assertThat(List.of("different", "onlyInSource", "onlyInTarget").stream()
                            .map(outcome -> fromAfar.at("/counts/" + outcome).asLong()))
                    .as("without the job's logs")
                    .containsExactly(6L, 2L, 2L);

            assertThat(run(0, "sync", "--execute").at("/after/verdict").asString())
                    .isEqualTo("equal");
        });
        tandem.catchUp();

        nodes.assertSameRows();
        assertThat(nodes.west()
                        .run("SELECT count(*), sum(abalance) FROM pgbench_accounts WHERE aid NOT BETWEEN 1 AND "
                                + QUIET))
                .isEqualTo("20|0");
        assertThat(nodes.east().number("SELECT count(*) FROM pgbench_history")).isEqualTo(transactions);
        assertThat(nodes.west().number("SELECT count(*) FROM tandem.conflict WHERE reason LIKE 'overwritten%'"))
                .isEqualTo(8);
    }
}
