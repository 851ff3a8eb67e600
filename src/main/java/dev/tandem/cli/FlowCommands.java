package dev.tandem.cli;

import dev.tandem.job.JobStatus;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The verbs that hold a job's changes back, and let them go on. */
final class FlowCommands {
    private FlowCommands() {}

    abstract static class Flow implements Callable<Integer> {
        @ParentCommand
        TandemCommand root;

        @Parameters(paramLabel = "JOB")
        String job;

        @Option(names = "--from", paramLabel = "NODE", description = "Only the direction from this node. Default: both")
        @Nullable
        String from;

        int set(boolean paused) {
            JobStatus status = root.daemon().pause(job, from, paused);
            root.print(status, StatusText.of(status));
            return TandemCommand.CLEAN;
        }
    }

    @Command(
            name = "pause",
            description =
                    "Apply nothing more until 'resume', also after a restart. The source keeps its log meanwhile.")
    static final class Pause extends Flow {
        @Override
        public Integer call() {
            return set(true);
        }
    }

    @Command(name = "resume", description = "Let a paused direction go on.")
    static final class Resume extends Flow {
        @Override
        public Integer call() {
            return set(false);
        }
    }
}
