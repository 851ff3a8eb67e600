package dev.tandem.tools;

import static java.util.stream.Collectors.joining;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.LocalServer;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The servers and the tables that copies and comparisons are timed on. */
final class Bench {
    private static final List<String> MYSQL = List.of("--innodb-buffer-pool-size=1G", "--local-infile=ON");

    private Bench() {}

    static PostgresServer postgres() {
        return new LocalServer(List.of("shared_buffers=1GB", "max_wal_size=8GB", "autovacuum=off"));
    }

    static MySqlServer mySql(Engine engine) {
        return new MySqlServer(
                engine,
                Stream.concat(
                                MYSQL.stream(),
                                Stream.of(
                                        engine == Engine.MYSQL
                                                ? "--innodb-redo-log-capacity=1G"
                                                : "--innodb-log-file-size=1G"))
                        .toList());
    }

    static String bin(Store store) {
        return store instanceof Database database
                ? Path.of(database.server().client("psql").get(0)).getParent() + "/"
                : Command.run(List.of("scripts/" + store.engine() + "-bin"))
                                .orThrow()
                                .strip() + "/bin/";
    }

    static String uri(Store store) {
        return store.url()
                .replaceFirst(
                        "jdbc:.*//",
                        "%s://%s:%s@"
                                .formatted(
                                        store instanceof Database ? "postgresql" : "mysql",
                                        store.jobUser(),
                                        PostgresServer.PASSWORD));
    }

    static void fill(Store source, int tables, int rows) {
        boolean postgres = source instanceof Database;
        String numbers = postgres
                ? "generate_series(1, %d) i"
                : source.engine() == Engine.MARIADB
                        ? "(SELECT seq AS i FROM seq_1_to_%d) numbers"
                        : "(WITH RECURSIVE up (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < %d) SELECT i FROM up) numbers";
        source.run((source.engine() == Engine.MYSQL ? "SET cte_max_recursion_depth = " + rows + ";" : "")
                + IntStream.range(0, tables)
                        .mapToObj(table -> """
                CREATE TABLE t%d (id bigint PRIMARY KEY, customer int NOT NULL, amount decimal(12,2), code varchar(40), placed %s);
                INSERT INTO t%1$d SELECT i, i %% 9973, i / 100.0, md5(concat(i)), TIMESTAMP '2020-01-01 00:00:00' + %s FROM %s;
                ANALYZE %s t%1$d;
                """.formatted(
                                        table,
                                        postgres ? "timestamp" : "datetime",
                                        postgres ? "i * interval '1 second'" : "INTERVAL i SECOND",
                                        numbers.formatted(rows),
                                        postgres ? "" : "TABLE"))
                        .collect(joining())
                + (postgres ? "VACUUM; CHECKPOINT" : ""));
    }
}
