package dev.tandem.tools;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import java.util.List;

/** What the benchmark's source is given to start with, and the writes that make its backlog. */
enum Workload {
    PGBENCH("pgbench") {
        @Override
        void prepare(Database source, double size) {
            source.client("pgbench", "", "--initialize", "--scale", Long.toString(Math.max(1, Math.round(10 * size))))
                    .orThrow();
        }

        @Override
        void write(Database source, double size) {
            source.client(
                            "pgbench",
                            "",
                            "--no-vacuum",
                            "--protocol",
                            "prepared",
                            "--client",
                            "4",
                            "--transactions",
                            count(60_000, size))
                    .orThrow();
        }
    },
    SYSBENCH("sysbench write-only") {
        @Override
        void prepare(Database source, double size) {
            sysbench(source, size, "prepare");
        }

        @Override
        void write(Database source, double size) {
            sysbench(source, size, "run");
        }
    },
    INSERTS("bulk inserts") {
        @Override
        void prepare(Database source, double size) {
            source.run("CREATE TABLE event (id bigint PRIMARY KEY, at timestamptz, kind int, payload text)");
        }

        @Override
        void write(Database source, double size) {
            source.run("""
                    SELECT format('INSERT INTO event SELECT g, now(), g %%%% 100, md5(g::text) FROM generate_series(%%s, %%s) g', n * 10000 - 9999, n * 10000)
                    FROM generate_series(1, %s) n \\gexec""".formatted(count(200, size)));
        }
    };

    final String title;

    Workload(String title) {
        this.title = title;
    }

    abstract void prepare(Database source, double size);

    abstract void write(Database source, double size);

    private static String count(int usual, double size) {
        return Long.toString(Math.max(1, Math.round(usual * size)));
    }

    private static void sysbench(Database source, double size, String verb) {
        Command.run(List.of(
                        "sysbench",
                        "oltp_write_only",
                        "--db-driver=pgsql",
                        "--pgsql-host=" + source.server().host(),
                        "--pgsql-port=" + source.server().port(),
                        "--pgsql-user=" + PostgresServer.SUPERUSER,
                        "--pgsql-password=" + PostgresServer.PASSWORD,
                        "--pgsql-db=" + source.name(),
                        "--tables=4",
                        "--table-size=" + count(250_000, size),
                        "--threads=4",
                        "--time=0",
                        "--events=" + count(200_000, size),
                        verb))
                .orThrow();
    }
}
