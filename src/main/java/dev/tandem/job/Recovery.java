package dev.tandem.job;

import dev.tandem.model.DataReport;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways out of an outage, and the planned change of a job's direction. */
public interface Recovery {
    /** {@code nodes} are those that could be reached. */
    record Detached(List<String> nodes, JobStatus job) {}

    /**
     * What a rejoin does, or would do.
     *
     * @param merges whether the rows that only {@code to} has stay, and are copied back
     * @param differences as the comparison found them before, with the job's source as its source
     */
    record Rejoined(String from, String to, boolean merges, boolean executed, DataReport differences) {}

    /** {@code verified} is the comparison that found the nodes equal. */
    record SwitchedOver(String source, String target, DataReport verified, JobStatus job) {}

    Detached detach(String job);

    /** Only compares, unless {@code execute} is set. */
    Rejoined rejoin(String job, @Nullable String from, boolean execute);

    /** The source must have been without writes for as long as {@code quiet}. */
    SwitchedOver switchover(String job, Duration quiet, Duration timeout);
}
