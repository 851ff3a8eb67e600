package dev.tandem.support;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** sysbench's write-only workload on one database of any engine. */
public final class Sysbench {
    private static final String PROGRAM =
            Command.run(List.of("scripts/sysbench-bin")).orThrow().strip();

    private Sysbench() {}

    /** Returns its report. */
    public static String run(Store store, String... arguments) {
        URI address = URI.create(store.url().substring("jdbc:".length()));
        String driver = store.engine() == Engine.POSTGRESQL ? "pgsql" : "mysql";
        Stream<String> login = Stream.of(
                "host=" + address.getHost(),
                "port=" + address.getPort(),
                "db=" + address.getPath().substring(1),
                "user=" + (store.engine() == Engine.POSTGRESQL ? PostgresServer.SUPERUSER : MySqlServer.ADMIN),
                "password=" + PostgresServer.PASSWORD);
        return Command.run(Stream.of(
                                Stream.of(PROGRAM, "oltp_write_only", "--db-driver=" + driver),
                                login.map(option -> "--" + driver + "-" + option),
                                Stream.of(arguments))
                        .flatMap(words -> words)
                        .toList())
                .orThrow();
    }
}
