package dev.tandem.copy;

import dev.tandem.config.JobSettings;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Loader;
import dev.tandem.spi.Site;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import tools.jackson.databind.json.JsonMapper;

/** Refuses a share that deals the tables out otherwise than an earlier one of its run did, which would copy some twice or never. */
final class Agreement {
    static final String DEAL = "deal";

    private Agreement() {}

    static String text(Map<String, String> deal) {
        return JsonMapper.shared().writeValueAsString(deal);
    }

    /** One journal of the run is enough, since each has been held against an earlier one. */
    static void require(JobSettings job, Predicate<Map<String, String>> isOfThisRun, Map<String, String> deal) {
        AtomicReference<TableName> journal = new AtomicReference<>();
        try (Site target = Site.open(job.target(), job.whole());
                Loader loader = target.loader(journal::get, note -> {})) {
            for (TableName stage : target.stages()) {
                journal.set(stage);
                Map<String, String> steps = stage.name().endsWith("_journal") ? stepsIfThere(loader) : Map.of();
                if (isOfThisRun.test(steps)) {
                    JsonMapper.shared()
                            .readTree(steps.get(DEAL))
                            .forEachEntry((table, owner) -> requireSame(job, table, owner.asString(), deal));
                    return;
                }
            }
        }
    }

    /** Its share may just have dropped it, to begin anew. */
    private static Map<String, String> stepsIfThere(Loader loader) {
        try {
            return loader.journal();
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return Map.of();
        }
    }

    private static void requireSame(JobSettings job, String table, String before, Map<String, String> deal) {
        String now = deal.getOrDefault(table, before);
        if (!now.equals(before)) {
            throw TandemException.refused(
                    "SHARES_CHANGED",
                    "%s went to share %s when this run of job %s began, and would now go to %s; restore the number of shares and the links between the tables, or run all shares anew with another --run-id"
                            .formatted(table, before, job.wholeName(), now));
        }
    }
}
