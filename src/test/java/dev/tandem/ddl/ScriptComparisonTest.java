package dev.tandem.ddl;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.cli.TandemCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptComparisonTest {
    private static final String TERADATA = "--dialect teradata";
    private static final String NO_ALTER = "  -- No ALTER changes the ";

    @TempDir
    Path directory;

    record Pair(String options, String source, String target, List<String> differences, String fix) {}

    record Outcome(int status, String printed) {
        List<String> differences() {
            return printed.lines()
                    .filter(line -> line.matches("  \\w.*[^;]"))
                    .map(line -> line.strip().replaceFirst("  .*", ""))
                    .toList();
        }

        String fix() {
            return printed.lines()
                    .filter(line -> line.matches("  \\w.*;"))
                    .map(String::strip)
                    .collect(joining(" "));
        }
    }

    static List<Pair> pairs() throws IOException {
        List<Pair> pairs = new ArrayList<>();
        List<String> section = List.of();
        for (String line : Files.readAllLines(Path.of("src/test/resources/comparisons/scripts.txt"))) {
            List<String> cells = List.of(line.split(" \\| ", -1));
            if (line.startsWith("= ")) {
                section = cells;
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                pairs.add(new Pair(
                        section.get(0).substring(2),
                        section.get(1).replace("%s", cells.get(0)),
                        section.get(1).replace("%s", cells.get(1)),
                        cells.get(2).equals("alike")
                                ? List.of()
                                : List.of(cells.get(2).split("; ", -1)),
                        cells.size() > 3 ? cells.get(3) : ""));
            }
        }
        return pairs;
    }

    private Outcome compare(String options, String source, String target) throws IOException {
        return compare(options, source.getBytes(UTF_8), target.getBytes(UTF_8));
    }

    private Outcome compare(String options, byte[] source, byte[] target) throws IOException {
        Stream<String> files = Stream.of(
                "compare",
                "ddl",
                "--source-ddl",
                Files.write(directory.resolve("prod.sql"), source).toString(),
                "--target-ddl",
                Files.write(directory.resolve("test.sql"), target).toString());
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        int status = new TandemCommand(Map.of(), settings -> {}, InputStream.nullInputStream(), out, out)
                .execute(Stream.concat(files, Stream.of(options.split(" "))).toArray(String[]::new));
        return new Outcome(status, printed.toString());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pairs")
    void namesEachDifferenceAndItsFixEndsIt(Pair pair) throws IOException {
        Outcome found = compare(pair.options(), pair.source(), pair.target());
        assertThat(found.differences()).as("%s%n%s", pair, found).isEqualTo(pair.differences());
        assertThat(found.status())
                .as("%s%n%s", pair, found)
                .isEqualTo(pair.differences().isEmpty() ? 0 : 1);
        assertThat(found.printed()).contains(" in 1 table");
        if (pair.fix().equals("no ALTER")) {
            assertThat(found.fix()).as("%s", pair).isEmpty();
            assertThat(found.printed()).contains(NO_ALTER + pair.differences().get(0));
            return;
        } else if (!pair.fix().isEmpty()) {
            assertThat(found.fix()).isEqualTo(pair.fix());
        }
        Outcome fixed = compare(pair.options(), pair.source(), pair.target() + "\n" + found.fix());
        assertThat(fixed.status()).as("%s%n%s%n%s", pair, found, fixed).isZero();
    }

    @Test
    void listsEveryTablesDifferencesSideBySideHoweverTheFilesAreSaved() throws IOException {
        String source = """
                CREATE MULTISET TABLE db.a ,NO FALLBACK (
                  id INTEGER NOT NULL, -- the key
                  größe VARCHAR(20)
                ) PRIMARY INDEX (id);
                CREATE TABLE db.b (id INTEGER) PRIMARY TIME INDEX (DATE, DAYS(1));
                CREATE TABLE db.c (id INTEGER);
                """;
        String target = """
                CREATE TABLE DB.B (id INTEGER);
                CREATE TABLE db.a (id INTEGER, größe VARCHAR(10));
                ALTER TABLE db.a ADD id NOT NULL;
                CREATE TABLE db.only_here (id INTEGER);
                """;
        Outcome clean = compare(TERADATA, source, target);
        assertThat(clean.status()).isEqualTo(1);
        assertThat(clean.printed()).isEqualToNormalizingNewlines("""
                db.a                   prod.sql     test.sql
                  column größe length  varchar(20)  varchar(10)
                  -- On test.sql:
                  ALTER TABLE "db"."a" ADD "größe" varchar(20);

                db.b                  prod.sql  test.sql
                  primary time index  present   absent
                  -- On test.sql:
                  -- No ALTER changes the primary time index; create the table anew.

                Skipped db.c: it does not exist on test.sql
                2 differences in 2 tables compared.
                """);
        for (Charset charset : List.of(UTF_8, UTF_16LE)) {
            byte[] fromWindows = ("\uFEFF" + source.replace("\n", "\r\n")).getBytes(charset);
            assertThat(compare(TERADATA, fromWindows, target.getBytes(UTF_8))).isEqualTo(clean);
        }
    }

    @Test
    void aViewAndATableOfADatabaseThatTheTargetLacksAreSkipped() throws IOException {
        Outcome outcome = compare(
                TERADATA,
                "CREATE TABLE one.t (a INTEGER); CREATE TABLE two.t (b DATE); CREATE VIEW one.v AS SELECT a FROM one.t;",
                "CREATE TABLE one.t (a INTEGER);");
        assertThat(outcome.printed()).contains("Skipped two.t", "Skipped one.v", "0 differences in 1 table compared");
    }

    @Test
    void aMissingTargetTableIsSkippedAndNotTakenForItsNamesakeInAnotherDatabase() throws IOException {
        Outcome outcome = compare(
                TERADATA,
                "CREATE TABLE one.t (a INT); CREATE TABLE two.t (b INT); CREATE TABLE two.u (c INT);",
                "CREATE TABLE one.t (a INT); CREATE TABLE two.u (c INT);");
        assertThat(outcome.printed()).contains("Skipped two.t: it does not exist on test.sql");
        assertThat(outcome.status()).isZero();
    }

    @Test
    void twoScriptsMayCallTheirDatabaseDifferently() throws IOException {
        assertThat(compare(TERADATA, "CREATE TABLE prod.t (a INT);", "CREATE TABLE test.t (a DATE);")
                        .differences())
                .containsExactly("column a type");
    }

    @Test
    void aScriptThatCannotBeReadIsRefusedAndNotCalledAlike() throws IOException {
        String table = "CREATE TABLE t (a INT);";
        Outcome broken = compare(TERADATA, table, table + "\nCREATE TABLE u (a INT NOT);");
        assertThat(broken.status()).isEqualTo(2);
        assertThat(broken.printed()).contains("BAD_SCRIPT: test.sql line 2", "name another dialect");
        assertThat(compare(TERADATA, "", table).printed()).contains("prod.sql creates no table");
        assertThat(compare("--map m", table, table).printed()).contains("a script needs --dialect");
    }
}
