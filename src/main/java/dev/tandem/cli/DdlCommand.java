package dev.tandem.cli;

import static dev.tandem.cli.TandemCommand.CLEAN;
import static dev.tandem.cli.TandemCommand.FINDINGS;

import dev.tandem.config.JobSettings;
import dev.tandem.config.Times;
import dev.tandem.job.DdlHistory;
import dev.tandem.job.JobStatus;
import dev.tandem.job.WaitResult;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.Lines;
import dev.tandem.model.RecordView;
import dev.tandem.model.TandemException;
import dev.tandem.pipeline.Decision;
import dev.tandem.pipeline.ScriptRun;
import dev.tandem.spi.Connector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The verbs under {@code tandem ddl}. */
@Command(
        name = "ddl",
        description = "Read, translate and apply scripts; decide on held events; look at the history.",
        footer = {
            "",
            "Examples:",
            "  tandem ddl split --dialect oracle < upgrade.sql",
            "  tandem ddl translate --from sqlserver --to postgresql schema.sql",
            "  tandem ddl approve shop east.1a2b3c.1",
            "  tandem ddl history shop orders --at 2030-01-31T14:30"
        })
final class DdlCommand {
    private static final String DIALECTS = "mysql, mariadb, oracle, postgresql, sqlserver or teradata.";
    private static final Duration FORWARDING_PATIENCE = Duration.ofSeconds(60);

    /** Which open events a decision is about. */
    static final class Choice {
        @Parameters(paramLabel = "JOB", index = "0")
        String job;

        @Parameters(
                paramLabel = "EVENT",
                index = "1..*",
                description = "An id from 'ddl list'. Without its last part, all events of that transaction.")
        List<String> ids = new ArrayList<>();

        @Option(
                names = "--all",
                description = "Every event that is held or stopped; for retry and skip, those that failed too.")
        boolean all;
    }

    @ParentCommand
    TandemCommand root;

    @Command(name = "split", description = "Print a script's events in the order written. Needs no database.")
    int split(
            @Option(names = "--dialect", required = true, paramLabel = "DIALECT", description = DIALECTS)
                    String dialect,
            @Mixin ScriptOptions options,
            @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: standard input") @Nullable
                    Path file) {
        Dialect from = Dialect.named(dialect);
        DefaultRule defaults = options.defaults().orElseGet(root::defaults);
        return root.scriptPrinter().split(root.script(file), from, defaults) ? CLEAN : FINDINGS;
    }

    @Command(
            name = "translate",
            description = "Print a script's tables, indexes and views in another dialect, and list what is left out.")
    int translate(
            @Option(names = "--from", required = true, paramLabel = "DIALECT", description = DIALECTS) String dialect,
            @Option(names = "--to", required = true, paramLabel = "DIALECT", description = "postgresql.") String target,
            @Mixin ScriptOptions options,
            @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: standard input") @Nullable
                    Path file) {
        Dialect from = Dialect.named(dialect);
        Connector connector = Connector.of(Dialect.named(target));

        DefaultRule defaults = options.defaults().orElseGet(root::defaults);
        return root.scriptPrinter().translate(root.script(file), from, connector, defaults) ? CLEAN : FINDINGS;
    }

    @Command(
            name = "apply",
            description =
                    "Send a script through the job's policy and exits to its source, from where the job forwards it.")
    int apply(
            @Parameters(paramLabel = "JOB", index = "0") String job,
            @Parameters(paramLabel = "FILE", index = "1", description = "- for standard input") Path file,
            @Option(
                            names = {"--dialect", "--from"},
                            paramLabel = "DIALECT",
                            description = DIALECTS + " Default: the node's")
                    @Nullable
                    String dialect,
            @Option(names = "--on", paramLabel = "NODE", description = "Run it on this node instead.") @Nullable
                    String node,
            @Mixin ScriptOptions options) {
        ScriptRun.Script script = new ScriptRun.Script(
                file.toString().equals("-") ? "script" : String.valueOf(file.getFileName()),
                root.script(file),
                dialect == null ? null : Dialect.named(dialect),
                options.defaults().or(root::defaultsFromEnvironment).orElse(null));
        return root.anywhere(operations -> {
            ScriptRun.Report report = operations.ddl().apply(job, script, node);
            List<String> lines = new ArrayList<>(EventText.of(report.events()));
            lines.addAll(report.remarks());
            boolean running = operations.status(job).state() == JobStatus.State.RUNNING;
            WaitResult forwarded = running ? operations.await(job, FORWARDING_PATIENCE) : null;
            boolean troubled = forwarded != null
                    && (!forwarded.caughtUp()
                            || !forwarded.job().clean()
                            || forwarded.job().openEvents() > 0);
            lines.addAll(
                    forwarded == null
                            ? List.of("The job is not running. It forwards these changes when it starts.")
                            : troubled ? StatusText.of(forwarded.job()) : List.of());
            root.print(report, lines);
            return report.clean() && !troubled ? CLEAN : FINDINGS;
        });
    }

