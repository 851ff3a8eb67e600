package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.CopyShare;
import dev.tandem.config.JobSettings;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.scan.RangeRunner;
import dev.tandem.schema.compare.Side;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.RejectedRows;
import dev.tandem.spi.Site;
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a copy job. All rows first go into stages. A new table appears once it is whole, and the tables that were there before
 * change together in one transaction at the end.
 */
public final class Copy implements AutoCloseable {
    private final JobSettings job;
    private final Progress progress;
    private final Site source;
    private final Site target;
    private volatile TableName journalName;
    private Journal journal = Journal.EMPTY;
    private Set<TableName> leftovers = Set.of();
    private @Nullable Loader control;
    private @Nullable Plan plan;
    private @Nullable Attempts attempts;
    private boolean awaitsRetry;

    /** Does not connect yet. */
    public Copy(JobSettings job, Progress progress) {
        this.job = job;
        this.progress = progress;
        this.source = Site.open(job.source(), job);
        this.target = Site.open(job.target(), job);
        this.journalName = journalIn(TableName.USUAL_SCHEMA);
    }

    private TableName journalIn(String schema) {
        return new TableName(schema, Stages.prefix(job) + "journal");
    }

    private Loader loader() {
        return target.loader(() -> journalName, progress::note);
    }

    private Loader control() {
        if (control == null) {
            control = loader();
            control.lease();
        }
        return control;
    }

    /** The columns that the job's tables and views have now. */
    public Map<String, List<String>> columns() {
        Side own = Choice.describe(job, source);
        return Carried.pins(Choice.chosen(job, own), own.catalog());
    }

    /**
     * Checks the job against both nodes, and changes nothing. Returns {@link #columns}.
     *
     * @param pins the columns as of the job's last edit
     */
    public Map<String, List<String>> plan(boolean resume, Supplier<Map<String, List<String>>> pins) {
        CompletableFuture<Side> own = CompletableFuture.supplyAsync(
                () -> Choice.describe(job, source), task -> new Thread(task, job.name() + " source").start());
        Loader loader = control();
        CopyShare share = job.share();
        leftovers = target.stages();
        leftovers.stream()
                .filter(stage -> (resume || share != null) && stage.name().equals(journalName.name()))
                .findFirst()
                .ifPresent(found -> {
                    journalName = found;
                    journal = new Journal(loader.journal(), leftovers);
                });
        Choice choice = new Choice(job, RangeRunner.resultOf(own), wanted -> Choice.side(job.target(), target, wanted));
        if (share != null) {
            attempts = new Attempts(share, choice);
            attempts.requireAgreement(job);
            if (attempts.continues(journal)) {
                progress.note(attempts.noteOn(journal));
            } else {
                journal = Journal.EMPTY;
            }
        }
        Plan planned = new Planner(choice, loader, journal, pins.get(), progress::note)
                .plan(source.identity().equals(target.identity()));
        planned.tasks().stream()
                .filter(task -> !task.done() && !task.query().where().isEmpty())
                .forEach(task -> source.check(task.query()));
        progress.compared(planned.comparison());
        plan = planned;
        return planned.pins();
    }

    /** Call after {@link #plan}. */
    public void run() {
        Plan planned = requireNonNull(plan);
        boolean sameProduct = source.product().equals(target.product());
        List<TableLoad> loads = planned.tasks().stream()
                .map(task -> new TableLoad(job, task, journal, sameProduct))
                .toList();
        progress.track(loads);
        if (journal.stages().isEmpty()) {
            target.dropStages(leftovers);
            source.dropStages(source.stages());
        }
        Definitions definitions = new Definitions(job, this::loader);
        if (attempts == null || planned.before().isEmpty()) {
            definitions.inAnyOrder(planned.before(), control());
        } else {
            control().alone(() -> definitions.inAnyOrder(Needs.stillMissing(planned.before(), target), control()));
        }
        if (journal.stages().isEmpty() && !loads.isEmpty()) {
            journalName = journalIn(loads.get(0).target.stage().schema());
            requireSchemas(planned, definitions);
            control().createJournal();
            if (attempts != null) {
                control().record(attempts.opening());
            }
        }
        List<TableLoad> open = loads.stream().filter(load -> !load.task.done()).toList();
        try {
            load(open);
            publish(open.stream().filter(load -> !load.task.appearsAtOnce()).toList());
        } catch (RejectedRows e) {
            discard(open.stream().map(load -> load.target).filter(e::concerns).toList());
            throw e;
        }
        definitions.finish(planned.later(), control());
        definitions.errors().forEach(progress::error);
        if (!job.ddl().suppressErrors() && !definitions.errors().isEmpty()) {
            throw TandemException.refused(
                    "DDL_FAILED",
                    definitions.errors().get(0) + ", and suppress-errors is off; mend that, and restart the job");
        } else if (!loads.isEmpty() && !journal.isFinished()) {
            // A share's retry must try the refused objects again: a run that began anew would take their tables as
            // whole.
            awaitsRetry = attempts != null && !definitions.errors().isEmpty();
            control().recordDurably(awaitsRetry ? "refusals " + UUID.randomUUID() : Journal.FINISHED);
        }
    }

