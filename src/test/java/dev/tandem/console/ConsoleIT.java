package dev.tandem.console;

import static dev.tandem.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Database;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One sitting at the console, since a daemon and a browser are slow to start. */
class ConsoleIT {
    private static final String OPERATOR = "operator-0123456789";
    private static final String VIEWER = "viewer-0123456789";
    private static final String NAME = "<img src=x onerror=alert(1)>";
    private static final String TABLE = '"' + NAME + '"';
    private static final String VALUE = "</td><script>alert(2)</script>";
    private static final String EASTWARD = ".direction.way-1";
    private static final String WESTWARD = ".direction.way-0";

    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @AutoClose
    private final Browser page = new Browser();

    private final Database east = nodes.east();
    private final Database west = nodes.west();
    private final Tandem tandem = nodes.tandem();

    @Test
    void anOperatorDecidesAndAViewerOnlyLooks() {
        start();
        signsIn();
        pausesAndResumes();
        showsAConflictExactly();
        resolves();
        approvesAndSkips();
        retries();
        compares();
        filtersTheInfoFile();
        switchesThemesAndFitsANarrowWindow();
        letsAViewerOnlyLook();
        assertThat(page.errors()).isEmpty();
        saysThatTheDaemonIsGone();
    }

    private void start() {
        east.run("CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE " + TABLE
                + " (id bigint PRIMARY KEY, email text UNIQUE, amount numeric, note text, essay text)");
        west.run("CREATE TABLE local (id int); CREATE INDEX taken ON local (id)");
        tandem.configure(
                east,
                west,
                List.of("bidirectional: true", "exclude-tables: [local]", "ddl-policy: { ADD_COLUMN: hold }"));
        String tokens =
                "tokens: { ada: { role: operator, token: %s }, bob: { token: %s } }".formatted(OPERATOR, VIEWER);
        tandem.configure(tandem.read("tandem.yml").replace("port: 0", "port: 0, " + tokens))
                .start()
                .catchUp();
    }

    private void signsIn() {
        page.open(tandem.address() + "/");
        page.signIn("wrong");
        page.sees("form", "does not know this token");
        assertThat(page.errors()).singleElement().asString().contains("401");
        page.signIn(OPERATOR);
        page.sees("h1", "No job needs attention");
        assertThat(page.evaluate("location.href + JSON.stringify(localStorage) + document.cookie"))
                .asString()
                .doesNotContain(OPERATOR);
        page.press("main", "shop");
    }

    private void pausesAndResumes() {
        page.press(WESTWARD, "Pause");
        page.sees(WESTWARD, "Paused", "Waiting for 'tandem resume shop'");
        assertThat(page.evaluate("document.activeElement.textContent")).isEqualTo("Resume");
        east.run("INSERT INTO t VALUES (1)");
        west.run("INSERT INTO t VALUES (2)");
        eventually(() -> assertThat(east.run("SELECT count(*) FROM t")).isEqualTo("2"));
        assertThat(west.run("SELECT id FROM t")).isEqualTo("2");

        page.press(EASTWARD, "Pause");
        page.sees(EASTWARD, "Paused");
        east.run("INSERT INTO %s VALUES (9007199254740993, '%s', 0.10000000000000000001, NULL, repeat('x', 100000))"
                .formatted(TABLE, VALUE));
        west.run("INSERT INTO %s VALUES (7, '%s', 1, 'NULL', '')".formatted(TABLE, VALUE));
        page.press(WESTWARD, "Resume");
        page.press(EASTWARD, "Resume");
        eventually(() -> assertThat(west.run("SELECT count(*) FROM t")).isEqualTo("2"));
        page.sees(WESTWARD + " .rate .reading", "peak");
    }

    private void showsAConflictExactly() {
        page.sees(".needs", "2 rows parked on east and west");
        page.press(".tabs", "Tables");
        page.sees("td", NAME, "Out of sync");
        page.press(".tabs", "Conflicts");
        page.sees(".conflict h2", NAME);
        page.sees(".value", VALUE, "9007199254740993", "0.10000000000000000001", "Show all 100,000 characters");
        assertThat(page.texts(".conflict:first-child tbody tr:nth-child(4) .value"))
                .containsExactly("NULL");
        assertThat(page.texts(".conflict:first-child tbody tr:nth-child(4) .absent"))
                .containsOnlyOnce("NULL");
        page.press(".value", "Show all");
        assertOnlyText();
    }

