package dev.tandem.tools;

import static java.util.stream.Collectors.joining;

import dev.tandem.support.Database;
import dev.tandem.support.Sysbench;
import java.util.stream.IntStream;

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
    },
    WIDE("wide rows with TOAST") {
        @Override
        void prepare(Database source) {
            source.run("CREATE TABLE page (id int PRIMARY KEY, hits int, "
                    + IntStream.range(0, 20)
                            .mapToObj(i -> "c" + i + " text DEFAULT md5(random()::text), ")
                            .collect(joining())
                    + "body text); CREATE SEQUENCE next; INSERT INTO page (id, hits, body) SELECT nextval('next'), 0, "
                    + BODY + " FROM generate_series(1, "
                    + Timings.count(5000) + ")");
        }

        @Override
        void write(Database source) {
            pgbench(source, 5000, """
                \\set old random(1, %s)
                BEGIN;
                INSERT INTO page (id, hits, body) VALUES (nextval('next'), 0, %s);
                UPDATE page SET hits = hits + 1 WHERE id = :old;
                END;""".formatted(Timings.count(5000), BODY));
        }
    },
    TABLES("500 tables with foreign keys") {
        @Override
        void prepare(Database source) {
            source.run("""
                SELECT format('CREATE TABLE p%1$s (id int PRIMARY KEY, total int); INSERT INTO p%1$s SELECT generate_series(1, 200), 0;
                    CREATE TABLE c%1$s (id bigint PRIMARY KEY, parent int REFERENCES p%1$s, note varchar(40))', n) FROM generate_series(1, 250) n \\gexec
                CREATE SEQUENCE next""");
        }

        @Override
        void write(Database source) {
            pgbench(source, 50_000, """
                \\set n random(1, 250)
                \\set parent random(1, 200)
                BEGIN;
                INSERT INTO c:n VALUES (nextval('next'), :parent, md5(random()::text));
                UPDATE p:n SET total = total + 1 WHERE id = :parent;
                END;""");
        }
    },
    UUIDS("one-row transactions, UUID keys and a second unique key") {
        @Override
        void prepare(Database source) {
            source.run("CREATE TABLE account (id uuid PRIMARY KEY, email varchar(60) UNIQUE, logins int)");
        }

        @Override
        void write(Database source) {
            pgbench(source, 100_000, """
                \\set n random(1, %s)
                INSERT INTO account VALUES (md5('id' || :n)::uuid, md5('mail' || :n) || '@example.com', 1) ON CONFLICT DO NOTHING;
                \\set m random(1, %1$s)
                UPDATE account SET logins = logins + 1 WHERE id = md5('id' || :m)::uuid;""".formatted(Timings.count(400_000)));
        }
    };

    /** 8 KB that do not compress. */
    private static final String BODY = "(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 256))";

    private static void pgbench(Database source, int transactionsEach, String script) {
        source.client(
                        "pgbench",
                        script + "\n",
                        "--no-vacuum",
                        "--file",
                        "-",
                        "--client",
                        "4",
                        "--transactions",
                        Timings.count(transactionsEach))
                .orThrow();
    }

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
