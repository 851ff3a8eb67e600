package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Database;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import java.time.Duration;
import java.util.Locale;

/** What a daemon with one two-way job takes while nobody writes. */
final class IdleBenchmark {
    private static final Duration SPAN = Duration.ofSeconds(30);

    private IdleBenchmark() {}

    static void run() {
        try (PostgresServer one = Subscriber.BUILT_IN.server();
                PostgresServer other = Subscriber.BUILT_IN.server();
                Database east = Database.create(one);
                Database west = Database.create(other);
                Tandem tandem = new Tandem()) {
            east.client("pgbench", "", "--initialize").orThrow();
            tandem.launched().twoWay(east, west).start().catchUp();
            Processor daemon = new Processor(tandem.pid());
            System.out.printf("%nAn idle job%n%n| Until second | Share of a core | Resident, MB |%n|---|---|---|%n");
            for (int span = 1; span <= 1 + Timings.RUNS; span++) {
                double before = daemon.seconds();
                await().pollDelay(SPAN).atMost(SPAN.multipliedBy(2)).until(() -> true);
                System.out.printf(
                        Locale.ROOT,
                        "| %d | %.2f %% | %d |%n",
                        span * SPAN.toSeconds(),
                        100 * (daemon.seconds() - before) / SPAN.toSeconds(),
                        daemon.residentMegabytes());
            }
            tandem.catchUp();
            assertThat(west.rows()).isEqualTo(east.rows());
        }
    }
}
