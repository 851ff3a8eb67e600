package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.CompareScope;
import dev.tandem.config.CompareSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.model.DataReport;
import dev.tandem.model.KeyRange;
import dev.tandem.model.TandemException;
import dev.tandem.scan.RangeRunner;
import dev.tandem.spi.Mender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Makes one side's rows equal to the other's: by the replicate job's resync where that carries the table, and otherwise by statements. */
final class Sync {
    private final JobSettings job;
    private final SyncOrder order;
    private final List<Replicator> replicators;
    private final Probes probes;
    private final Crew crew;
    private final Path dataDir;
    private final String from;
    private final String to;

    Sync(JobSettings job, SyncOrder order, List<Replicator> replicators, Probes probes, Crew crew, Path dataDir) {
        this.job = job;
        this.order = order;
        this.replicators = replicators;
        this.probes = probes;
        this.crew = crew;
        this.dataDir = dataDir;
        this.from = (order.fromSource() ? job.source() : job.target()).name();
        this.to = (order.fromSource() ? job.target() : job.source()).name();
    }

    static Optional<Replicator> carrier(TablePair pair, List<Replicator> jobs) {
        return jobs.stream()
                .filter(job -> !Recheck.namesOf(pair, job).isEmpty())
                .findFirst();
    }

    private boolean isCarried(TablePair pair) {
        return carrier(pair, replicators).isPresent();
    }

    /** Refuses, before any row is read, what would write more than its preview shows, or race with a job. */
    void check(CompareSettings settings, Survey survey) {
        if (!settings.queries().isEmpty()) {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    "a sync writes to tables; name a table in the place of the queries, and narrow it with where");
        } else if (order.execute() && !survey.linkingJobs().isEmpty()) {
            throw TandemException.refused(
                    "JOB_IS_SET_UP",
                    "job %1$s is set up on these nodes, and a repair beside it could undo newer writes; run 'tandem sync %1$s --execute', or write a --script"
                            .formatted(survey.linkingJobs().iterator().next()));
        }
        for (TablePair pair : order.execute() ? survey.found().pairs : List.<TablePair>of()) {
            CompareScope scope = pair.scope();
            boolean narrowed = !scope.where().isEmpty()
                    || !scope.key().isEmpty()
                    || settings.share().count() > 1
                    || !scope.ignore().stream()
                            .allMatch(column -> job.replicates()
                                    && job.scopes().of(pair.name()).excludes(column));
            refuseIfCarried(pair, narrowed, "whatever key, ignore, where or a share say here; remove these");
        }
    }

    private void refuseIfCarried(TablePair pair, boolean narrowed, String which) {
        carrier(pair, replicators).filter(any -> narrowed).ifPresent(carrier -> {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    "job %s repairs all columns and rows of %s, %s, or write a --script"
                            .formatted(carrier.job(), pair.name(), which));
        });
    }

    SyncReport run(DataReport before, List<TableRun> all, Supplier<DataReport> verify) {
        List<Mending> tables = mendings(all);
        if (order.script() != null) {
            try (Mender mender = mender()) {
                // What the script leaves out must not count again among what the repair leaves.
                new Repairs(mender, order.execute() ? mendings(all) : tables, crew).write(order.script());
            }
        }
        List<String> keptIn = new ArrayList<>();
        if (order.execute()) {
            tables.forEach(table -> refuseIfCarried(
                    table.run.pair,
                    table.run.counts().tolerated() > 0,
                    "also those that are tolerated; set the tolerances to 0"));
            Map<Boolean, List<Mending>> byCarried =
                    tables.stream().collect(Collectors.partitioningBy(table -> isCarried(table.run.pair)));
            resync(requireNonNull(byCarried.get(true))).ifPresent(keptIn::add);
            if (!requireNonNull(byCarried.get(false)).isEmpty()) {
                try (Mender mender = mender();
                        Overwritten kept = new Overwritten(dataDir, job.name(), to)) {
                    execute(new Repairs(mender, requireNonNull(byCarried.get(false)), crew), kept);
                    keptIn.add(kept.file().toString());
                }
            }
        }
        return new SyncReport(
                from,
                to,
                order.execute(),
                tables.stream().map(Mending::report).toList(),
                String.join(" and ", keptIn),
                before,
                keptIn.isEmpty() ? null : verify.get());
    }

    private List<Mending> mendings(List<TableRun> all) {
        return all.stream()
                .filter(table -> table.counts().differences() > 0)
                .map(table -> new Mending(table, order.fromSource()))
                .toList();
    }

    private static void execute(Repairs repairs, Overwritten kept) {
        try {
            repairs.execute(kept);
        } catch (TandemException e) {
            throw new TandemException(
                    e.nature(),
                    "SYNC_INCOMPLETE",
                    e.getMessage() + "; what has been changed so far is in " + kept.file(),
                    e);
        }
    }

    private Mender mender() {
        return probes.sites().get(!order.fromSource()).mender();
    }

    /** Returns where the overwritten rows are kept. */
    private Optional<String> resync(List<Mending> tables) {
        Set<Replicator> asked = new HashSet<>();
        for (Mending table : tables) {
            Replicator resyncing = carrier(table.run.pair, replicators).orElseThrow();
            asked.add(resyncing);
            List<Optional<KeyRange>> ranges = table.run.results.values().stream()
                    .filter(result -> result.counts().differences() > 0)
                    .map(result -> table.run.cutter.keyRange(result.part()))
                    .toList();
            resyncing.resync(
                    Recheck.namesOf(table.run.pair, resyncing).get(0),
                    ranges.stream().allMatch(Optional::isPresent)
                            ? ranges.stream().map(Optional::orElseThrow).toList()
                            : List.of(),
                    from);
        }
        asked.forEach(resyncing ->
                crew.watch(resyncing, piece -> {}, RangeRunner.UNTIL_DONE).ifPresent(Replicator.Watch::close));
        for (Mending table : tables) {
            Replicator resyncing = carrier(table.run.pair, replicators).orElseThrow();
            Recheck.namesOf(table.run.pair, resyncing).stream()
                    .flatMap(name -> resyncing.trouble(name).stream())
                    .distinct()
                    .forEach(table::remark);
        }
        return tables.stream().findAny().map(any -> "tandem.conflict on " + to);
    }
}
