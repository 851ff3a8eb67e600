package dev.tandem.job;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.replicate.Replication;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Node;
import dev.tandem.spi.Retention;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches what a job takes up, also while it does not run, and detaches it before a node's log fills that node's disk. */
final class BudgetGuard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BudgetGuard.class);
    private static final Duration EVERY = Duration.ofSeconds(2);
    private static final Duration RATE_OVER = Duration.ofMinutes(1);

    private record Sample(Instant time, long bytes) {}

    private final JobRunner runner;
    private final JobSettings job;
    private final ScheduledExecutorService clock;
    private final Map<String, Usage> usage = new ConcurrentSkipListMap<>();
    private final Map<String, Deque<Sample>> samples = new ConcurrentHashMap<>();
    private final Map<String, Long> whenRunning = new ConcurrentHashMap<>();
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();

    BudgetGuard(JobRunner runner) {
        this.runner = runner;
        this.job = runner.job();
        // A node that does not answer must not keep the other from being watched.
        this.clock = Executors.newScheduledThreadPool(2, Thread::new);
        Stream.of(job.source(), job.target()).forEach(node -> every(() -> watch(node)));
        every(() -> runner.running()
                .map(Replication::scratch)
                .ifPresentOrElse(
                        space -> record(Usage.SCRATCH, space.used(), space.budget()),
                        () -> usage.remove(Usage.SCRATCH)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It only ends with the clock.
    private void every(Runnable work) {
        clock.scheduleWithFixedDelay(
                () -> {
                    try {
                        work.run();
                    } catch (RuntimeException e) {
                        LOG.debug("{}: {}", job.name(), Failures.explained(e).getMessage());
                    }
                },
                EVERY.toMillis(),
                EVERY.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void watch(NodeSettings settings) {
        Node node = nodes.computeIfAbsent(
                settings.name(), name -> Connector.of(settings).open(settings, job));
        try {
            node.retention().kept().ifPresentOrElse(kept -> judge(node, kept), () -> usage.remove(node.name()));
        } catch (DatabaseException e) {
            nodes.remove(node.name());
            node.close();
            throw e;
        }
    }

    /** A job that runs is draining the log, and a short outage in the middle of a large load is no reason to give up. */
    private void judge(Node node, Retention.Kept kept) {
        long budget = job.budgets().log();
        record(node.name(), kept.bytes(), Math.min(budget, kept.serverLimit()));
        if (runner.state() == JobStatus.State.FAILED) {
            runner.completeDetachment();
        }
        long before = whenRunning.computeIfAbsent(node.name(), name -> kept.bytes());
        // On a standby, the log is another daemon's care.
        if (runner.state() == JobStatus.State.STANDBY
                || runner.running().filter(run -> !run.isPaused()).isPresent()) {
            whenRunning.put(node.name(), kept.bytes());
        } else if (kept.bytes() > budget
                && kept.bytes() > before + budget / 10
                && runner.state() != JobStatus.State.STARTING) {
            runner.detach("because " + node.name() + " kept more of its log than the job's log-budget");
        }
    }

    private void record(String of, long bytes, long budget) {
        Deque<Sample> recent = samples.computeIfAbsent(of, key -> new ArrayDeque<>());
        Instant now = Instant.now();
        recent.removeIf(sample -> sample.time().isBefore(now.minus(RATE_OVER)));
        recent.add(new Sample(now, bytes));
        Sample oldest = recent.getFirst();
        Usage current = new Usage(
                of,
                bytes,
                budget,
                bytes <= oldest.bytes()
                        ? null
                        : Math.max(0, budget - bytes)
                                * (Duration.between(oldest.time(), now).toMillis() / 1000.0)
                                / (bytes - oldest.bytes()));
        Usage before = usage.put(of, current);
        if (current.isHalfUsed()
                && runner.state() != JobStatus.State.STANDBY
                && (before == null || !before.isHalfUsed())) {
            runner.info().write(InfoCode.BUDGET_HALF_USED, current + "; get the job to catch up, or raise its budget");
        }
    }

    List<Usage> usage() {
        return List.copyOf(usage.values());
    }

    @Override
    public void close() {
        clock.shutdown();
        nodes.values().forEach(Node::close);
    }
}
