package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.copy.RunReport;
import dev.tandem.model.TandemException;
import dev.tandem.repository.JobStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A job's runs in the repository, where other processes keep theirs too. */
final class Runs {
    /** A run tells of itself each second. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    private static final String MACHINE = requireNonNullElse(System.getenv("HOSTNAME"), "") + "/";

    private final JobStore store;
    private final String job;

    Runs(JobStore store, String job) {
        this.store = store;
        this.job = job;
    }

    private static String nameOf(ProcessHandle process) {
        return MACHINE + process.pid() + "/"
                + process.info().startInstant().map(Instant::getEpochSecond).orElse(0L) / 10;
    }

    /** The newest first. */
    List<RunReport> newest(int limit) {
        return store.runs(job, limit).stream()
                .map(run -> {
                    RunReport report = JsonMapper.shared().readValue(run.report(), RunReport.class);
                    return run.running() && !isAlive(run)
                            ? report.as(
                                    RunReport.State.INTERRUPTED,
                                    "its process has ended; 'tandem job restart " + job + "' resumes it")
                            : report;
                })
                .toList();
    }

    private static boolean isAlive(JobStore.Run run) {
        boolean isGone = run.process().startsWith(MACHINE)
                && ProcessHandle.of(Long.parseLong(run.process().split("/", -1)[1]))
                        .filter(ProcessHandle::isAlive)
                        .isEmpty();
        return !isGone && Instant.now().isBefore(run.heardOf().plus(SILENCE));
    }

    void begin(RunReport report) {
        if (!store.begin(
                job,
                report.number(),
                nameOf(ProcessHandle.current()),
                JsonMapper.shared().writeValueAsString(report))) {
            throw running();
        }
    }

    TandemException running() {
        return TandemException.refused(
                "JOB_RUNNING",
                "job " + job + " is running, and runs never overlap; wait for it, or run 'tandem job stop " + job
                        + "'");
    }

    /** Returns whether somebody has asked the run to stop. */
    boolean update(RunReport report) {
        return store.update(
                job,
                report.number(),
                report.state().label(),
                JsonMapper.shared().writeValueAsString(report));
    }
}
