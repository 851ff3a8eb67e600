package dev.tandem.cli;

import dev.tandem.job.JobStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The verbs under {@code tandem job}. */
@Command(name = "job", description = "Stop or start one job.")
final class JobCommand {
    @ParentCommand
    TandemCommand root;

    @Command(name = "start", description = "Start a job that is stopped or has failed.")
    int start(@Parameters(paramLabel = "JOB") String job) {
        JobStatus status = root.daemon().start(job);
        root.print(status, StatusText.of(status));
        return TandemCommand.exitStatus(status, status.state() == JobStatus.State.RUNNING);
    }

    @Command(
            name = "stop",
            description = "Stop a job until it, or the daemon, is started again. The nodes keep their logs for it.")
    int stop(@Parameters(paramLabel = "JOB") String job) {
        JobStatus status = root.daemon().stop(job);
        root.print(status, StatusText.of(status));
        return TandemCommand.CLEAN;
    }
}
