package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.LocalServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Drains one backlog with Tandem, running two-way, and with PostgreSQL's own logical replication, one after the other
 * and each into a server of its own, so that neither reads the other's log. {@code scripts/benchmark} runs it.
 */
public final class Benchmark {
    static final List<String> SETTINGS = Stream.concat(
                    PostgresServer.FOR_CAPTURE.stream(),
                    Stream.of(
                            "shared_buffers=1GB",
                            "max_wal_size=8GB",
                            "autovacuum=off",
                            "wal_retrieve_retry_interval=10ms"))
            .toList();

    private Benchmark() {}

    /** The arguments name the sections; without any, all run. */
    public static void main(String[] arguments) throws SQLException {
        Predicate<Object> wanted =
                name -> arguments.length == 0 || Stream.of(arguments).anyMatch(name.toString()::equalsIgnoreCase);
        List<Workload> workloads = Stream.of(Workload.values()).filter(wanted).toList();
        if (!workloads.isEmpty()) {
            besideBuiltIn(workloads);
        }
        for (Engine engine : Engine.named("MY").stream().filter(wanted).toList()) {
            EngineBenchmark.besideReplica(engine);
        }
        for (Engine engine : Engine.named("MY").stream()
                .filter(engine -> wanted.test(engine + "-postgresql"))
                .toList()) {
            EngineBenchmark.besideDebezium(engine);
        }
    }

    private static void besideBuiltIn(List<Workload> workloads) throws SQLException {
        try (PostgresServer east = new LocalServer(SETTINGS);
                PostgresServer west = new LocalServer(SETTINGS);
                PostgresServer subscriber = new LocalServer(SETTINGS)) {
            Timings.heading("PostgreSQL " + new Database(east, "postgres").run("SHOW server_version"), "Built-in");
            for (Workload workload : workloads) {
                Timings.row(
                        workload.title, tandemFirst -> measure(workload, List.of(east, west, subscriber), tandemFirst));
            }
        }
    }

    private static Timings.Times measure(Workload workload, List<PostgresServer> servers, boolean tandemFirst)
            throws SQLException {
        try (Database source = Database.create(servers.get(0));
                Database ours = Database.create(servers.get(1));
                Database theirs = Database.create(servers.get(2));
                Tandem tandem = new Tandem()) {
            workload.prepare(source);
            source.run("CREATE TABLE finish (id int PRIMARY KEY); ALTER DATABASE " + source.name()
                    + " SET synchronous_commit = off");
            subscribe(source, theirs);
            tandem.jvmOptions().twoWay(source, ours).start().catchUp();
            List.of(source, ours, theirs).forEach(database -> database.run("VACUUM ANALYZE"));
            List.of(source, ours).forEach(Benchmark::letSlotsPassTheSetUp);
            tandem.cli("job", "stop", Tandem.JOB).orThrow();
            theirs.run("ALTER SUBSCRIPTION built_in DISABLE");
            workload.write(source);
            source.run("SET synchronous_commit = on; INSERT INTO finish VALUES (1)");

            double builtIn = tandemFirst ? 0 : drainBuiltIn(theirs);
            double withTandem =
                    drain(ours, () -> tandem.cli("job", "start", Tandem.JOB).orThrow());
            tandem.catchUp();
            tandem.stop();
            builtIn = tandemFirst ? drainBuiltIn(theirs) : builtIn;
            theirs.run("DROP SUBSCRIPTION built_in");
            assertThat(List.of(ours.rows(), theirs.rows())).containsOnly(source.rows());
            return new Timings.Times(withTandem, builtIn);
        }
    }

    private static void subscribe(Database source, Database target) {
        target.run(source.client("pg_dump", "", "--schema-only").orThrow());
        source.run(
                "SELECT 'CREATE PUBLICATION built_in FOR TABLE ' || string_agg(tablename, ', ') FROM pg_tables WHERE schemaname = 'public' \\gexec");
        target.run(
                "CREATE SUBSCRIPTION built_in CONNECTION 'host=%s port=%d dbname=%s user=%s password=%s' PUBLICATION built_in"
                        .formatted(
                                source.server().host(),
                                source.server().port(),
                                source.name(),
                                PostgresServer.SUPERUSER,
                                PostgresServer.PASSWORD));
        await().forever()
                .until(() -> target.number("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate <> 'r'") == 0);
    }

    /** Otherwise a slot would start by reading the first copy's log again. */
    private static void letSlotsPassTheSetUp(Database node) {
        String now = node.run("SELECT pg_current_wal_lsn()");
        await().forever()
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> node.number("CHECKPOINT; SELECT count(*) FROM pg_replication_slots WHERE restart_lsn < '"
                                + now + "'")
                        == 0);
    }

    private static double drainBuiltIn(Database target) throws SQLException {
        double seconds = drain(target, () -> target.run("ALTER SUBSCRIPTION built_in ENABLE"));
        target.run("ALTER SUBSCRIPTION built_in DISABLE");
        return seconds;
    }

    private static double drain(Database target, Runnable start) throws SQLException {
        target.run("CHECKPOINT");
        return Timings.drain(target, start);
    }
}
