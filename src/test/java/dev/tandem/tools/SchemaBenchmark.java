package dev.tandem.tools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What Tandem adds to DDL on its source, and how long forwarding takes, in a large schema. */
final class SchemaBenchmark {
    private static final String TABLES =
            "SELECT format('CREATE TABLE t%s (id int PRIMARY KEY, name varchar(40))', n) FROM generate_series(1, "
                    + Timings.count(5000) + ") n \\gexec";

    private SchemaBenchmark() {}

    static void run() {
        System.out.printf(
                "%nDDL in a schema of %s tables%n%n| Statements | Without Tandem, s | With its triggers, s | Ratio | To forward, s |%n|---|---|---|---|---|%n",
                Timings.count(5000));
        try (PostgresServer one = Subscriber.BUILT_IN.server();
                PostgresServer other = Subscriber.BUILT_IN.server();
                Database plain = Database.create(one);
                Database east = Database.create(one);
                Database west = Database.create(other);
                Tandem tandem = new Tandem()) {
            List.of(plain, east).forEach(node -> node.run(TABLES));
            tandem.launched().twoWay(east, west).start().catchUp();
            List.of(plain, east, west).forEach(node -> node.run("ANALYZE"));
            for (int statements : List.of(100, 1000)) {
                String script = script(statements);
                tandem.cli("job", "stop", Tandem.JOB).orThrow();
                double without = seconds(() -> plain.run(script));
                double with = seconds(() -> east.run(script));
                tandem.cli("pause", Tandem.JOB).orThrow();
                tandem.cli("job", "start", Tandem.JOB).orThrow();
                double forward = seconds(() -> {
                    tandem.cli("resume", Tandem.JOB).orThrow();
                    tandem.catchUp();
                });
                assertThat(west.schema()).isEqualTo(east.schema());
                System.out.printf(
                        Locale.ROOT,
                        "| %d | %.2f | %.2f | %.1f | %.1f |%n",
                        statements,
                        without,
                        with,
                        with / without,
                        forward);
            }
        }
    }

    private static String script(int statements) {
        List<String> kinds = List.of(
                "ALTER TABLE t%1$d ADD c%2$d int;",
                "CREATE INDEX i%1$d_%2$d ON t%1$d (name);",
                "CREATE TABLE n%1$d_%2$d (id int PRIMARY KEY, note varchar(40));",
                "ALTER TABLE t%1$d ALTER name SET DEFAULT 'd%2$d';");
        return IntStream.range(0, statements)
                .mapToObj(i -> kinds.get(i % kinds.size()).formatted(i + 1, statements))
                .collect(joining("\n"));
    }

    private static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }
}
