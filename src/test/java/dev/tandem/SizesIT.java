package dev.tandem;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Engine;
import dev.tandem.support.Pair;
import dev.tandem.support.Tandem;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The largest inputs that the docs promise, in 512 MB of heap. {@code scripts/sizes} runs them. */
@EnabledIfSystemProperty(named = "sizes", matches = ".+")
class SizesIT {
    private static final int TABLES = 5000;

    private final String[] engines = System.getProperty("sizes").split("-");

    @AutoClose
    private final Pair nodes = Pair.create(
            Engine.named(engines[0]).get(0), Engine.named(engines[1]).get(0));

    private Tandem start() {
        nodes.tandem().jvmOptions("-Xmx512m");
        return nodes.start("bidirectional: true");
    }

    private void assertBoth(String query, String rows) {
        nodes.tandem().catchUp();
        assertThat(nodes.both()).allSatisfy(node -> assertThat(node.run(query)).isEqualTo(rows));
        assertThat(nodes.tandem().log()).doesNotContain("OutOfMemory", "103W", "INTERNAL_ERROR");
    }

    /** A query for the numbers from 0, as "n", that every engine runs. */
    private static String numbers(int digits) {
        String digit = IntStream.range(0, 10)
                .mapToObj(n -> "SELECT " + n + " AS d")
                .collect(joining(" UNION ALL ", "(", ") t"));
        return "(SELECT "
                + IntStream.range(0, digits)
                        .mapToObj(i -> "t" + i + ".d * " + (long) Math.pow(10, i))
                        .collect(joining(" + "))
                + " AS n FROM "
                + IntStream.range(0, digits).mapToObj(i -> digit + i).collect(joining(", ")) + ") numbers";
    }

    @Test
    void aTransactionOfTenMillionRowsMeetsARival() {
        nodes.east().run("CREATE TABLE bulk (id int PRIMARY KEY, v int)");
        Tandem tandem = start();
        tandem.cli("job", "stop", Tandem.JOB).orThrow();
        nodes.west().run("INSERT INTO bulk VALUES (5, 7), (-1, 7)");
        nodes.east().run("INSERT INTO bulk SELECT n, 1 FROM " + numbers(7) + " ORDER BY n");
        tandem.cli("job", "start", Tandem.JOB).orThrow();
        assertBoth("SELECT count(*), sum(v) FROM bulk", "10000001|10000007");
    }

    @Test
    void aValueOfAHundredMegabytesIsCopiedSentBackAndLosesAConflict() {
        nodes.both().stream()
                .filter(node -> node.engine() != Engine.POSTGRESQL)
                .forEach(node -> node.run("SET GLOBAL max_allowed_packet = 1073741824"));
        String value = "repeat('%s', 10000000)";
        nodes.east()
                .run("CREATE TABLE doc (id int PRIMARY KEY, body %s); INSERT INTO doc VALUES (1, %s)"
                        .formatted(
                                nodes.east().engine() == Engine.POSTGRESQL ? "text" : "longtext",
                                value.formatted("first copy")));
        Tandem tandem = start();
        String query = "SELECT id, length(body), right(body, 10) FROM doc ORDER BY id";
        assertBoth(query, "1|100000000|first copy");
        nodes.west().run("UPDATE doc SET body = " + value.formatted("sent back."));
        assertBoth(query, "1|100000000|sent back.");
        tandem.cli("job", "stop", Tandem.JOB).orThrow();
        nodes.east().run("INSERT INTO doc VALUES (2, " + value.formatted("this loses") + ")");
        nodes.west()
                .run((nodes.west().engine() == Engine.MARIADB ? "DO sleep(1);" : "")
                        + "INSERT INTO doc VALUES (2, 'wins')");
        tandem.cli("job", "start", Tandem.JOB).orThrow();
        assertBoth(query, "1|100000000|sent back.\n2|4|wins");
        assertThat(nodes.west().number("SELECT length(lost_row) FROM tandem.conflict WHERE table_name LIKE '%doc'"))
                .isGreaterThan(100_000_000);
    }

    private static String forEachTable(String statement) {
        return IntStream.range(0, TABLES).mapToObj(statement::formatted).collect(joining("\n"));
    }

    @Test
    void fiveThousandTablesAreCopiedAndWrittenOnBothNodes() {
        nodes.east()
                .run(forEachTable("CREATE TABLE t%d (id int PRIMARY KEY, v int); INSERT INTO t%1$d VALUES (1, 1);"));
        Tandem tandem = start();
        nodes.east().run(forEachTable("INSERT INTO t%d VALUES (2, 2);"));
        nodes.west().run(forEachTable("INSERT INTO t%d VALUES (3, 4);") + "ALTER TABLE t7 ADD w int");
        tandem.kill();
        tandem.start();
        assertBoth(forEachTable("SELECT sum(v) FROM t%d;") + "SELECT count(w) FROM t7", "7\n".repeat(TABLES) + "0");
    }

    /** Three million changes on each node are over four hours at 200 a second. A tenth of the rows are written on both. */
    @Test
    void hoursOfBacklogOnBothNodesPass() {
        nodes.east().run("CREATE TABLE pile (id int PRIMARY KEY, v int, pad varchar(100))");
        Tandem tandem = start();
        tandem.stop();
        for (int node = 0; node < 2; node++) {
            int first = node * 2_700_000;
            int v = node + 1;
            nodes.both()
                    .get(node)
                    .run(IntStream.range(0, 30_000)
                            .mapToObj(i -> "INSERT INTO pile SELECT n + %d, %d, repeat('p', 100) FROM %s;"
                                    .formatted(first + i * 100, v, numbers(2)))
                            .collect(joining("\n")));
        }
        tandem.start();
        assertBoth("SELECT count(*), sum(v) FROM pile", "5700000|8700000");
        assertThat(nodes.west().number("SELECT count(*) FROM tandem.conflict WHERE table_name LIKE '%pile'"))
                .isEqualTo(300_000);
    }
}
