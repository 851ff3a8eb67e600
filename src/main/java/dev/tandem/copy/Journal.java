package dev.tandem.copy;

import dev.tandem.config.JobSettings;
import dev.tandem.model.TableName;
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.util.Map;
import java.util.Set;

/** What the earlier tries of a run have recorded on the target, and which of their stages are there. */
record Journal(Map<String, String> steps, Set<TableName> stages) {
    static final Journal EMPTY = new Journal(Map.of(), Set.of());
    static final String FINISHED = "finished";

    /** Recorded right before the run makes a table. Its result is the stage's name. */
    static String making(JobSettings job, TableName table) {
        return "making " + Stages.named(job, "", table.toString()).name();
    }

    static String delivered(Target target) {
        return "delivered " + target.stage().name();
    }

    /** How the steps begin that are void once the stage is gone. */
    static String of(Target target) {
        return target.stage().name() + " ";
    }

    boolean isFinished() {
        return steps.containsKey(FINISHED);
    }

    boolean hasMade(JobSettings job, Target target) {
        return target.stage().name().equals(steps.get(making(job, target.name())));
    }
}
