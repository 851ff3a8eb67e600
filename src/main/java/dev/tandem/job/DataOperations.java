package dev.tandem.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tandem.compare.Comparison;
import dev.tandem.compare.SyncReport;
import dev.tandem.model.DataReport;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Comparing and repairing rows. Each takes as long as the tables need, so it is begun, and then followed by its id. */
public interface DataOperations {
    /** Once it has ended, it has a problem, or else a comparison's report or a sync's. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Task(
            String id,
            boolean ended,
            Comparison.Progress progress,
            @Nullable Problem problem,
            @Nullable DataReport report,
            @Nullable SyncReport sync) {}

    /** {@code settings} is YAML or JSON that goes over the job's section {@code compare}. */
    Task compare(String job, String settings, boolean resume);

    /** {@code from} is the node whose rows win, or else that is the job's source. */
    Task sync(String job, String settings, @Nullable String from, boolean execute, boolean script);

    Task await(String id, Duration timeout);

    Task stop(String id);

    /** Those of a job that the daemon remembers, the newest first. */
    List<Task> recent(String job);

    /** Hands over the statements of a sync that was asked for a script. */
    void script(String id, OutputStream out);
}
