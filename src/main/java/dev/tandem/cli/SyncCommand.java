package dev.tandem.cli;

import static java.util.Objects.requireNonNull;

import dev.tandem.compare.SyncReport;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code tandem sync}. */
@Command(
        name = "sync",
        sortOptions = false,
        description =
                "Make one side's rows equal to the other's. Only shows what it would change, until given --execute.",
        footer = {
            "",
            "Examples:",
            "  tandem sync shop --table orders",
            "  tandem sync shop --from west --execute",
            "  tandem sync --source postgres://app@db1/shop --target mysql://app@db2/shop --script mend.sql"
        })
final class SyncCommand implements java.util.concurrent.Callable<Integer> {
    @ParentCommand
    TandemCommand root;

    @Option(names = "--execute", description = "Do it. What is overwritten is kept.")
    boolean execute;

    @Option(
            names = "--from",
            paramLabel = "NODE",
            description = "The node whose rows win; with URLs, source or target. Default: the source")
    @Nullable
    String from;

    @Option(names = "--script", paramLabel = "FILE", description = "Write the statements to this file.")
    @Nullable
    Path script;

    @Mixin
    private final DataOptions options = new DataOptions();

    @Mixin
    private final ReportFiles files = new ReportFiles();

    @Override
    public Integer call() {
        files.requireWritable(script);
        SyncReport sync = requireNonNull(options.run(
                        root,
                        (operations, job) -> operations.sync(job, options.settings(), from, execute, script != null),
                        (operations, task) -> ReportFiles.write(script, out -> operations.script(task.id(), out)))
                .sync());
        root.print(sync, DataText.of(sync, !options.keep.isEmpty()));
        files.write(sync.before()
                .noting(DataText.repairs(sync).stream().map(String::strip).toList()));
        return CompareCommand.exitStatus(sync.outcome());
    }
}
