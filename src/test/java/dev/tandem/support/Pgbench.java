package dev.tandem.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** pgbench's own transactions at a steady rate on several nodes, until they are told to end. */
public final class Pgbench {
    private final AtomicBoolean done = new AtomicBoolean();
    private final List<CompletableFuture<Long>> loads;

    private Pgbench(List<Database> nodes) {
        loads = nodes.stream()
                .map(node -> CompletableFuture.supplyAsync(() -> run(node), task -> new Thread(task).start()))
                .toList();
    }

    /** Returns how many transactions have committed while the work ran. */
    public static long during(List<Database> nodes, Runnable work) {
        Pgbench pgbench = new Pgbench(nodes);
        try {
            work.run();
        } finally {
            pgbench.done.set(true);
        }
        return pgbench.loads.stream().mapToLong(CompletableFuture::join).sum();
    }

    private long run(Database node) {
        long transactions = 0;
        while (!done.get()) {
            String report = node.client("pgbench", "", "--no-vacuum", "--client", "2", "--time", "2", "--rate", "300")
                    .orThrow();
            assertThat(report).doesNotContainPattern("failed transactions: [1-9]");
            transactions += Long.parseLong(report.replaceAll("(?s).*actually processed: (\\d+).*", "$1"));
        }
        return transactions;
    }
}
