package dev.tandem.job;

import dev.tandem.info.InfoLine;
import dev.tandem.model.RecordView;
import dev.tandem.pipeline.Decision;
import dev.tandem.pipeline.ScriptRun;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user can do about a job's DDL events. */
public interface DdlOperations {

    /** The events that are held, waiting or failed, or that the job has stopped in front of. */
    List<RecordView> open(String job);

    /**
     * Returns the events as they stand once the decision has been carried out.
     *
     * @param ids whole ids or their beginnings; none for every open event that the decision suits
     */
    List<RecordView> decide(String job, Decision decision, List<String> ids);

    DdlHistory.Report history(String job, @Nullable String table, int limit);

    /** A table as it was at a time, on a node or else on the job's source. */
    DdlHistory.Definition table(String job, String table, Instant time, @Nullable String node);

    /** Runs a script on a node, or else on the job's source. */
    ScriptRun.Report apply(String job, ScriptRun.Script script, @Nullable String node);

    /** The newest info entries from the repository. */
    List<InfoLine> info(String job, @Nullable String code, int limit);
}
