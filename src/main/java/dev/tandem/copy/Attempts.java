package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.CopyShare;
import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.config.SchemaHandling;
import dev.tandem.model.Dialect;
import dev.tandem.model.TandemException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Tells a share's retry from its next run. Both are the same command with an empty data-dir, so only the target's journal can. */
final class Attempts {
    private static final String RUN_ID = "run id";
    private static final String BEGUN = "begun";

    private final CopyShare share;
    private final Map<String, String> deal;

    /** Whether the job leaves the same rows when it runs twice. */
    private final boolean repeatable;

    Attempts(CopyShare share, Choice choice) {
        if (choice.target.dialect() == Dialect.HIVE) {
            throw TandemException.refused(
                    "BAD_USAGE",
                    "Hive has no lock and no transaction to keep a retried share from adding its rows twice; copy to "
                            + choice.target.name() + " without --partition");
        }
        this.share = share;
        this.deal = requireNonNull(choice.deal).owners();
        boolean recreates = choice.job.schemaHandling() == SchemaHandling.DROP_AND_RECREATE;
        this.repeatable = choice.ofAllShares.stream()
                .filter(Choice.Item::hasRows)
                .allMatch(item -> (recreates && !item.goesToView())
                        || item.settings().existingRows() == ExistingRows.REPLACE
                        || item.settings().existingRows() == ExistingRows.MERGE);
    }

    /** What a new journal starts with. */
    Map<String, String> opening() {
        return Map.of(
                Agreement.DEAL,
                Agreement.text(deal),
                RUN_ID,
                share.runId(),
                BEGUN,
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }

    /** Where no journal outlasts its share, one that is there may be of any run. */
    void requireAgreement(JobSettings job) {
        if (keepsJournal()) {
            Agreement.require(job, steps -> share.runId().equals(steps.get(RUN_ID)), deal);
        }
    }

    boolean continues(Journal journal) {
        return share.runId().isEmpty()
                ? journal.steps().containsKey(BEGUN) && !(repeatable && journal.isFinished())
                : share.runId().equals(journal.steps().get(RUN_ID));
    }

    String noteOn(Journal journal) {
        return "this share %s the run that began at %s; to copy anew, give another --run-id"
                .formatted(
                        journal.isFinished() ? "copies no table again that it has finished in" : "resumes",
                        journal.steps().get(BEGUN));
    }

    /** A pod can die between its last commit and its exit. */
    boolean keepsJournal() {
        return !repeatable || !share.runId().isEmpty();
    }
}
