package dev.tandem.campaign;

import static org.awaitility.Awaitility.await;

import dev.tandem.campaign.Figures.Count;
import dev.tandem.support.FragileNode;
import dev.tandem.support.Proxy;
import dev.tandem.support.Tandem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Strikes the daemon, the servers and the connections in a seeded order, while the application works. */
final class Faults {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int STUTTERS = 15;

    private final Tandem tandem;
    private final Map<Side, Application> applications;
    private final Pace pace;
    private final Random random;
    private final Figures figures;
    private final List<String> journal;

    Faults(
            Tandem tandem,
            Map<Side, Application> applications,
            Pace pace,
            Random random,
            Figures figures,
            List<String> journal) {
        this.tandem = tandem;
        this.applications = applications;
        this.pace = pace;
        this.random = random;
        this.figures = figures;
        this.journal = journal;
    }

    /** Returns once both numbers are reached, with the changes spread over the faults. */
    void strike(int kills, long changes) {
        int ofDatabases = (kills + 5) / 8;
        List<Count> plan = new ArrayList<>(Collections.nCopies(kills - ofDatabases, Count.DAEMON_KILLS));
        plan.addAll(Collections.nCopies(ofDatabases, Count.DATABASE_KILLS));
        plan.addAll(Collections.nCopies((kills + 5) / 6, Count.CUTS));
        plan.addAll(Collections.nCopies(2 + kills / 8, Count.STALLS));
        // Each takes a quarter of a minute to be noticed.
        plan.addAll(Collections.nCopies(kills / 60, Count.HANGS));
        Collections.shuffle(plan, random);
        for (int i = 0; i < plan.size(); i++) {
            Count fault = plan.get(i);
            Side side = random.nextBoolean() ? Side.EAST : Side.WEST;
            pace.allow(changes * (i + 2) / (plan.size() + 1));
            awaitChanges(Math.max(changes * (i + 1) / (plan.size() + 1), pace.changes() + random.nextInt(400)));
            journal.add(Instant.now() + " " + fault + (fault == Count.DAEMON_KILLS ? "" : " " + side));
            if (fault == Count.STALLS) {
                stall(applications.get(side).node());
            } else {
                strike(fault, applications.get(side).node());
            }
            figures.add(fault, 1);
            // Some kills follow at once, and so meet a job that is starting, or far behind.
            boolean atOnce = random.nextInt(5) == 0;
            if (fault == Count.HANGS) {
                awaitCatchUp();
            } else if (!atOnce || fault != Count.DAEMON_KILLS) {
                awaitFlow();
            }
        }
        awaitChanges(changes);
    }

    private void strike(Count fault, FragileNode node) {
        long opened = node.proxy().opened();
        switch (fault) {
            case DAEMON_KILLS -> {
                tandem.kill();
                tandem.spawn();
            }
            case DATABASE_KILLS -> node.whileDown(() -> {});
            case CUTS -> node.proxy().cut();
            case HANGS -> node.proxy().hang();
            default -> throw new IllegalArgumentException(fault + " is no fault");
        }
        // A daemon that has not reached a node has nothing to lose, so its kill would not count.
        until("the daemon connects again", () -> node.proxy().opened() > opened);
    }

    /**
     * Only the node's log is late, so batches overwrite local writes that the job has not heard of. It stutters, because
     * the job soon waits for a log that stands still.
     */
    private void stall(FragileNode node) {
        Random lengths = new Random(random.nextLong());
        // In a duel the writers never slow down, so a job that is far behind on a busy machine would stay so.
        awaitCatchUp();
        pace.duel(true);
        awaitCatchUp();
        Proxy.Passage stream = await("the log is streamed")
                .atMost(PATIENCE)
                .pollInSameThread()
                .until(node::logStream, Optional::isPresent)
                .orElseThrow();
        for (int i = 0; i < STUTTERS; i++) {
            stream.stallDuring(() -> awaitChanges(pace.changes() + lengths.nextInt(100, 400)));
            awaitChanges(pace.changes() + lengths.nextInt(1, 100));
        }
        pace.duel(false);
    }

    private void awaitChanges(long count) {
        until("the application has made " + count + " changes", () -> pace.changes() >= count);
    }

    /** In one direction only, so that the next fault finds the other one behind. */
    private void awaitFlow() {
        long before = arrivals();
        until("a transaction arrives", () -> arrivals() > before);
    }

    private long arrivals() {
        return applications.values().stream()
                .mapToLong(application -> application.auditor().arrived())
                .sum();
    }

    private void awaitCatchUp() {
        Map<Side, Long> due = Map.of(
                Side.EAST, applications.get(Side.WEST).ledger().lastConfirmed(),
                Side.WEST, applications.get(Side.EAST).ledger().lastConfirmed());
        until(
                "transactions " + due + " arrive",
                () -> Stream.of(Side.values())
                        .allMatch(side -> applications.get(side).auditor().arrived() > due.get(side)));
    }

    private void until(String what, BooleanSupplier condition) {
        await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> {
                    applications
                            .values()
                            .forEach(application -> application.clients().forEach(Client::requireAlive));
                    return condition.getAsBoolean();
                });
    }
}
