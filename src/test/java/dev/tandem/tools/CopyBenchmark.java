package dev.tandem.tools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.MySqlDatabase;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Store;
import dev.tandem.support.Tandem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Copies one database with Tandem and with its peers, each as a whole process and into an empty database. {@code scripts/benchmark-copy} runs it. */
public final class CopyBenchmark {
    private static final String TANDEM = "Tandem";

    private record Load(String title, int tables, int rows) {}

    /** The shell command that copies the first database into the second. */
    private record Peer(String name, BiFunction<Store, Store, String> command) {}

    private CopyBenchmark() {}

    /** The arguments name the sections; without any, all run. */
    public static void main(String[] arguments) {
        Predicate<Object> wanted =
                name -> arguments.length == 0 || Stream.of(arguments).anyMatch(name.toString()::equalsIgnoreCase);
        System.out.printf(
                "%d processors, seconds in each of %d runs%n%n| Copy | Peer | Peer's time | Tandem | Ratio of medians |%n|---|---|---|---|---|%n",
                Runtime.getRuntime().availableProcessors(), Timings.RUNS);
        if (wanted.test(Engine.POSTGRESQL)) {
            try (PostgresServer east = Bench.postgres();
                    PostgresServer west = Bench.postgres()) {
                section(
                        () -> Database.create(east),
                        () -> Database.create(west),
                        new Peer(
                                "`pg_dump \\| psql`",
                                (from, to) -> "%spg_dump %s | %1$spsql -Xq -v ON_ERROR_STOP=1 %s"
                                        .formatted(Bench.bin(from), Bench.uri(from), Bench.uri(to))),
                        new Peer(
                                "pgcopydb",
                                (from, to) -> "pgcopydb clone --dir work --source %s --target %s"
                                        .formatted(Bench.uri(from), Bench.uri(to))));
            }
        }
        for (Engine engine : Engine.named("MY").stream().filter(wanted).toList()) {
            try (MySqlServer east = Bench.mySql(engine);
                    MySqlServer west = Bench.mySql(engine)) {
                section(
                        () -> MySqlDatabase.create(east),
                        () -> MySqlDatabase.create(west),
                        new Peer(
                                "`mysqldump \\| mysql`",
                                (from, to) -> "%smysqldump %s --single-transaction %s | %1$smysql %s"
                                        .formatted(
                                                Bench.bin(from),
                                                login(from),
                                                engine == Engine.MYSQL ? "--set-gtid-purged=OFF" : "",
                                                login(to))));
            }
        }
        if (wanted.test("mariadb-postgresql")) {
            try (MySqlServer east = Bench.mySql(Engine.MARIADB);
                    PostgresServer west = Bench.postgres()) {
                section(
                        () -> MySqlDatabase.create(east),
                        () -> Database.create(west),
                        new Peer(
                                "pgloader",
                                (from, to) -> "pgloader --root-dir \"$PWD\" %s %s"
                                        .formatted(Bench.uri(from), Bench.uri(to))));
            }
        }
    }

    private static String login(Store store) {
        MySqlDatabase database = (MySqlDatabase) store;
        return "--no-defaults -h%s -P%d -uadmin -p%s %s"
                .formatted(
                        database.server().host(), database.server().port(), PostgresServer.PASSWORD, database.name());
    }

    private static void section(Supplier<Store> sources, Supplier<Store> targets, Peer... peers) {
        int rows = Integer.parseInt(Timings.count(5_000_000));
        int tables = Integer.parseInt(Timings.count(500));
        for (Load load : List.of(
                new Load(String.format(Locale.ROOT, "%,d rows", rows), 1, rows),
                new Load(tables + " tables", tables, 100))) {
            try (Store source = sources.get()) {
                Bench.fill(source, load.tables(), load.rows());
                String content = digest(source, load);
                Map<String, List<Double>> times = new HashMap<>();
                List<Peer> tools = new ArrayList<>(List.of(peers));
                tools.add(new Peer(TANDEM, CopyBenchmark::tandem));
                String title = "";
                for (int run = 0; run < Timings.RUNS; run++) {
                    for (Peer tool : tools) {
                        try (Store target = targets.get()) {
                            title = source.engine() + " to " + target.engine() + ", " + load.title();
                            times.computeIfAbsent(tool.name(), name -> new ArrayList<>())
                                    .add(time(tool, source, target));
                            assertThat(digest(target, load)).as(tool.name()).isEqualTo(content);
                        }
                    }
                    Collections.rotate(tools, 1);
                }
                for (Peer peer : peers) {
                    Timings.print(title + " | " + peer.name(), times.get(peer.name()), times.get(TANDEM));
                }
            }
        }
    }

    private static String tandem(Store from, Store to) {
        return """
                cat > tandem.yml <<END
                nodes:
                  east: { url: "%s", user: %s, password: %s }
                  west: { url: "%s", user: %s, password: %3$s }
                jobs:
                  copy: { kind: copy, source: east, target: west }
                END
                JAVA_HOME=%s JAVA_OPTS=-Xmx512m %s -c tandem.yml job move copy""".formatted(
                        from.url(),
                        from.jobUser(),
                        PostgresServer.PASSWORD,
                        to.url(),
                        to.jobUser(),
                        System.getProperty("java.home"),
                        Path.of("bin/tandem").toAbsolutePath());
    }

    private static double time(Peer tool, Store source, Store target) {
        target.run(target instanceof Database ? "CHECKPOINT" : "FLUSH LOGS");
        try (Tandem scratch = new Tandem()) {
            ProcessBuilder process = new ProcessBuilder(
                            "bash", "-o", "pipefail", "-c", tool.command().apply(source, target))
                    .directory(scratch.configuration().getParent().toFile());
            process.environment().put("XDG_DATA_HOME", process.directory().toString());
            long began = System.nanoTime();
            Command.run(process, "").orThrow();
            return (System.nanoTime() - began) / 1e9;
        }
    }

    /** pgloader sets the database's search path to the schema that it has made. */
    private static String digest(Store store, Load load) {
        return store.run(IntStream.range(0, load.tables())
                .mapToObj(table ->
                        "SELECT count(*), sum(id), sum(customer), sum(amount), sum(ascii(code) + length(code)), sum(round(extract(minute FROM placed))) FROM t"
                                + table + ";")
                .collect(joining("\n")));
    }
}
