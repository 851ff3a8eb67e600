package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.CompareSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowCounts;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.TandemException;
import dev.tandem.scan.RangeRunner;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** One comparison of rows, from connecting to its report, and the sync that may follow. */
public final class Comparison {

    /** {@code expectedRows} is an estimate. */
    public record Progress(String activity, long rows, long expectedRows) {}

    private record Task(TableRun table, Part part) {}

    private final JobSettings job;
    private final CompareSettings settings;
    private final Path dataDir;
    private final List<Replicator> replicators;
    private final Probes probes;
    private final Crew crew;

    /** Does not connect yet. */
    public Comparison(JobSettings job, CompareSettings settings, Path dataDir, List<Replicator> replicators) {
        this.job = job;
        this.settings = settings;
        this.dataDir = dataDir;
        this.replicators = replicators;
        this.probes = new Probes(job);
        this.crew = new Crew(settings.maxActive());
    }

    /** An empty file for a sync's statements, where other users cannot read it. */
    public static Path newScript(Path dataDir) {
        try {
            return Files.createTempFile(Workspace.privateDirectory(dataDir.resolve("sync")), "script", ".sql");
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }

    public Progress progress() {
        return crew.progress();
    }

    /** May be called from any thread. What has been found equal so far can be resumed. */
    public void stop() {
        crew.stop();
        probes.close();
    }

    /** A run that is the same as one under way has a folder of its own, and cannot be resumed. */
    public DataReport compare(boolean resume) {
        try (probes) {
            Survey survey = survey();
            String name = survey.fingerprint() + "-" + settings.share().index();
            try (Workspace workspace = Workspace.claim(dataDir, name, resume)
                    .or(() -> Workspace.claim(dataDir, UUID.randomUUID().toString(), false))
                    .orElseThrow()) {
                DataReport report = new Run(
                                survey,
                                workspace,
                                !replicators.isEmpty() || !survey.linkingJobs().isEmpty())
                        .compare();
                workspace.finish();
                return report;
            }
        } catch (DatabaseException e) {
            crew.requireRunning();
            throw e;
        }
    }

    /** It is never resumed, since it would write rows as they were before. */
    public SyncReport sync(SyncOrder order) {
        try (probes) {
            Survey survey = survey();
            Sync sync = new Sync(job, order, replicators, probes, crew, dataDir);
            sync.check(settings, survey);
            try (Workspace workspace = Workspace.claim(
                            dataDir,
                            survey.fingerprint() + "-sync-" + settings.share().index(),
                            false)
                    .orElseThrow(() ->
                            TandemException.refused("JOB_RUNNING", "the same sync is running already; wait for it"))) {
                workspace.finish();
                Run run = new Run(survey, workspace, true);
                return sync.run(run.compare(), run.tables, run::verify);
            }
        } catch (DatabaseException e) {
            crew.requireRunning();
            throw e;
        }
    }

    private Survey survey() {
        return probes.use(both -> {
            Both<Probe.Server> servers = both.map(Probe::server);
            TablePairs found = new TablePairs(job, settings, probes.sites().map(Site::dialect), servers, both);
            Set<String> linking = Survey.linking(both.map(probe -> probe.jobs().keySet()));
            boolean allCarried = found.pairs.stream()
                    .allMatch(pair -> Sync.carrier(pair, replicators).isPresent());
            linking.removeIf(name ->
                    allCarried || replicators.stream().map(Replicator::job).anyMatch(name::equals));
            String fingerprint = DigestUtils.sha256Hex(Stream.concat(
                            Stream.of(
                                    job.name(),
                                    servers.map(Probe.Server::address),
                                    settings.method(),
                                    settings.chunkSize(),
                                    settings.keep(),
                                    settings.tolerance(),
                                    settings.share().count(),
                                    settings.queries(),
                                    job.values()),
                            found.pairs.stream().map(Comparison::signature))
                    .toList()
                    .toString());
            return new Survey(servers, found, linking, fingerprint.substring(0, 16));
        });
    }

    private static String signature(TablePair pair) {
        return List.of(
                        pair.relations().map(Probe.Relation::from),
                        pair.cells()
                                .map(cells -> cells.stream()
                                        .map(cell -> List.of(
                                                cell.column().name(),
                                                cell.column().type(),
                                                cell.column().order()))
                                        .toList()),
                        pair.keys(),
                        pair.scope())
                .toString();
    }

    private final class Run {
        private final Survey survey;
        private final Workspace workspace;
        private final List<TableRun> tables;
        private Workspace.Start start;

        /** With {@code keepsAll}, every row that differs is needed later. */
        Run(Survey survey, Workspace workspace, boolean keepsAll) {
            this.survey = survey;
            this.workspace = workspace;
            TableRun.Shared shared = new TableRun.Shared(
                    settings,
                    probes,
                    workspace,
                    RowCounts.of(outcome -> keepsAll && outcome != RowOutcome.EQUAL && outcome != RowOutcome.TOLERATED
                            ? Long.MAX_VALUE
                            : settings.keep().get(outcome)),
                    crew::sortMemory,
                    crew.rows());
            Both<String> families = survey.servers().map(Probe.Server::hashFamily);
            boolean sameFamily =
                    !families.source().isEmpty() && families.source().equals(families.target());
            List<TablePair> pairs = survey.found().pairs;
            this.tables = probes.use(both -> IntStream.range(0, pairs.size())
                    .mapToObj(number -> new TableRun(number, pairs.get(number), job, shared, both, sameFamily))
                    .toList());
            this.start = workspace.earlier().stream()
                    .flatMap(step -> Stream.ofNullable(step.start()))
                    .findFirst()
                    .orElseGet(this::now);
            workspace.record(new Workspace.Step(start, null, null, null));
        }

        private Workspace.Start now() {
            Both<String> positions = probes.use(both -> both.map(Probe::position));
            return new Workspace.Start(
                    Instant.now().truncatedTo(ChronoUnit.MILLIS), positions.source(), positions.target());
        }

        DataReport compare() {
            crew.begin(
                    "planning",
                    tables.stream()
                                    .mapToLong(table ->
                                            table.pair.relations().source().rows())
                                    .sum()
                            / settings.share().count());
            Set<TableRun> planned = resume();
            crew.run(
                    "planning",
                    tables.stream().filter(table -> !planned.contains(table)).toList(),
                    RangeRunner.UNTIL_DONE,
                    table -> table.attempt(() -> {
                        table.parts(probes.use(table.cutter::parts));
                        workspace.record(new Workspace.Step(null, table.number, table.parts(), null));
                    }));
            crew.run("comparing", open(), RangeRunner.UNTIL_DONE, task -> {
                task.table().compare(task.part(), null);
                PartResult result = task.table().results.get(task.part().ordinal());
                if (result != null
                        && result.spool() == null
                        && result.suspects() + result.counts().tolerated() == 0) {
                    workspace.record(new Workspace.Step(
                            null,
                            task.table().number,
                            null,
                            new Workspace.Done(
                                    task.part().ordinal(),
                                    result.counts().equal(),
                                    result.digests().source(),
                                    result.fetched())));
                }
            });
            return conclude();
        }

        /** Returns the tables whose parts are known. */
        private Set<TableRun> resume() {
            Map<TableRun, Map<Integer, Part>> planned = new HashMap<>();
            for (Workspace.Step step : workspace.earlier()) {
                TableRun table = step.table() == null ? null : tables.get(step.table());
                Workspace.Done done = step.done();
                if (table != null && step.parts() != null) {
                    table.parts(step.parts());
                    planned.put(table, step.parts().stream().collect(Collectors.toMap(Part::ordinal, part -> part)));
                } else if (table != null && done != null) {
                    Part part =
                            requireNonNull(requireNonNull(planned.get(table)).get(done.ordinal()));
                    table.results.put(
                            done.ordinal(), PartResult.equal(part, done.rows(), done.digest(), done.fetched(), true));
                    crew.rows().add(done.rows());
                }
            }
            return planned.keySet();
        }

        /** Compares all parts once more, since a trigger or a cascade may have changed those that were equal. */
        DataReport verify() {
            start = now();
            crew.begin(
                    "comparing again",
                    tables.stream().mapToLong(table -> table.counts().equal()).sum());
            tables.forEach(table -> table.results.clear());
            compareAll(open());
            return conclude();
        }

        private List<Task> open() {
            return tables.stream()
                    .flatMap(table -> table.parts().stream()
                            .filter(part -> !table.results.containsKey(part.ordinal()))
                            .map(part -> new Task(table, part)))
                    .toList();
        }

        private void compareAll(List<Task> tasks) {
            crew.run(
                    "comparing",
                    tasks,
                    RangeRunner.UNTIL_DONE,
                    task -> task.table().compare(task.part(), null));
        }

        private DataReport conclude() {
            compareAll(tables.stream()
                    .flatMap(table -> table.joinStrays().map(part -> new Task(table, part)).stream())
                    .toList());
            replicators.forEach(replicator -> new Recheck(replicator, crew, settings.catchUp(), workspace).run(tables));
            if (!survey.linkingJobs().isEmpty()) {
                new BlindRecheck(survey.linkingJobs(), probes, crew, settings.catchUp())
                        .run(tables.stream()
                                .filter(table ->
                                        Sync.carrier(table.pair, replicators).isEmpty())
                                .toList());
            }
            crew.requireRunning();
            return new Reporter(job, settings).report(survey, tables, start, now());
        }
    }
}
