package dev.tandem.cli;

import dev.tandem.config.AdHoc;
import dev.tandem.config.Durations;
import dev.tandem.config.NodeSettings;
import dev.tandem.config.SettingsFile;
import dev.tandem.ddl.text.ScriptText;
import dev.tandem.info.InfoLine;
import dev.tandem.job.Check;
import dev.tandem.job.DataDirectory;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Jobs;
import dev.tandem.job.Operations;
import dev.tandem.job.Problem;
import dev.tandem.job.Reloaded;
import dev.tandem.job.ScriptPrinter;
import dev.tandem.job.Teardown;
import dev.tandem.job.Version;
import dev.tandem.job.WaitResult;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Lines;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.DirectionStatus;
import dev.tandem.replicate.Resync;
import dev.tandem.schema.compare.DdlMismatch;
import dev.tandem.schema.compare.DdlReport;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.json.JsonMapper;

/** The command line. Results go to standard output, and failures to standard error as one line. */
@Command(
        name = "tandem",
        description = "Keeps databases in step while both take writes, schema changes included.",
        versionProvider = TandemCommand.Versions.class,
        subcommands = {
            InitCommand.class,
            FlowCommands.Pause.class,
            FlowCommands.Resume.class,
            JobCommand.class,
            CompareCommand.class,
            SyncCommand.class,
            DdlCommand.class,
            ConflictsCommand.class,
            RecoveryCommands.Switchover.class,
            RecoveryCommands.Detach.class,
            RecoveryCommands.Rejoin.class
        },
        footer = {
            "",
            "Examples:",
            "  tandem init --source postgres://tandem@db1/shop --target mysql://tandem@db2/shop",
            "  tandem check --sql -c tandem.yml",
            "  tandem run",
            "  tandem wait shop --timeout 5m",
            "  tandem status --server https://tandem.example.com",
            "  tandem job move -f datamover.xml",
            "  tandem compare data shop",
            "  tandem resync shop orders --from east",
            "",
            "Exit status: 0 clean, 1 findings, 2 could not run."
        })
public final class TandemCommand {
    static final int CLEAN = 0;
    static final int FINDINGS = 1;
    static final int FAILURE = 2;
    private static final Duration POLL = Duration.ofMillis(50);

