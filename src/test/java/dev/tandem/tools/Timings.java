package dev.tandem.tools;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The seconds that a peer and Tandem took in each run of one piece of work. */
final class Timings {
    static final int RUNS = Integer.getInteger("runs", 3);
    static final double SIZE = Double.parseDouble(System.getProperty("size", "1"));

    record Times(double tandem, double peer) {}

    /** One run. Who goes first alternates. */
    interface Run {
        Times measure(boolean tandemFirst) throws SQLException;
    }

    private Timings() {}

    static void heading(String servers, String peer) {
        System.out.printf(
                "%n%s, %d processors, size %s, seconds in each of %d runs%n%n| Backlog | %s | Tandem, two-way | Ratio of medians |%n|---|---|---|---|%n",
                servers, Runtime.getRuntime().availableProcessors(), SIZE, RUNS, peer);
    }

    static void row(String title, Run run) throws SQLException {
        List<Times> runs = new ArrayList<>();
        for (int number = 0; number < RUNS; number++) {
            runs.add(run.measure(number % 2 == 0));
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.2f |%n",
                title,
                all(runs, Times::peer),
                all(runs, Times::tandem),
                median(runs, Times::peer) / median(runs, Times::tandem));
    }

    private static String all(List<Times> runs, ToDoubleFunction<Times> time) {
        return runs.stream()
                .map(run -> String.format(Locale.ROOT, "%.1f", time.applyAsDouble(run)))
                .collect(joining(", "));
    }

    private static double median(List<Times> runs, ToDoubleFunction<Times> time) {
        return runs.stream().mapToDouble(time).sorted().toArray()[runs.size() / 2];
    }

    static String count(int usual) {
        return Long.toString(Math.max(1, Math.round(usual * SIZE)));
    }

    /** The time until the backlog's last row can be read on the target. */
    static double drain(Store target, Runnable start) throws SQLException {
        try (Connection connection = target.connect();
                java.sql.Statement statement = connection.createStatement()) {
            long began = System.nanoTime();
            start.run();
            await().forever()
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> statement.executeQuery("SELECT * FROM finish").next());
            return (System.nanoTime() - began) / 1e9;
        }
    }
}
