package dev.tandem.job;

import dev.tandem.config.JobDefinition;
import dev.tandem.copy.RunReport;
import dev.tandem.schema.compare.DdlReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user can do to define jobs. */
public interface JobOperations {
    /** A job that is known by its name, or one in a file. */
    record Request(@Nullable String name, JobDefinition.@Nullable Given file) {}

    /** Checks the job against its nodes, and keeps it if it passes. */
    Outcome create(Request request);

    /** Creates the job and starts it. */
    Outcome move(Request request);

    /** Replaces a job's settings, and takes its source's tables as they are now. */
    Outcome edit(Request request);

    /**
     * Forgets a job and its runs, and removes its working tables. Returns what is left.
     *
     * @param force whether to leave the nodes alone
     */
    List<String> delete(String job, boolean force);

    /** The newest first. */
    List<RunReport> runs(String job, int limit);

    /** Compares all of a job's tables, whatever its compare-ddl settings are. */
    DdlReport compareDdl(String job);
}