    private void resolves() {
        page.press(".conflict", "Keep east");
        page.press("dialog", "Cancel");
        page.press(".conflict", "Keep west");
        page.sees("dialog", NAME, "On east");
        assertOnlyText();
        page.press("dialog", "Keep west");
        page.sees(".tab", "No row is parked");
        assertThat(nodes.both())
                .allSatisfy(
                        node -> assertThat(node.run("SELECT id FROM " + TABLE)).isEqualTo("7"));
    }

    private void approvesAndSkips() {
        page.press(".tabs", "DDL");
        east.run("ALTER TABLE " + TABLE + " ADD a int, ADD b int");
        page.sees(".statement:has(.action)", "2 events", NAME);
        assertOnlyText();
        assertThat(columnsOnWest(TABLE)).endsWith("essay");
        page.press(".origin", "Approve");
        page.sees("#notices", "2 events applied");
        assertThat(columnsOnWest(TABLE)).endsWith("essay,a,b");

        page.sees(".tab", "No event is held");
        east.run("ALTER TABLE t ADD unwanted int");
        page.press(".origin", "Skip");
        page.sees("dialog", "unwanted");
        page.press("dialog", "Skip");
        page.sees(".event", "Skipped");
        page.sees(".tab", "No event is held");
        assertThat(columnsOnWest("t")).isEqualTo("id");
    }

    private void retries() {
        east.run("CREATE INDEX taken ON " + TABLE + " (amount)");
        page.sees(".statement:has(.action)", "Failed");
        page.press(".origin", "Retry");
        page.sees(".notice.bad", "already exists");
        page.press(".notice.bad", "Dismiss");
        west.run("DROP TABLE local");
        page.press(".origin", "Retry");
        eventually(() -> assertThat(west.run("SELECT tablename FROM pg_indexes WHERE indexname = 'taken'"))
                .isEqualTo(NAME));
    }

    private void compares() {
        page.press(".tabs", "Compare");
        page.press(".tab", "Compare rows");
        page.sees(".task tr:has(.badge.good)", NAME);
        page.press(".tab", "Compare definitions");
        page.sees("td", "unwanted");
        assertOnlyText();
    }

    private void filtersTheInfoFile() {
        page.press(".tabs", "Info file");
        page.sees(".entries", "101I", "113W", "402E");
        page.press(".segments", "Warnings");
        page.type("input", "unwanted");
        assertThat(page.texts(".entries .badge")).contains("113W").noneMatch(code -> code.matches("402E|...I"));

        // The new entry shows that the page was drawn again around the field.
        east.run("ALTER TABLE t ADD unwanted_too int");
        page.sees(".entries", "unwanted_too");
        assertThat(page.evaluate("document.activeElement.value")).isEqualTo("unwanted");
    }

    private void switchesThemesAndFitsANarrowWindow() {
        String background = "getComputedStyle(document.body).backgroundColor";
        page.prefer("light");
        Object light = page.evaluate(background);
        page.prefer("dark");
        assertThat(page.evaluate(background)).isNotEqualTo(light);
        page.all(".theme").get(0).click();
        assertThat(page.evaluate(background)).isEqualTo(light);
        page.resize(400, 800);
        assertOnlyText();
    }

    private void letsAViewerOnlyLook() {
        page.press("footer", "Sign out");
        page.signIn(VIEWER);
        page.sees(".who", "bob", "viewer");
        page.press(".tabs", "DDL");
        page.sees(".action:disabled", "Approve", "Retry", "Skip");
        assertThat(page.all(".action:enabled")).isEmpty();
        page.press(".tabs", "Flow");
        page.sees(".action:disabled", "Pause");
        assertThat(page.all(".action:enabled")).isEmpty();
    }

    private void saysThatTheDaemonIsGone() {
        assertThat(page.texts(".lag strong")).hasSize(2).doesNotContain("–");
        tandem.kill();
        page.sees(".alarm", "The daemon does not answer");
        assertThat(page.texts(".heading .badge")).containsExactly("Unknown");
        assertThat(page.texts(".chart strong")).containsOnly("–");
    }

    /** No name or value has become an element, or has made the page wider than its window. */
    private void assertOnlyText() {
        assertThat(page.all(":is(main, dialog, #notices) :is(img, script)")).isEmpty();
        assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
    }

    private String columnsOnWest(String table) {
        return west.run("SELECT string_agg(attname, ',' ORDER BY attnum) FROM pg_attribute WHERE attnum > 0"
                + " AND attrelid = '" + table + "'::regclass");
    }
}