    static final class Versions implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tandem " + Version.current()};
        }
    }

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Mixin
    private final CommonOptions options = new CommonOptions();

    private final Map<String, String> environment;
    private final Consumer<SettingsFile> daemon;
    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;

    /** {@code daemon} runs the jobs, and returns when the process is told to end. */
    public TandemCommand(
            Map<String, String> environment,
            Consumer<SettingsFile> daemon,
            InputStream in,
            PrintWriter out,
            PrintWriter err) {
        this.in = in;
        this.environment = environment;
        this.daemon = daemon;
        this.out = out;
        this.err = err;
    }

    public int execute(String... arguments) {
        int status = new CommandLine(this)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, given) -> fail(TandemException.refused(
                        "BAD_USAGE",
                        mistake.getMessage() + "; see '"
                                + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'")))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof TandemException known) {
                        return fail(known);
                    }
                    failure.printStackTrace(err);
                    return FAILURE;
                })
                .execute(arguments);
        out.flush();
        err.flush();
        return status;
    }

    private int fail(TandemException failure) {
        DdlReport mismatch = DdlMismatch.reportOf(failure);
        err.println(failure.getMessage());
        print(Problem.of(failure), mismatch == null ? List.of() : DdlReportText.differences(mismatch));
        return failure.nature() == TandemException.Nature.FINDING ? FINDINGS : FAILURE;
    }

    void print(Object result, List<String> lines) {
        if (options.json) {
            out.println(JsonMapper.shared().writeValueAsString(result));
        } else {
            lines.stream().map(Lines::single).forEach(out::println);
        }
    }

    SettingsFile file() {
        return new SettingsFile(options.file, environment);
    }

    Operations daemon() {
        return new ApiClient(remote().<Server>map(url -> Server.Remote.of(url, options.tokenFile, environment))
                .orElseGet(() -> new Server.Local(new DataDirectory(file().dataDir()))));
    }

    Optional<String> remote() {
        return Optional.ofNullable(options.server)
                .or(() -> Optional.ofNullable(environment.get("TANDEM_SERVER")).filter(url -> !url.isBlank()));
    }

    Path configurationFile() {
        return options.file;
    }

    /** Works through the daemon if one answers, and otherwise in this process. Nothing is done twice. */
    <T> T anywhere(Function<Operations, T> work) {
        Operations operations = daemon();
        try {
            operations.status();
        } catch (TandemException e) {
            if (!e.code().equals(Server.NO_DAEMON) || remote().isPresent()) {
                throw e;
            }
            try (Jobs jobs = inProcess()) {
                return work.apply(jobs);
            }
        }
        return work.apply(operations);
    }

    private boolean hasFile() {
        return Files.exists(options.file) || !options.file.equals(CommonOptions.DEFAULT_FILE);
    }

    /** {@code given} is a URL, or a node's name in the configuration. */
    NodeSettings node(String side, String given) {
        if (AdHoc.isUrl(given)) {
            return AdHoc.node(side, given, environment);
        }
        Map<String, NodeSettings> nodes = hasFile() ? file().settings().nodes() : Map.of();
        return Optional.ofNullable(nodes.get(given))
                .orElseThrow(() -> TandemException.refused(
                        "UNKNOWN_NODE",
                        "--" + side + " is neither a URL, such as postgres://user@host/database, nor one of the nodes "
                                + nodes.keySet()));
    }

    Path adHocDataDir() {
        return hasFile()
                ? file().dataDir()
                : Path.of(
                        environment.getOrDefault("XDG_STATE_HOME", System.getProperty("user.home") + "/.local/state"),
                        "tandem");
    }

    Jobs inProcess() {
        return new Jobs(file().settings());
    }

    PrintWriter errors() {
        return err;
    }

    String script(@Nullable Path file) {
        return file == null || file.toString().equals("-") ? ScriptText.read(in, "the input") : ScriptText.read(file);
    }

    ScriptPrinter scriptPrinter() {
        return new ScriptPrinter(out, err, options.json);
    }

    Optional<DefaultRule> defaultsFromEnvironment() {
        return DefaultRule.in(environment);
    }

    /** The verbs that only read a script need no configuration. */
    DefaultRule defaults() {
        return defaultsFromEnvironment().orElseGet(() -> hasFile() ? file().defaults() : DefaultRule.WHOLE_EXPRESSION);
    }

    /** A job that could not run is a failure; one that ran and found something is a finding. */
    static int exitStatus(JobStatus job, boolean clean) {
        boolean couldNotRun = job.state() != JobStatus.State.RUNNING
                && job.state() != JobStatus.State.STARTING
                && !job.problem().startsWith(DdlMismatch.CODE);
        return clean ? CLEAN : couldNotRun ? FAILURE : FINDINGS;
    }

    @Command(name = "run", description = "Run the daemon: start every job and serve HTTP.")
    int run() {
        daemon.accept(file());
        return CLEAN;
    }

    @Command(
            name = "reload",
            description = "Have the daemon read its configuration again. Only the jobs that have changed restart.")
    int reload() {
        Reloaded reloaded = daemon().reload();
        print(
                reloaded,
                Stream.concat(Stream.of("Reloaded."), reloaded.lines().stream().map("  "::concat))
                        .toList());
        return CLEAN;
    }

    @Command(name = "check", description = "List every unmet prerequisite with its fix. Changes nothing.")
    int check(
            @Option(names = "--sql", description = "Print the fixes as the administrator's one-time script.")
                    boolean sql) {
        Check.Report report = remote().isPresent()
                ? daemon().check()
                : Check.run(file().settings().jobs().values());
        if (sql && !options.json) {
            CheckText.script(report).forEach(out::println);
        } else {
            print(report, CheckText.list(report));
        }
        return !report.complete() ? FAILURE : sql || report.findings().isEmpty() ? CLEAN : FINDINGS;
    }

    @Command(name = "status", description = "Show each job's state, lag, and the tables that are not live.")
    int status(@Parameters(paramLabel = "JOB", arity = "0..1") @Nullable String job) {
        List<JobStatus> jobs = job == null ? daemon().status() : List.of(daemon().status(job));
        print(
                jobs,
                jobs.stream().flatMap(status -> StatusText.of(status).stream()).toList());
        return jobs.stream().allMatch(status -> status.clean() || status.state() == JobStatus.State.STOPPED)
                ? CLEAN
                : FINDINGS;
    }

    @Command(
            name = "wait",
            description = "Wait until the first copy is done and all that was committed before now is applied.")
    int await(
            @Parameters(paramLabel = "JOB") String job,
            @Option(
                            names = "--timeout",
                            paramLabel = "TIME",
                            defaultValue = "60s",
                            description = "Such as 500ms, 90s or 5m. Default: 60s")
                    String timeout) {
        Instant deadline = Instant.now().plus(time("--timeout", timeout));
        WaitResult result = awaitWithDaemon(job, deadline);
        boolean clean = result.caughtUp() && result.job().clean();
        boolean ended = result.job().state() == JobStatus.State.FAILED
                || result.job().state() == JobStatus.State.STOPPED
                || result.job().state() == JobStatus.State.READY;
        List<String> lines = new ArrayList<>(
                clean || ended || result.job().state() == JobStatus.State.DONE
                        ? List.of()
                        : List.of(
                                result.caughtUp()
                                        ? "Caught up, but "
                                                + (result.job().healthy()
                                                        ? result.job().directions().stream()
                                                                        .anyMatch(DirectionStatus::paused)
                                                                ? "the job is paused."
                                                                : "DDL events wait for a decision."
                                                        : "tables are out of sync.")
                                        : "Timed out after " + timeout + "."));
        lines.addAll(StatusText.of(result.job()));
        print(result, lines);
        return ended ? exitStatus(result.job(), false) : clean ? CLEAN : FINDINGS;
    }

    static Duration time(String option, String given) {
        return Durations.parse(given)
                .orElseThrow(() -> TandemException.refused(
                        "BAD_USAGE", option + " must be a length of time such as 500ms, 90s or 5m"));
    }

    /** The daemon may still be starting, be restarted meanwhile, or be about to take over. */
    private WaitResult awaitWithDaemon(String job, Instant deadline) {
        Operations operations = daemon();
        while (true) {
            try {
                return operations.await(job, Collections.max(List.of(Duration.between(Instant.now(), deadline), POLL)));
            } catch (TandemException e) {
                if (!Set.of(Server.NO_DAEMON, "JOB_ELSEWHERE").contains(e.code())
                        || Instant.now().isAfter(deadline)) {
                    throw e;
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }

    @Command(
            name = "resync",
            description = "Copy a table again, or all of them. Rows that it overwrites are kept in tandem.conflict.")
    int resync(
            @Parameters(paramLabel = "JOB", index = "0") String job,
            @Parameters(paramLabel = "TABLE", index = "1", arity = "0..1") @Nullable String table,
            @Option(
                            names = "--from",
                            paramLabel = "NODE",
                            description =
                                    "The node whose rows win. Default: the one whose changes were not applied, or else the job's source.")
                    @Nullable
                    String from) {
        Resync.Started started = daemon().resync(job, table, from);
        print(
                started,
                List.of("Copying %s from %s to %s. 'tandem wait %s' returns when that is done."
                        .formatted(
                                table != null && started.tables().size() == 1
                                        ? started.tables().get(0)
                                        : table != null ? String.join(", ", started.tables()) : "every table",
                                started.from(),
                                started.to(),
                                job)));
        return CLEAN;
    }

    @Command(
            name = "teardown",
            description = "Remove Tandem's slots, publications, triggers and schema from the nodes. Your tables stay.")
    int teardown(
            @Parameters(paramLabel = "JOB", arity = "0..1", description = "Default: every job") @Nullable String job,
            @Option(names = "--execute", description = "Do it. Without this, the statements are only shown.")
                    boolean execute) {
        List<Teardown.Step> steps = anywhere(operations -> operations.teardown(job, execute));
        String outcome = steps.isEmpty()
                ? "There is nothing to remove."
                : execute ? "Removed." : "Nothing was changed. Add --execute to run these statements.";
        print(
                steps,
                Stream.concat(steps.stream().map(step -> step.node() + ": " + step.sql()), Stream.of(outcome))
                        .toList());
        return CLEAN;
    }

    @Command(name = "info", description = "Print a job's newest info entries from the repository.")
    int info(
            @Parameters(paramLabel = "JOB") String job,
            @Option(names = "--code", description = "Only those with this code, such as 110E.") @Nullable String code,
            @Option(names = "--limit", defaultValue = "100", description = "How many. Default: 100") int limit) {
        List<InfoLine> lines = anywhere(operations -> operations.ddl().info(job, code, limit));
        print(lines, lines.stream().map(InfoLine::toString).toList());
        return CLEAN;
    }
}
