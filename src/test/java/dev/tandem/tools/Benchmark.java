package dev.tandem.tools;

import dev.tandem.support.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What {@code scripts/benchmark} runs. The arguments name the sections; without any, all run. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] arguments) throws SQLException {
        Set<String> named = Set.of(arguments);
        Predicate<Object> wanted =
                name -> named.isEmpty() || named.contains(name.toString().toLowerCase(Locale.ROOT));
        List<Workload> workloads = Stream.of(Workload.values()).filter(wanted).toList();
        if (!workloads.isEmpty() && !named.contains("pglogical")) {
            DrainBenchmark.beside(Subscriber.BUILT_IN, workloads);
        }
        if (wanted.test("pglogical")) {
            DrainBenchmark.beside(Subscriber.PGLOGICAL, workloads.isEmpty() ? List.of(Workload.values()) : workloads);
        }
        for (Engine engine : Engine.named("MY")) {
            if (wanted.test(engine)) {
                EngineBenchmark.besideReplica(engine);
            }
            if (wanted.test(engine + "-postgresql")) {
                EngineBenchmark.besideDebezium(engine);
            }
        }
        if (wanted.test("live")) {
            LiveBenchmark.run();
        }
        if (wanted.test("ddl")) {
            SchemaBenchmark.run();
        }
        if (wanted.test("idle")) {
            IdleBenchmark.run();
        }
    }
}
