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
import java.util.function.Function;
import java.util.stream.IntStream;

/** The seconds that a peer and Tandem took in each run of one piece of work. */
final class Timings {
    static final int RUNS = Integer.getInteger("runs", 3);
    static final double SIZE = Double.parseDouble(System.getProperty("size", "1"));

    /** {@code processor} has the seconds of the source, the target and the daemon, where they were counted. */
    record Drain(double seconds, List<Double> processor) {}

    record Times(Drain tandem, Drain peer) {
        Times(double tandem, double peer) {
            this(new Drain(tandem, List.of()), new Drain(peer, List.of()));
        }
    }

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
        print(
                title,
                runs.stream().map(times -> times.peer().seconds()).toList(),
                runs.stream().map(times -> times.tandem().seconds()).toList());
        if (!runs.get(0).peer().processor().isEmpty()) {
            System.out.printf(
                    "| processor time of the source, the target and the daemon | %s | %s | |%n",
                    processor(runs, Times::peer), processor(runs, Times::tandem));
        }
    }

    private static String processor(List<Times> runs, Function<Times, Drain> side) {
        return all(IntStream.range(0, side.apply(runs.get(0)).processor().size())
                .mapToObj(i -> median(runs.stream()
                        .map(times -> side.apply(times).processor().get(i))
                        .toList()))
                .toList());
    }

    static void print(String title, List<Double> peer, List<Double> tandem) {
        System.out.printf(
                Locale.ROOT, "| %s | %s | %s | %.2f |%n", title, all(peer), all(tandem), median(peer) / median(tandem));
    }

    private static String all(List<Double> times) {
        return times.stream()
                .map(time -> String.format(Locale.ROOT, "%.1f", time))
                .collect(joining(", "));
    }

    private static double median(List<Double> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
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
