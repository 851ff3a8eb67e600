package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.HiveServer;
import dev.tandem.support.Servers;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Copies from PostgreSQL to a real HiveServer2. Hive is slow, so most of these wait for {@code -Dengines=all}. */
class HiveIT {
    private static HiveServer hive;
    private final Database source = Database.create(Servers.EAST);
    private final Tandem tandem = new Tandem();

    @BeforeAll
    static void startHive() throws IOException, ReflectiveOperationException {
        hive = new HiveServer();
    }

    @AfterAll
    static void stopHive() throws IOException {
        hive.close();
    }

    @BeforeEach
    void makeTable() {
        hive.run("CREATE DATABASE %s;\nUSE %1$s;".formatted(source.name()));
        source.run(
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(5), region varchar(5)); INSERT INTO t VALUES (1, 'a', 'north'), (2, 'b', 'south')");
    }

    @AfterEach
    void close() {
        tandem.close();
        source.close();
    }

    private Command.Result move(String keys) {
        return move(keys, ", load-dir: " + hive.directory());
    }

    private Command.Result move(String keys, String nodeKeys) {
        return tandem.configure("""
                nodes:
                  east: { url: "%s", user: %s, password: "${DB_PASSWORD}" }
                  lake: { url: "%s", user: hive, plugin-dir: %s%s }
                jobs:
                  shop: { kind: copy, source: east, target: lake, %s }
                """.formatted(
                        source.url(), source.jobUser(), hive.url(source.name()), hive.driverFolder(), nodeKeys, keys))
                .cli("job", "move", Tandem.JOB);
    }

    private static List<String> rows(String query) {
        return hive.run(query).lines().sorted().toList();
    }

    private static void assertRefused(Command.Result result, String text) {
        assertThat(result.status()).as(result.out() + result.err()).isNotZero();
        assertThat(result.out() + result.err()).contains(text);
    }

    @Test
    void valuesArriveWholeWithoutASharedFolder() {
        source.run("""
                CREATE TABLE kinds (id bigint PRIMARY KEY, words text, n numeric(12,3), d double precision, yes boolean, day date, moment timestamp, bytes bytea);
                INSERT INTO kinds VALUES (1, E'it''s ${x}\\n,#\\\\N é😀', -1.250, 0.1, true, '2024-02-29', '2024-03-31 02:30:00.123456', '\\x00ff'),
                  (2, '', NULL, NULL, false, NULL, NULL, ''), (3, NULL, 0, 'NaN', NULL, '1500-01-01', '1970-01-01', NULL)""");
        move("tables: [kinds]", "").orThrow();
        assertThat(
                        rows(
                                "SELECT id, regexp_replace(words, '\\n', '<LF>'), n, d, yes, CAST(day AS string), CAST(moment AS string), hex(bytes) FROM kinds"))
                .containsExactly(
                        "1|it's ${x}<LF>,#\\N é😀|-1.250|0.1|true|2024-02-29|2024-03-31 02:30:00.123456|00FF",
                        "2||NULL|NULL|false|NULL|NULL|",
                        "3|NULL|0.000|NaN|NULL|1500-01-01|1970-01-01 00:00:00|NULL");
        assertThat(hive.run("SHOW TABLES")).isEqualTo("kinds");

        source.run("UPDATE kinds SET n = 1 WHERE id = 3");
        assertThat(tandem.cli("compare", "data", Tandem.JOB).toString())
                .contains("2 equal, 1 different", "id=3; n 1.000 | 0.000\n");
    }

    @Test
    @EnabledIf("dev.tandem.support.Engine#allPairs")
    void aPartitionedTableIsFilledButHasNoDynamicHandling() {
        move("objects: { t: { partitioned-by: [region] } }").orThrow();
        assertThat(rows("SHOW PARTITIONS t")).containsExactly("region=north", "region=south");
        for (String handling : List.of("alter-and-apply", "drop-and-recreate", "dont-apply")) {
            assertRefused(move("existing-rows: replace, schema-handling: " + handling), "is partitioned");
        }
        source.run("DELETE FROM t WHERE id = 2");
        move("existing-rows: replace").orThrow();
        assertThat(rows("SELECT * FROM t")).containsExactly("1|a|north");
    }

