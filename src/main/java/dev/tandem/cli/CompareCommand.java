package dev.tandem.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.compare.Shares;
import dev.tandem.config.JobDefinition;
import dev.tandem.config.ObjectSettings;
import dev.tandem.copy.Comparisons;
import dev.tandem.job.DataOperations;
import dev.tandem.job.JobOperations;
import dev.tandem.job.Jobs;
import dev.tandem.model.DataReport;
import dev.tandem.model.Dialect;
import dev.tandem.model.TandemException;
import dev.tandem.schema.compare.DdlReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import tools.jackson.databind.json.JsonMapper;

/** The verbs under {@code tandem compare}. */
@Command(
        name = "compare",
        description = "Compare two sides. Changes nothing.",
        footer = {
            "",
            "Examples:",
            "  tandem compare data shop --html report.html",
            "  tandem compare data --source postgres://app@db1/shop --target mysql://app@db2/shop --table orders",
            "  tandem compare ddl shop",
            "  tandem compare ddl --source-ddl prod.sql --target-ddl test.sql --dialect teradata",
            "  tandem compare ddl --source-ddl schema.sql --dialect mysql --target west"
        })
final class CompareCommand {
    /** One side. */
    static final class Sides {
        @Option(names = "--source", paramLabel = "NODE", description = "A node, where no job is named.")
        @Nullable
        String source;

        @Option(names = "--target", paramLabel = "NODE")
        @Nullable
        String target;

        @Option(names = "--source-ddl", paramLabel = "FILE", description = "A script in the place of the node.")
        @Nullable
        Path sourceScript;

        @Option(names = "--target-ddl", paramLabel = "FILE")
        @Nullable
        Path targetScript;

        @Option(
                names = "--dialect",
                paramLabel = "DIALECT",
                description = "That of the scripts: mysql, mariadb, oracle, postgresql, sqlserver or teradata.")
        @Nullable
        String dialect;

        @Option(names = "--target-dialect", paramLabel = "DIALECT", description = "If the target's script has another.")
        @Nullable
        String targetDialect;

        @Option(
                names = "--map",
                description = "The map, or the tablespace, that the target's tables must have, where no job is named.")
        String map = "";

        @Option(names = "--colocate", description = "Likewise their colocation name.")
        String colocate = "";
    }

    @ParentCommand
    TandemCommand root;

    @Command(
            name = "ddl",
            description =
                    "List how the definitions of a job's tables, or of two nodes or scripts, differ, with the ALTER for each.")
    int ddl(@Mixin JobChoice job, @Mixin Sides sides) {
        DdlReport report = compare(job, sides);
        root.print(report, DdlReportText.of(report));
        return report.differences().isEmpty() ? TandemCommand.CLEAN : TandemCommand.FINDINGS;
    }

    @Command(
            name = "data",
            sortOptions = false,
            description =
                    "Find the rows that differ between a job's nodes, or any two databases, while both take writes.")
    int data(
            @Mixin DataOptions options,
            @Option(
                            names = "--restart",
                            description = "Begin anew, and do not resume a run that was killed within the last hour.")
                    boolean restart,
            @Mixin ReportFiles files) {
        files.requireWritable(null);
        DataOperations.Task task = options.run(
                root,
                (operations, job) -> operations.compare(job, options.settings(), !restart),
                (operations, ended) -> {});
        return show(requireNonNull(task.report()), !options.keep.isEmpty(), files);
    }

    @Command(name = "merge", description = "Add the JSON reports of a comparison's shares up to one.")
    int merge(@Parameters(paramLabel = "REPORT", arity = "1..*") List<Path> reports, @Mixin ReportFiles files) {
        return show(Shares.merge(reports.stream().map(ReportFiles::read).toList()), false, files);
    }

    private int show(DataReport report, boolean allRows, ReportFiles files) {
        root.print(report, DataText.of(report, allRows));
        files.write(report);
        return exitStatus(report);
    }

    static int exitStatus(DataReport report) {
        return report.verdict() == DataReport.Verdict.EQUAL ? TandemCommand.CLEAN : TandemCommand.FINDINGS;
    }

    private DdlReport compare(JobChoice job, Sides sides) {
        Comparisons.Script source = script(sides.sourceScript, sides.dialect);
        Comparisons.Script target =
                script(sides.targetScript, sides.targetDialect != null ? sides.targetDialect : sides.dialect);
        boolean adHoc = sides.source != null || sides.target != null || !(sides.map + sides.colocate).isEmpty();
        if (job.isGiven()
                ? adHoc
                : (source == null) == (sides.source == null) || (target == null) == (sides.target == null)) {
            throw TandemException.refused(
                    "BAD_USAGE",
                    "name a job, or else each side once: --source or --source-ddl, and --target or --target-ddl");
        } else if (!job.isGiven() && source != null && target != null) {
            return Comparisons.of(source, target, ObjectSettings.placed(sides.map, sides.colocate));
        } else if (job.name != null && job.file == null && source == null && target == null) {
            String name = job.name;
            return root.anywhere(operations -> operations.jobs().compareDdl(name));
        }
        try (Jobs jobs = root.inProcess()) {
            return Comparisons.of(
                    jobs.settingsOf(job.isGiven() ? job.request() : request(sides)), source, target, true);
        }
    }

    private static JobOperations.Request request(Sides sides) {
        String one = requireNonNull(sides.source != null ? sides.source : sides.target);
        Map<String, String> job = Map.of(
                "kind",
                "compare",
                "source",
                requireNonNullElse(sides.source, one),
                "target",
                requireNonNullElse(sides.target, one),
                "map",
                sides.map,
                "colocate",
                sides.colocate);
        return new JobOperations.Request(
                null,
                new JobDefinition.Given(
                        "compare-ddl", "the command line", JsonMapper.shared().writeValueAsBytes(job)));
    }

    private Comparisons.@Nullable Script script(@Nullable Path file, @Nullable String dialect) {
        if (file != null && dialect == null) {
            throw TandemException.refused("BAD_USAGE", "a script needs --dialect; add it");
        }
        return file == null
                ? null
                : new Comparisons.Script(
                        String.valueOf(file.getFileName()), root.script(file), Dialect.named(requireNonNull(dialect)));
    }
}