    private static void requireSchemas(Plan planned, Definitions definitions) {
        planned.before().stream()
                .filter(event -> event.kind() == ObjectKind.SCHEMA)
                .flatMap(event -> definitions.errors().stream().filter(error -> error.startsWith(event + " ")))
                .findFirst()
                .ifPresent(error -> {
                    throw TandemException.refused("DDL_FAILED", error + "; create it, or let the job's user do so");
                });
    }

    private void discard(List<Target> rejected) {
        target.dropStages(rejected.stream().map(Target::stage).toList());
        source.dropStages(source.stages().stream()
                .filter(stage -> rejected.stream()
                        .anyMatch(each -> stage.name()
                                .equals(Stages.beside(each.stage(), "source").name())))
                .toList());
    }

    private void load(List<TableLoad> loads) {
        List<TableLoad> staging = loads.stream()
                .filter(load -> load.target.settings().stagesOnSource())
                .toList();
        Set<TableName> present = staging.isEmpty() ? Set.of() : source.stages();
        staging.forEach(load -> load.stageOnSource(source, present));
        try (Extractor extractor =
                source.extractor(loads.stream().map(TableLoad::sourceTable).toList(), job.copyWorkers())) {
            // The largest go first, so that their keys are built while the others load.
            List<TableLoad.Part> parts = loads.stream()
                    .flatMap(load -> load.prepare(extractor, target, control(), journal).stream())
                    .sorted(Comparator.comparingLong(part -> -part.table().expectedRows()))
                    .toList();
            RangeRunner.run(
                    parts, extractor.readers(), RangeRunner.UNTIL_DONE, () -> new Worker(extractor.reader(), loader()));
        }
    }

    private record Worker(Extractor.Reader reader, Loader loader) implements RangeRunner.Worker<TableLoad.Part> {
        @Override
        public void run(TableLoad.Part part) {
            TableLoad table = part.table();
            try {
                table.run(part, reader, loader);
            } catch (DatabaseException | MisfitException e) {
                String text = e.getMessage().substring(e.code().length() + ": ".length()) + ", while copying "
                        + table.task.query().table();
                boolean afterLoad = table.isLoaded()
                        && e instanceof DatabaseException error
                        && error.kind() == DatabaseException.Kind.DATA;
                throw afterLoad
                        ? new RejectedRows(e.code(), text, table.target.name())
                        : new TandemException(e.nature(), e.code(), text, e);
            }
        }

        @Override
        public void close() {
            reader.close();
            loader.close();
        }
    }

    private void publish(List<TableLoad> loads) {
        if (loads.isEmpty()) {
            return;
        }
        Loader loader = control();
        List<TableLoad> delivered =
                loads.stream().filter(load -> !load.task.adopts()).toList();
        List<Target> made = loads.stream()
                .filter(load -> load.target.fate() != Target.Fate.FILL)
                .map(load -> load.task.adopts()
                        ? load.target
                        : load.target.stagedIn(Stages.beside(load.target.stage(), "new")))
                .toList();
        target.dropStages(made.stream()
                .map(Target::stage)
                .filter(stage ->
                        stage.name().endsWith("_new") && journal.stages().contains(stage))
                .toList());
        loader.transaction(() -> {
            for (TableLoad load : loads) {
                if (!journal.steps().isEmpty()) {
                    load.forgetIntent(loader);
                }
                loader.record(load.intent());
            }
            made.stream()
                    .filter(table -> table.stage().name().endsWith("_new"))
                    .forEach(table -> loader.createStage(table, true, false));
            if (!made.isEmpty()) {
                loader.adopt(made);
            }
            delivered.stream()
                    .map(load -> load.target)
                    .filter(table ->
                            table.fate() == Target.Fate.FILL && !table.before().isEmpty())
                    .forEach(table -> loader.define(table.before()));
            if (!delivered.isEmpty()) {
                loader.deliver(delivered.stream()
                        .collect(
                                Collectors.toMap(load -> load.target, TableLoad::rows, Long::sum, LinkedHashMap::new)));
                loader.record(delivered.stream()
                        .collect(Collectors.toMap(load -> Journal.delivered(load.target), load -> "yes")));
            }
            loads.forEach(load -> loader.advanceCounters(load.task.counted()));
        });
        loads.forEach(TableLoad::published);
    }

    /** Removes the job's working tables from both nodes, the journal first. That of a share which has just run may have to stay. */
    public void clear() {
        control();
        boolean keepsJournal = awaitsRetry || (attempts != null && attempts.keepsJournal());
        target.dropStages(target.stages().stream()
                .filter(stage -> !(keepsJournal && stage.name().equals(journalName.name())))
                .sorted(Comparator.comparing(stage -> !stage.name().equals(journalName.name())))
                .toList());
        source.dropStages(source.stages());
    }

    /** May be called from any thread, and ends the run. */
    @Override
    public void close() {
        source.close();
        target.close();
    }
}