    @Test
    @EnabledIf("dev.tandem.support.Engine#allPairs")
    void rowsAreAppendedOrMergedOnlyWhenTheJobSaysSo() {
        hive.run(
                "CREATE TABLE t (id int, v varchar(5), region varchar(5));\nINSERT INTO t VALUES (1, 'old', 'x'), (9, 'own', 'x');");
        assertRefused(move("tables: [t]"), "TARGET_HAS_ROWS");
        move("tables: [t], existing-rows: merge").orThrow();
        move("existing-rows: append, objects: { t: { where: id = 2 } }").orThrow();
        List<String> rows = List.of("1|a|north", "2|b|south", "2|b|south", "9|own|x");
        assertThat(rows("SELECT * FROM t")).isEqualTo(rows);
        source.run("UPDATE t SET v = E'a\\nb'");
        assertRefused(move("existing-rows: replace"), "line break");
        assertThat(rows("SELECT * FROM t")).isEqualTo(rows);
    }

    @Test
    @EnabledIf("dev.tandem.support.Engine#allPairs")
    void alterAndApplyOnlyWidensCharAndVarchar() {
        source.run(
                "CREATE TABLE w (wider varchar(9), narrower varchar(2), fixed char(6), n numeric(12,2), fresh int); INSERT INTO w VALUES ('123456789', 'ab', 'abcdef', 1.5, 7)");
        hive.run(
                "CREATE TABLE w (wider varchar(5), narrower varchar(5), fixed char(3), n decimal(8,2), gone int) STORED AS ORC");
        move("tables: [w], compare-ddl: false, schema-handling: alter-and-apply")
                .orThrow();
        assertThat(hive.run("DESCRIBE w").lines())
                .containsExactly(
                        "wider|varchar(9)|",
                        "narrower|varchar(5)|",
                        "fixed|char(6)|",
                        "n|decimal(8,2)|",
                        "gone|int|",
                        "fresh|int|");
        assertThat(rows("SELECT * FROM w")).containsExactly("123456789|ab|abcdef|1.50|NULL|7");
        source.run("UPDATE w SET n = 1234567890");
        assertRefused(
                move("tables: [w], compare-ddl: false, existing-rows: append, schema-handling: alter-and-apply"),
                "decimal(8,2) cannot hold");
    }

    @Test
    @EnabledIf("dev.tandem.support.Engine#allPairs")
    void aPathRulesOutAlterAndApply() {
        String path = "objects: { t: { path: 'file://" + hive.directory().resolve("placed") + "' } }";
        assertRefused(move("schema-handling: alter-and-apply, " + path), "has a path");
        assertThat(hive.run("SHOW TABLES")).isEmpty();
        move(path).orThrow();
        assertThat(hive.run("SHOW CREATE TABLE t")).contains("/placed'");
        assertThat(rows("SELECT id FROM t")).containsExactly("1", "2");
    }

    @Test
    @EnabledIf("dev.tandem.support.Engine#allPairs")
    void aRecreatedTableIsPlain() {
        hive.run(
                "CREATE EXTERNAL TABLE t (id int, gone int) CLUSTERED BY (id) INTO 4 BUCKETS LOCATION 'file://%s/old' TBLPROPERTIES ('team' = 'red')"
                        .formatted(hive.directory()));
        source.run("CREATE TABLE fresh AS SELECT * FROM t");
        assertThat(
                        move("schema-handling: drop-and-recreate, objects: { fresh: { partitioned-by: [region], clustered-by: [id], buckets: 2 } }")
                                .orThrow())
                .contains("are lost", "without partitions and buckets");
        for (String table : List.of("t", "fresh")) {
            assertThat(hive.run("SHOW CREATE TABLE " + table))
                    .doesNotContain("BUCKETS", "PARTITIONED", "/old'", "'team'", "gone");
            assertThat(rows("SELECT * FROM " + table)).containsExactly("1|a|north", "2|b|south");
        }
    }

    @Test
    void aViewGoesByT2H() {
        source.run("CREATE VIEW seen AS SELECT upper(region) AS place FROM t");
        String view = "tables: [seen], objects: { seen: { copy-data: true, to-table: places } }, load-method: ";
        assertRefused(move(view + "JDBC"), "only go to Hive with T2H");
        move(view + "T2H").orThrow();
        assertThat(rows("SELECT * FROM places")).containsExactly("NORTH", "SOUTH");
    }
}
