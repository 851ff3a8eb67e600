package dev.tandem.cli;

import dev.tandem.job.ConflictOperations;
import dev.tandem.model.Conflict;
import dev.tandem.model.TandemException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The verbs under {@code tandem conflicts}. */
@Command(
        name = "conflicts",
        description = "Look at parked rows and lost writes, and decide on them.",
        footer = {
            "",
            "Examples:",
            "  tandem conflicts list shop",
            "  tandem conflicts show shop west.12",
            "  tandem conflicts resolve shop west.12 --keep east",
            "  tandem conflicts retry shop --all"
        })
final class ConflictsCommand {
    /** The parked rows that a verb is about. */
    static final class Chosen {
        @Parameters(paramLabel = "JOB", index = "0")
        String job = "";

        @Parameters(paramLabel = "ID", index = "1..*")
        List<String> ids = new ArrayList<>();

        @Option(names = "--all", description = "Every parked row.")
        boolean all;

        @Option(names = "--table", description = "Every parked row of this table.")
        @Nullable
        String table;
    }

    @ParentCommand
    TandemCommand root;

    @Command(name = "list", description = "List the parked rows, the newest first.")
    int list(
            @Parameters(paramLabel = "JOB") String job,
            @Option(names = "--table", description = "Only those of this table.") @Nullable String table,
            @Option(
                            names = "--all",
                            description = "Also the writes that lost, and the rows that were overwritten or resolved.")
                    boolean all,
            @Option(names = "--limit", defaultValue = "100", description = "How many. Default: 100") int limit) {
        List<Conflict> records =
                root.anywhere(operations -> operations.conflicts().list(job, table, all, limit));
        root.print(
                records,
                records.isEmpty()
                        ? List.of(all ? "There are no conflict records." : "No row is parked.")
                        : ConflictText.list(records));
        return records.stream().anyMatch(record -> record.state() == Conflict.State.PARKED)
                ? TandemCommand.FINDINGS
                : TandemCommand.CLEAN;
    }

    @Command(
            name = "show",
            description = "Show a record's two versions side by side, and those of the rows that are tangled with it.")
    int show(@Parameters(paramLabel = "JOB") String job, @Parameters(paramLabel = "ID") String id) {
        List<Conflict> records =
                root.anywhere(operations -> operations.conflicts().show(job, id));
        root.print(
                records,
                records.stream()
                        .flatMap(record -> ConflictText.of(record).stream())
                        .toList());
        return TandemCommand.CLEAN;
    }

    @Command(
            name = "resolve",
            description = "Make parked rows, and those in their way, equal to one node's. What is overwritten is kept.")
    int resolve(
            @Mixin Chosen chosen,
            @Option(
                            names = "--keep",
                            required = true,
                            paramLabel = "NODE",
                            description = "The node whose rows stay, or later for the one that wrote last.")
                    String keep) {
        return decide(chosen, keep);
    }

    @Command(name = "retry", description = "Try parked rows again, as their own node has them now.")
    int retry(@Mixin Chosen chosen) {
        return decide(chosen, null);
    }

    private int decide(Chosen chosen, @Nullable String keep) {
        if (chosen.ids.isEmpty() != (chosen.all || chosen.table != null)) {
            throw TandemException.refused("BAD_USAGE", "either name the records, or give --all or --table");
        }
        List<ConflictOperations.Verdict> verdicts =
                root.daemon().conflicts().resolve(chosen.job, chosen.ids, chosen.table, keep);
        root.print(
                verdicts,
                verdicts.isEmpty()
                        ? List.of("No row is parked.")
                        : verdicts.stream().map(ConflictText::of).toList());
        return verdicts.stream().allMatch(verdict -> verdict.objection().isEmpty())
                ? TandemCommand.CLEAN
                : TandemCommand.FINDINGS;
    }
}
