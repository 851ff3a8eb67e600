package dev.tandem.console;

import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.Pgbench;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Takes docs/console.png, of a daemon under pgbench on both nodes. */
public final class ConsolePicture {
    private static final String TOKEN = "picture-0123456789";
    private static final String JOBS = """
              reports: { source: east, target: warehouse, tables: [customer] }
              nightly: { kind: copy, source: east, target: archive, tables: [customer], schedule: "30 2 * * *" }
            """;

    private ConsolePicture() {}

    public static void main(String[] arguments) {
        try (TwoDatabases nodes = TwoDatabases.create();
                Database warehouse = Database.create(nodes.west().server());
                Database archive = Database.create(nodes.west().server());
                Browser page = new Browser()) {
            Tandem tandem = start(nodes, warehouse, archive);
            page.prefer("dark");
            page.resize(1360, 850);
            page.open(tandem.address() + "/#/jobs/shop/");
            Pgbench.during(nodes.both(), () -> {
                page.signIn(TOKEN);
                nodes.east().run("ALTER TABLE customer DROP COLUMN fax");
                page.sees(".needs", "held");
                // The charts begin a minute wide, and widen once they are full.
                await().atMost(Duration.ofMinutes(3))
                        .pollInterval(Duration.ofSeconds(1))
                        .until(() -> !page.texts(".times").get(0).startsWith("60 s"));
                save(page.picture());
            });
            tandem.stop();
        }
    }

    static Tandem start(TwoDatabases nodes, Database warehouse, Database archive) {
        nodes.east().client("pgbench", "", "--initialize", "--quiet").orThrow();
        nodes.east().run("CREATE TABLE customer (id bigint PRIMARY KEY, email text UNIQUE, name text, fax text)");
        Tandem tandem = nodes.tandem()
                .configure(
                        nodes.east(),
                        nodes.west(),
                        List.of(
                                "bidirectional: true",
                                "ddl-policy: { \"DROP_*\": hold }",
                                "objects:",
                                "  pgbench_branches: { counters: [bbalance] }",
                                "  pgbench_tellers: { counters: [tbalance] }"));
        String node = "  %s: { url: \"%s\", user: %s, password: \"${DB_PASSWORD}\" }\n";
        String more = node.formatted("warehouse", warehouse.url(), warehouse.jobUser())
                + node.formatted("archive", archive.url(), archive.jobUser());
        tandem.configure(tandem.read("tandem.yml")
                        .replace("port: 0", "port: 0, tokens: { ada: { role: operator, token: " + TOKEN + " } }")
                        .replace("jobs:\n", more + "jobs:\n" + JOBS))
                .start()
                .catchUp();
        tandem.cli("job", "move", "nightly").orThrow();
        return tandem;
    }

    private static void save(byte[] picture) {
        try {
            Files.write(Path.of("docs/console.png"), picture);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