    @Command(name = "list", description = "List the events that are held, wait behind one, or have failed.")
    int list(@Parameters(paramLabel = "JOB", arity = "0..1", description = "Default: every job") @Nullable String job) {
        List<RecordView> events = root.anywhere(operations -> (job != null
                        ? Stream.of(job)
                        : operations.status().stream()
                                .filter(each -> each.kind() == JobSettings.Kind.REPLICATE)
                                .map(JobStatus::name))
                .flatMap(name -> operations.ddl().open(name).stream())
                .toList());
        root.print(
                events,
                events.isEmpty()
                        ? List.of("No event is held or has failed.")
                        : events.stream()
                                .map(RecordView::job)
                                .distinct()
                                .flatMap(name -> Stream.concat(
                                        Stream.of(name + ":"),
                                        EventText.of(events.stream()
                                                        .filter(event ->
                                                                event.job().equals(name))
                                                        .toList())
                                                .stream()))
                                .toList());
        return CLEAN;
    }

    @Command(name = "approve", description = "Apply held events, and those that wait behind them.")
    int approve(@Mixin Choice choice) {
        return decide(Decision.APPROVE, choice);
    }

    @Command(name = "retry", description = "Run failed events again; ask the exits again about held ones.")
    int retry(@Mixin Choice choice) {
        return decide(Decision.RETRY, choice);
    }

    @Command(name = "skip", description = "Give events up. A table whose rows then no longer fit goes out of sync.")
    int skip(@Mixin Choice choice) {
        return decide(Decision.SKIP, choice);
    }

    private int decide(Decision decision, Choice choice) {
        if (choice.ids.isEmpty() != choice.all) {
            throw TandemException.refused(
                    "BAD_USAGE", "name the events or give --all; 'tandem ddl list " + choice.job + "' lists them");
        }
        List<RecordView> events =
                root.anywhere(operations -> operations.ddl().decide(choice.job, decision, choice.ids));
        root.print(events, events.isEmpty() ? List.of("There is no such event.") : EventText.of(events));
        return events.stream().anyMatch(event -> event.outcome().isOpen() && event.outcome() != EventOutcome.WAITING)
                ? FINDINGS
                : CLEAN;
    }

    @Command(
            name = "history",
            description = "Show who changed what, where and when, and what became of it on the other node.")
    int history(
            @Parameters(paramLabel = "JOB", index = "0") String job,
            @Parameters(paramLabel = "TABLE", index = "1", arity = "0..1") @Nullable String table,
            @Option(
                            names = {"--at", "--as-of"},
                            paramLabel = "TIME",
                            description = "Print the table as it was then: now, or such as 2030-01-31T14:30 (UTC).")
                    @Nullable
                    String time,
            @Option(names = "--on", paramLabel = "NODE", description = "With --at. Default: the job's source") @Nullable
                    String node,
            @Option(
                            names = "--limit",
                            defaultValue = "1000",
                            description = "How many of the newest events. Default: 1000")
                    int limit) {
        if (time == null) {
            DdlHistory.Report report =
                    root.anywhere(operations -> operations.ddl().history(job, table, limit));
            root.print(
                    report,
                    Stream.concat(
                                    report.events().isEmpty()
                                            ? Stream.of("No DDL so far.")
                                            : EventText.of(report.events()).stream(),
                                    report.versions().stream().map(EventText::of))
                            .toList());
        } else if (table == null) {
            throw TandemException.refused("BAD_USAGE", "--at needs a table; name one behind the job");
        } else {
            DdlHistory.Definition definition =
                    root.anywhere(operations -> operations.ddl().table(job, table, Times.parse(time), node));
            root.print(
                    definition,
                    Stream.concat(
                                    Stream.of("-- " + Lines.single(EventText.of(definition.version()))),
                                    definition.sql().stream().map(sql -> sql + ";"))
                            .flatMap(String::lines)
                            .toList());
        }
        return CLEAN;
    }
}
