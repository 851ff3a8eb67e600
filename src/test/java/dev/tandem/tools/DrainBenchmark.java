package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Drains one backlog with Tandem, running two-way, and with one of PostgreSQL's own subscribers, one after the other and
 * each into a server of its own, so that neither reads the other's log.
 */
final class DrainBenchmark {
    private DrainBenchmark() {}

    static void beside(Subscriber peer, List<Workload> workloads) throws SQLException {
        try (PostgresServer server = peer.server()) {
            Timings.heading("PostgreSQL " + new Database(server, "postgres").run("SHOW server_version"), peer.title);
        }
        for (Workload workload : workloads) {
            Timings.row(workload.title, tandemFirst -> measure(peer, workload, tandemFirst));
        }
    }

    /** Each run has new servers, since beside pglogical's supervisor DROP DATABASE never ends. */
    private static Timings.Times measure(Subscriber peer, Workload workload, boolean tandemFirst) throws SQLException {
        try (PostgresServer east = peer.server();
                PostgresServer west = peer.server();
                PostgresServer subscriber = peer.server();
                Tandem tandem = new Tandem()) {
            Database source = Database.create(east);
            Database ours = Database.create(west);
            Database theirs = Database.create(subscriber);
            workload.prepare(source);
            source.run("CREATE TABLE finish (id int PRIMARY KEY); ALTER DATABASE " + source.name()
                    + " SET synchronous_commit = off");
            theirs.run(source.client("pg_dump", "", "--schema-only").orThrow());
            peer.subscribe(source, theirs);
            tandem.launched()
                    .configure(source, ours, List.of("bidirectional: true", "tables: ['public.*']"))
                    .start()
                    .catchUp();
            List.of(source, ours, theirs).forEach(database -> database.run("VACUUM ANALYZE"));
            List.of(source, ours).forEach(DrainBenchmark::letSlotsPassTheSetUp);
            tandem.cli("job", "stop", Tandem.JOB).orThrow();
            peer.enable(theirs, false);

            workload.write(source);
            source.run("SET synchronous_commit = on; INSERT INTO finish VALUES (1)");

            Timings.Drain withPeer = tandemFirst ? null : drain(peer, source, theirs);
            Timings.Drain withTandem = drain(
                    source,
                    ours,
                    new Processor(tandem.pid()),
                    () -> tandem.cli("job", "start", Tandem.JOB).orThrow());
            tandem.catchUp();
            tandem.stop();
            withPeer = tandemFirst ? drain(peer, source, theirs) : withPeer;

            assertThat(List.of(rows(ours), rows(theirs))).containsOnly(rows(source));
            return new Timings.Times(withTandem, withPeer);
        }
    }

    private static List<String> rows(Database node) {
        return node.rows()
                .lines()
                .filter(table -> !table.startsWith("pglogical."))
                .toList();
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

    private static Timings.Drain drain(Subscriber peer, Database source, Database target) throws SQLException {
        Timings.Drain drain = drain(source, target, null, () -> peer.enable(target, true));
        peer.enable(target, false);
        return drain;
    }

    private static Timings.Drain drain(Database source, Database target, Processor daemon, Runnable start)
            throws SQLException {
        target.run("CHECKPOINT");
        List<Processor> all = Stream.of(Processor.of(source), Processor.of(target), daemon)
                .filter(Objects::nonNull)
                .toList();
        List<Double> before = all.stream().map(Processor::seconds).toList();
        double seconds = Timings.drain(target, start);
        return new Timings.Drain(
                seconds,
                IntStream.range(0, all.size())
                        .mapToObj(i -> all.get(i).seconds() - before.get(i))
                        .toList());
    }
}
