package dev.tandem.tools;

import dev.tandem.support.Contents;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.LocalServer;
import dev.tandem.support.MySqlDatabase;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.Pair;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Store;
import dev.tandem.support.Sysbench;
import dev.tandem.support.Tandem;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Drains sysbench's backlog from MySQL and MariaDB beside their own replicas, and between engines beside the same job on Debezium. */
final class EngineBenchmark {
    private static final String TITLE = "sysbench write-only";

    private static final String WITHOUT_SYNCS = "SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 2";

    private EngineBenchmark() {}

    /** Each commit waits for the disk. */
    private static MySqlServer server(Engine engine, int offset) {
        return new MySqlServer(
                engine,
                List.of(
                        "--innodb-buffer-pool-size=1G",
                        "--sync-binlog=1",
                        "--auto-increment-increment=2",
                        "--auto-increment-offset=" + offset,
                        engine == Engine.MYSQL ? "--innodb-redo-log-capacity=1G" : "--innodb-log-file-size=1G",
                        engine == Engine.MYSQL ? "--replica-parallel-workers=4" : "--slave-parallel-threads=4"));
    }

    private static void prepare(Store source) {
        sysbench(source, "prepare");
        source.run("CREATE TABLE finish (id int PRIMARY KEY)");
    }

    private static void sysbench(Store source, String verb) {
        Sysbench.run(
                source,
                "--tables=4",
                "--table-size=" + Timings.count(100_000),
                "--auto-inc=off",
                "--rand-type=uniform",
                "--threads=4",
                "--time=0",
                "--events=" + Timings.count(100_000),
                verb);
    }

    private static void write(Store source) {
        source.run(
                source.engine() == Engine.POSTGRESQL
                        ? "ALTER DATABASE " + ((Database) source).name() + " SET synchronous_commit = off"
                        : WITHOUT_SYNCS);
        sysbench(source, "run");
        source.run(
                source.engine() == Engine.POSTGRESQL
                        ? "ALTER DATABASE " + ((Database) source).name() + " RESET ALL"
                        : "SET GLOBAL sync_binlog = 1, GLOBAL innodb_flush_log_at_trx_commit = 1");
        source.run("INSERT INTO finish VALUES (1)");
    }

    private static double drain(Tandem tandem, Store target) throws SQLException {
        double seconds = Timings.drain(
                target, () -> tandem.cli("job", "start", Tandem.JOB).orThrow());
        tandem.catchUp();
        tandem.stop();
        return seconds;
    }

    private static void startAndPause(Tandem tandem, Store source, Store target, String... lines) {
        tandem.launched()
                .configure(
                        source,
                        target,
                        Stream.concat(Stream.of("bidirectional: true"), Stream.of(lines))
                                .toList())
                .start()
                .catchUp();
        tandem.cli("job", "stop", Tandem.JOB).orThrow();
    }

    static void besideReplica(Engine engine) throws SQLException {
        try (MySqlServer east = server(engine, 1);
                MySqlServer west = server(engine, 2);
                MySqlServer replica = server(engine, 2)) {
            // A replica that waits for its disk at each commit is many times slower, and no hard peer.
            replica.run(WITHOUT_SYNCS);
            replica.follow(east);
            Timings.heading(engine + " " + east.run("SELECT version()"), "Its replica, 4 workers");
            Timings.row(TITLE, tandemFirst -> {
                try (MySqlDatabase source = MySqlDatabase.create(east);
                        MySqlDatabase ours = MySqlDatabase.create(west);
                        Tandem tandem = new Tandem()) {
                    MySqlDatabase theirs = new MySqlDatabase(replica, source.name());
                    prepare(source);
                    startAndPause(tandem, source, ours);
                    replica.catchUpWith(east);
                    replica.run("STOP REPLICA");
                    write(source);
                    double withTandem = tandemFirst ? drain(tandem, ours) : 0;
                    double withReplica = Timings.drain(theirs, () -> replica.run("START REPLICA"));
                    withTandem = tandemFirst ? withTandem : drain(tandem, ours);
                    List.of(ours, theirs).forEach(target -> Contents.assertSameRows(source, target, tandem::log));
                    return new Timings.Times(withTandem, withReplica);
                }
            });
        }
    }

    static void besideDebezium(Engine engine) throws SQLException {
        Timings.heading(engine + " and postgresql", "The same job on Debezium");
        try (MySqlServer mysql = server(engine, 1);
                PostgresServer postgres = new LocalServer(Subscriber.SETTINGS)) {
            across(
                    engine + " to postgresql",
                    () -> new Pair(MySqlDatabase.create(mysql), Database.create(postgres), new Tandem()));
            across(
                    "postgresql to " + engine,
                    () -> new Pair(Database.create(postgres), MySqlDatabase.create(mysql), new Tandem()));
        }
    }

    private static void across(String title, Supplier<Pair> pairs) throws SQLException {
        Timings.row(TITLE + ", " + title, tandemFirst -> {
            double first = across(pairs, !tandemFirst);
            double second = across(pairs, tandemFirst);
            return new Timings.Times(tandemFirst ? first : second, tandemFirst ? second : first);
        });
    }

    /** Each job has a backlog of its own, so that neither reads the other's log. */
    private static double across(Supplier<Pair> pairs, boolean debezium) throws SQLException {
        try (Pair nodes = pairs.get()) {
            prepare(nodes.east());
            startAndPause(
                    nodes.tandem(),
                    nodes.east(),
                    nodes.west(),
                    debezium ? new String[] {"east.capture: debezium", "west.capture: debezium"} : new String[0]);
            nodes.both().stream()
                    .filter(Database.class::isInstance)
                    .forEach(node -> node.run("VACUUM ANALYZE; CHECKPOINT"));
            write(nodes.east());
            double seconds = drain(nodes.tandem(), nodes.west());
            nodes.assertSameRows();
            return seconds;
        }
    }
}
