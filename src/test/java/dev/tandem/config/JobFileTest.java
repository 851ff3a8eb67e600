package dev.tandem.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
    private static final TableName ITEMS = new TableName("shop", "items");
    private static final String WHOLE_SHOP = "<database selection='included'><name>shop</name></database>";
    private static final String COPY = "kind: copy\nsource: east\ntarget: west\n";
    private static final String XML = """
            <?xml version="1.0" encoding="UTF-8" standalone="yes"?>
            <dmCreate xmlns="http://schemas.teradata.com/dataMover/v2009">
              <job_name>nightly</job_name>
              <source_tdpid>east</source_tdpid>
              <target_tdpid>west</target_tdpid>
              <force_utility>tptapi</force_utility>
              <database selection="included">
                <name>shop</name>
                <target_database>store</target_database>
                <map>wide</map>
                <table selection="included">
                  <name>items</name>
                  <target_database><name>archive</name></target_database>
                  <target_name>old_items</target_name>
                  <map>sparse</map>
                  <colocate>pair</colocate>
                  <sql_where_clause><![CDATA[WHERE größe < 5
            OR note = '${HOME}']]></sql_where_clause>
                  <key_columns><key_column>id</key_column></key_columns>
                </table>
                <table selection="excluded"><name>log</name></table>
              </database>
              <views>
                <view selection="included" copyData="true">
                  <name>totals</name>
                  <database>reports</database>
                  <view_data_table><target_table>sums</target_table><target_database>archive</target_database></view_data_table>
                </view>
              </views>
            </dmCreate>
            """;
    private static final String YAML = """
            name: nightly
            kind: copy
            source: east
            target: west
            load-method: tptapi
            tables: [shop.*, shop.items, reports.totals]
            exclude-tables: [shop.log]
            schemas:
              shop: { rename: store, map: wide }
            objects:
              shop.items:
                rename: archive.old_items
                map: sparse
                colocate: pair
                where: "größe < 5\\nOR note = '$${HOME}'"
                key-columns: [id]
                existing-rows: merge
              reports.totals: { copy-data: true, to-table: archive.sums }
            """;

    @TempDir
    Path directory;

    private final List<String> notes = new ArrayList<>();
    private String daemonSettings = "";

    private JobSettings read(String file, byte[] content) throws IOException {
        Path settings = Files.writeString(directory.resolve("tandem.yml"), daemonSettings + """
                nodes:
                  east: { url: "jdbc:postgresql:east" }
                  west: { url: "jdbc:postgresql:west" }
                """);
        JobReader reader = new SettingsFile(settings, Map.of()).settings().reader();
        return reader.read(
                reader.define(JobDefinition.Given.read(null, file, new ByteArrayInputStream(content)), notes::add));
    }

    private JobSettings read(String text) throws IOException {
        return read(text.startsWith("<") ? "job.xml" : "job.yml", text.getBytes(UTF_8));
    }

    private static String mover(String elements) {
        return "<dmCreate><source_tdpid>east</source_tdpid><target_tdpid>west</target_tdpid>" + elements
                + "</dmCreate>";
    }

    private static String items(String elements) {
        return "<database selection='unselected'><name>shop</name><table selection='included'><name>items</name>"
                + elements + "</table></database>";
    }

    private void assertRefused(String text, String... words) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(TandemException.class)
                .hasMessageStartingWith("BAD_CONFIGURATION: job.")
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aDataMoverJobSelectsRenamesAndFilters() throws IOException {
        JobSettings job = read(XML);
        TableName other = new TableName("shop", "other");
        TableName view = new TableName("reports", "totals");
        assertThat(job.name()).isEqualTo("nightly");
        assertThat(job.kind()).isEqualTo(JobSettings.Kind.COPY);
        assertThat(List.of(ITEMS, other, view, new TableName("shop", "log"), new TableName("reports", "other")))
                .filteredOn(job.tables()::selects)
                .map(table -> job.scopes().onTarget(table).toString())
                .containsExactly("archive.old_items", "store.other", "archive.sums");
        assertThat(job.scopes().of(ITEMS))
                .extracting("where", "keyColumns", "existingRows", "map", "colocate")
                .containsExactly("größe < 5\nOR note = '${HOME}'", List.of("id"), ExistingRows.MERGE, "sparse", "pair");
        assertThat(job.scopes().of(other))
                .extracting("where", "map", "colocate")
                .containsExactly("", "wide", "");
        assertThat(job.scopes().of(view).copyData()).isTrue();
        assertThat(notes).isEmpty();
    }

    @Test
    void yamlSaysTheSameAloneOrUnderJobs() throws IOException {
        assertThat(read(YAML)).isEqualTo(read(XML));
        assertThat(read("jobs:\n  nightly:\n"
                        + YAML.replace("name: nightly\n", "").indent(4)))
                .isEqualTo(read(XML));
        assertThat(read(COPY).name()).isEqualTo("job");
    }

    @Test
    void howAFileIsSavedDoesNotChangeTheJob() throws IOException {
        JobSettings clean = read(XML);
        for (String text : List.of(XML, YAML)) {
            for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
                for (String saved : List.of(text, text.replace("\n", "\r\n"), "\n \n" + text + "\n\n")) {
                    assertThat(read("job.txt", ("\uFEFF" + saved).getBytes(charset)))
                            .isEqualTo(clean);
                }
            }
        }
        assertThat(read("job.xml", ("\n\n" + XML).getBytes(UTF_8))).isEqualTo(clean);
        assertThat(read("job.xml", XML.replace("UTF-8", "ISO-8859-1").getBytes(ISO_8859_1)))
                .isEqualTo(clean);
    }

    @Test
    void letterCaseOfKeysAndWordsDoesNotChangeTheJob() throws IOException {
        Pattern words =
                Pattern.compile("</?\\w+|selection|(in|ex)cluded|copyData|true|tptapi|east|merge|[\\w-]+:(?= [^{])");
        for (String text : List.of(XML, YAML)) {
            assertThat(read(words.matcher(text).replaceAll(word -> word.group().toUpperCase(Locale.ROOT))))
                    .isEqualTo(read(text));
        }
    }

    @Test
    void quotesAroundANameAreNoPartOfIt() throws IOException {
        assertThat(read(XML.replaceAll(">(shop|store|items|archive|old_items|id|sums|totals|reports)<", ">\"$1\"<")))
                .isEqualTo(read(XML));
    }

    @Test
    void aNameThatLooksLikeAVariableKeepsItsCondition() throws IOException {
        JobSettings job =
                read(mover(items("<sql_where_clause>id = 1</sql_where_clause>")).replace("items", "a${b}"));
        TableName table = new TableName("shop", "a${b}");
        assertThat(job.tables().selects(table)).isTrue();
        assertThat(job.scopes().of(table).where()).isEqualTo("id = 1");
    }

    @Test
    void anUnselectedTableThatComesWithItsDatabaseKeepsItsCondition() throws IOException {
        JobSettings job = read(mover("""
                <database selection="included"><name>shop</name>
                  <table selection="unselected"><name>items</name><sql_where_clause>id = 1</sql_where_clause></table>
                </database>"""));
        assertThat(job.scopes().of(ITEMS).where()).isEqualTo("id = 1");
    }

    @ParameterizedTest
    @CsvSource({
        "true, unspecified, unspecified, unspecified, true",
        "false, unspecified, unspecified, unspecified, false",
        "true, false, unspecified, unspecified, false",
        "false, false, true, unspecified, true",
        "true, true, true, false, false",
        "false, false, false, TRUE, true"
    })
    void theNarrowestScopeDecidesOnTheComparison(
            String daemon, String job, String database, String table, boolean compares) throws IOException {
        daemonSettings = "compare-ddl: " + daemon + "\n";
        Scopes scopes = read(mover("""
                <compare_ddl>%s</compare_ddl>
                <database selection="unselected"><name>shop</name><compare_ddl>%s</compare_ddl>
                  <table selection="included"><name>items</name><compare_ddl>%s</compare_ddl></table>
                </database>""".formatted(job, database, table))).scopes();
        assertThat(scopes.comparesDdl(ITEMS, !compares)).isEqualTo(compares);
    }

    @ParameterizedTest
    @CsvSource({
        "tptapi, AUTO",
        "TPTAPI_LOAD, BULK",
        "tptapi_update, STAGED",
        "TPTAPI_STREAM, JDBC",
        "jdbc, JDBC",
        "arc, BULK",
        "DSA, BULK",
        "T2H, AUTO"
    })
    void forceUtilityNamesALoadMethod(String utility, LoadMethod meaning) throws IOException {
        JobSettings job = read(mover("<force_utility>" + utility + "</force_utility>" + WHOLE_SHOP));
        assertThat(requireNonNull(job.scopes().of(ITEMS).loadMethod()).meaning())
                .isEqualTo(meaning);
    }

    @Test
    void whatIsNotHonouredIsNamedWithoutItsValue() throws IOException {
        read(mover("<source_password>hunter2</source_password><triggers><trigger/></triggers>"
                + items("<export_without_spool>true</export_without_spool>")));
        assertThat(notes)
                .containsExactly(
                        "job.xml: dmCreate/source_password is not honoured",
                        "job.xml: dmCreate/triggers is not honoured",
                        "job.xml: dmCreate/database/table/export_without_spool is not honoured");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <sql_were_clause>id = 1</sql_were_clause>          | table/sql_were_clause | correct its spelling
            <sql_where_clause> </sql_where_clause>             | where is empty        | fill it in
            <sql_where_clause>WHERE</sql_where_clause>         | where is empty        | fill it in
            <sql_where_clause>id < 1</sql_where_clause>        | line 1                | CDATA
            <exclude_columns>card</exclude_columns>            | <exclude_columns>     | <exclude_column>
            <key_columns>id</key_columns>                      | <key_columns>         | <key_column>
            <target_name>a.b</target_name>                     | <target_name>         | <target_database>
            <name>again</name>                                 | <name> twice          | remove one
            <compare_ddl>maybe</compare_ddl>                   | compare-ddl           | true or false
            <force_utility>fastload</force_utility>            | load-method           | tptapi-load
            <source_password>hunter2&x</source_password>       | not well-formed       | close each element
            """)
    void aMistakeInATableIsRefused(String elements, String cause, String fix) {
        assertRefused(mover(items(elements)), cause, fix);
    }

    @Test
    void aMistakeInTheSelectionIsRefused() {
        assertRefused(mover(""), "selects nothing", "selection=\"included\"");
        assertRefused(mover(WHOLE_SHOP.replace("included", "yes")), "shop needs selection=");
        assertRefused(mover(WHOLE_SHOP.replace("shop", "s*")), "has * in a name");
        assertRefused(mover(WHOLE_SHOP + "<databse selection='excluded'/>"), "databse", "correct its spelling");
        assertRefused(mover(WHOLE_SHOP + "<exclude_columns/>"), "exclude_columns", "does not honour");
        assertRefused(mover(items("").replace("unselected", "excluded")), "shop is excluded", "unselected");
        assertRefused(mover(WHOLE_SHOP).replace("east", "north"), "names no node", "[east, west]");
        assertRefused("<dmCreate>" + WHOLE_SHOP + "</dmCreate>", "has no <source_tdpid>");
        assertRefused(XML.replace("\"included\" copyData", "\"unselected\" copyData"), "totals has copyData");
        assertRefused(XML.replace(" copyData=\"true\"", ""), "needs copyData=\"true\"");
        assertRefused(
                mover("<overwrite_existing_objects>ture</overwrite_existing_objects>" + WHOLE_SHOP),
                "overwrite_existing_objects",
                "true or false");
    }

    @Test
    void overwritingReplacesATableButMergesAPartOfOne() throws IOException {
        Scopes scopes = read(mover("<overwrite_existing_objects>TRUE</overwrite_existing_objects>"
                        + items("<sql_where_clause>id = 1</sql_where_clause>")))
                .scopes();
        assertThat(scopes.job().existingRows()).isEqualTo(ExistingRows.REPLACE);
        assertThat(scopes.of(ITEMS).existingRows()).isEqualTo(ExistingRows.MERGE);
    }

    @Test
    void aDoctypeIsRefusedAndItsEntityIsNotRead() throws IOException {
        Path secret = Files.writeString(directory.resolve("secret.txt"), "hunter2");
        String job = mover("<job_name>&name;</job_name>" + WHOLE_SHOP);
        for (String entity : List.of("SYSTEM '" + secret.toUri() + "'", "'inner'")) {
            assertRefused("<!DOCTYPE dmCreate [<!ENTITY name " + entity + ">]>" + job, "DOCTYPE", "remove it");
        }
    }

    @Test
    void aFilePastALimitIsRefusedWithThatLimit() {
        assertRefused(mover(" ".repeat(JobDefinition.MOST_BYTES)), "larger than 3 MB", "patterns");
        assertRefused(mover("<a>".repeat(50_000) + "</a>".repeat(50_000)), "nested more than 32 deep", "close each");
        assertRefused("tables: " + "[".repeat(50_000) + "]".repeat(50_000), "nested more than 50 deep", "brackets");
    }

    @Test
    void aFileInAnotherEncodingIsRefusedWithTheRightOne() {
        for (byte[] content : List.of(XML.getBytes(ISO_8859_1), YAML.getBytes(ISO_8859_1), YAML.getBytes(UTF_16LE))) {
            assertThatThrownBy(() -> read("job.txt", content)).hasMessageContaining("save it as UTF-8");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            schedule: "61 * * * *"                               | line 4: schedule names no time | 30 2 * * MON-FRI
            schedule: "0 0 30 2 *"                               | schedule names no time         | minute, hour
            schedule: "*/0 * * * *"                              | schedule names no time         | minute, hour
            schedule: "1- * * * *"                               | schedule names no time         | minute, hour
            schedule: ", * * * *"                                | schedule names no time         | minute, hour
            schedule: nightly                                    | schedule names no time         | minute, hour
            schedule: ""                                         | schedule names no time         | minute, hour
            schedule: */5 * * * *                                | line 4                         | in quotes
            schedule: "0 2 * * *"\\ntime-zone: Mars/Olympus      | line 5: time-zone is no        | Europe/Berlin
            time-zone: UTC                                       | without a schedule             | add one
            tabels: [a]                                          | unknown key tabels             | did you mean tables?
            bidirectional: true                                  | no effect on a copy job        | remove it
            schema-handling: dynamic                             | which dynamic one              | alter-and-apply
            tables: []                                           | tables is empty                | name a table
            """)
    void aMistakeInYamlIsRefused(String lines, String cause, String fix) {
        assertRefused(COPY + lines.replace("\\n", "\n"), cause, fix);
    }

    @ParameterizedTest
    @CsvSource({
        "30 2 * * MON-FRI, Europe/Berlin, 2027-01-02T00:00:00Z, 2027-01-04T01:30:00Z",
        "30  2 * * mon-fri, europe/berlin, 2027-01-02T00:00:00Z, 2027-01-04T01:30:00Z",
        "0 0 * * 0, utc, 2027-01-02T00:00:00Z, 2027-01-03T00:00:00Z",
        "0 0 * * 7, +02:00, 2027-01-02T00:00:00Z, 2027-01-02T22:00:00Z",
        "@daily, UTC, 2027-01-02T00:00:00Z, 2027-01-03T00:00:00Z",
        "*/10 * * * * *, UTC, 2027-01-02T00:00:10.5Z, 2027-01-02T00:00:20Z",
        // The clocks go back, so that 02:30 comes twice, and forward, so that it does not come.
        "30 2 * * *, Europe/Berlin, 2027-10-31T00:30:00Z, 2027-11-01T01:30:00Z",
        "30 2 * * *, Europe/Berlin, 2027-03-27T01:30:00Z, 2027-03-28T01:30:00Z",
        "30 * * * *, Europe/Berlin, 2027-10-31T00:30:00Z, 2027-10-31T01:30:00Z"
    })
    void aScheduleRunsInItsTimeZone(String cron, String zone, Instant now, Instant next) throws IOException {
        JobSettings job = read(COPY + "schedule: '%s'\ntime-zone: '%s'".formatted(cron, zone));
        assertThat(requireNonNull(job.schedule()).after(now)).isEqualTo(next);
    }
}
