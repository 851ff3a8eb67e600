package dev.tandem.job;

import dev.tandem.compare.Comparison;
import dev.tandem.config.CompareSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoCode;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowChange;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Replication;
import dev.tandem.replicate.Turn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One try at turning a one-way job around. Until its last step, a refusal leaves the job running as it did. */
final class Switchover {
    private final JobRunner runner;
    private final JobSettings job;
    private final Registry registry;
    private final Path dataDir;
    private final Duration timeout;
    private final CompletableFuture<String> written = new CompletableFuture<>();

    Switchover(JobRunner runner, Registry registry, Path dataDir, Duration timeout) {
        this.runner = runner;
        this.job = runner.job();
        this.registry = registry;
        this.dataDir = dataDir;
        this.timeout = timeout;
    }

    DataReport run(Duration quiet) {
        if (job.bidirectional() || !job.scopes().mapping().isEmpty()) {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    "job " + job.name()
                            + (job.bidirectional()
                                    ? " runs both ways, so the application can just move to the other node"
                                    : " renames or excludes something, and cannot run the other way; set up a job of its own for that"));
        }
        Replication run = runner.running().orElseThrow(runner::notRunning);
        Turn.check(job);
        drain(run);
        Runnable endWatch = run.watch(piece -> piece.changes().stream()
                .findFirst()
                .ifPresent(change -> written.complete(
                        change instanceof RowChange row ? row.table().name().toString() : "its schema")));
        try (NodePair nodes = NodePair.of(job)) {
            written.copy()
                    .completeOnTimeout("", quiet.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            requireQuiet(run, nodes);
            DataReport verified;
            try {
                // The target's log is kept from before the comparison, so that no write there can fall between the two.
                Turn.prepare(nodes);
                verified = verify();
                Turn.advanceCounters(nodes);
                requireQuiet(run, nodes);
            } catch (TandemException e) {
                Turn.settle(nodes);
                throw e;
            }
            runner.restartAround(() -> {
                try (NodePair leased = NodePair.of(job)) {
                    Turn.decide(leased);
                }
            });
            runner.info()
                    .write(
                            InfoCode.SWITCHED_OVER,
                            "turned around; it now runs " + job.target() + " -> " + job.source());
            return verified;
        } finally {
            endWatch.run();
        }
    }

    private void drain(Replication run) {
        if (!JobRunner.hasCaughtUp(run, Instant.now().plus(timeout))) {
            throw finding(
                    "NOT_CAUGHT_UP",
                    "the job has not caught up in time; see 'tandem status " + job.name()
                            + "', or give a longer --timeout");
        } else if (!runner.status().clean() || runner.status().openEvents() > 0) {
            throw finding(
                    "NOT_IN_STEP",
                    "tables are out of sync, or DDL events are open; mend what 'tandem status " + job.name()
                            + "' shows");
        }
    }

    private void requireQuiet(Replication run, NodePair nodes) {
        long open = nodes.source().openWriters();
        drain(run);
        if (written.isDone() || open > 0) {
            throw finding(
                    "STILL_WRITING",
                    job.source()
                            + (written.isDone()
                                    ? " is still taking writes, to " + written.join()
                                    : " has " + open + " open transactions that have written")
                            + "; stop the application there first");
        }
    }

    private DataReport verify() {
        DataReport report = new Comparison(job, CompareSettings.DEFAULT, dataDir, registry.replicators(job))
                .compare(false)
                .withoutRows();
        if (report.verdict() != DataReport.Verdict.EQUAL) {
            throw finding(
                    "NOT_EQUAL",
                    "the nodes could not be shown to be equal ("
                            + report.counts().summary() + "); see 'tandem compare data " + job.name()
                            + "', and mend them with 'tandem sync'");
        }
        return report;
    }

    private static TandemException finding(String code, String text) {
        return new TandemException(TandemException.Nature.FINDING, code, text + ". The job runs as before.", null);
    }
}
