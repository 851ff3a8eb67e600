package dev.tandem.tools;

import dev.tandem.support.Database;
import dev.tandem.support.Sysbench;

/** What the benchmark's source is given to start with, and the writes that make its backlog. */
enum Workload {
    PGBENCH("pgbench") {
        @Override
        void prepare(Database source) {
            source.client("pgbench", "", "--initialize", "--scale", Timings.count(10))
                    .orThrow();
        }

        @Override
        void write(Database source) {
            source.client(
                            "pgbench",
                            "",
                            "--no-vacuum",
                            "--protocol",
                            "prepared",
                            "--client",
                            "4",
                            "--transactions",
                            Timings.count(60_000))
                    .orThrow();
        }
    },
    SYSBENCH("sysbench write-only") {
        @Override
        void prepare(Database source) {
            sysbench(source, "prepare");
        }

        @Override
        void write(Database source) {
            sysbench(source, "run");
        }
    },
    INSERTS("bulk inserts") {
        @Override
        void prepare(Database source) {
            source.run("CREATE TABLE event (id bigint PRIMARY KEY, at timestamptz, kind int, payload text)");
        }

        @Override
        void write(Database source) {
            source.run("""
                    SELECT format('INSERT INTO event SELECT g, now(), g %%%% 100, md5(g::text) FROM generate_series(%%s, %%s) g', n * 10000 - 9999, n * 10000)
                    FROM generate_series(1, %s) n \\gexec""".formatted(Timings.count(200)));
        }
    };

    final String title;

    Workload(String title) {
        this.title = title;
    }

    abstract void prepare(Database source);

    abstract void write(Database source);

    private static void sysbench(Database source, String verb) {
        Sysbench.run(
                source,
                "--tables=4",
                "--table-size=" + Timings.count(250_000),
                "--threads=4",
                "--time=0",
                "--events=" + Timings.count(200_000),
                verb);
    }
}
