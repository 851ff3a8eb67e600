package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.config.LoadMethod;
import dev.tandem.config.SchemaHandling;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.ViewQuery;
import dev.tandem.schema.compare.Alterations;
import dev.tandem.schema.compare.DdlComparison;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Decides what a run does with each table and view. It changes nothing, and refuses a job that cannot work. */
final class Planner {
    private static final String INSTEAD = "; copy its rows to a table with to-table";

    private final Choice choice;
    private final JobSettings job;
    private final Loader loader;
    private final Journal journal;
    private final Consumer<String> notes;
    private final List<DdlEvent> later = new ArrayList<>();
    private final Map<TableName, Plan.Task> tasks = new LinkedHashMap<>();
    private final DdlComparison comparison;
    private final Catalog source;
    private final Designs designs;
    private final Needs needs;
    private final Routes routes;

    Planner(Choice choice, Loader loader, Journal journal, Map<String, List<String>> pins, Consumer<String> notes) {
        this.choice = choice;
        this.job = choice.job;
        this.loader = loader;
        this.journal = journal;
        this.notes = notes;
        this.comparison = choice.compare(false, this::wasBegun);
        comparison.report().requireAlike();
        this.source = Carried.catalog(choice, pins, notes);
        this.designs = new Designs(choice, source, loader, notes);
        this.routes = new Routes(choice, source, designs, loader, journal);
        this.needs = new Needs(choice, source, notes);
    }

    private boolean wasBegun(Choice.Item item) {
        return journal.steps().containsKey(Journal.making(job, item.renamed().topName()));
    }

    Plan plan(boolean sameDatabase) {
        choice.ofAllShares.forEach(item -> Rules.check(choice, item, sameDatabase));
        choice.items.stream()
                .filter(item -> item.hasRows() && !item.goesToView())
                .forEach(this::toTable);
        choice.items.stream().filter(Choice.Item::goesToView).forEach(this::toView);
        choice.items.stream().filter(item -> !item.hasRows()).forEach(this::definition);
        loader.check(tasks.values().stream()
                .filter(task -> !task.done())
                .map(Plan.Task::target)
                .toList());
        tasks.keySet().forEach(table -> needs.addSchema(table.schema()));
        return new Plan(
                needs.events(),
                List.copyOf(tasks.values()),
                later.stream().filter(this::isPossible).toList(),
                comparison.report(),
                Carried.pins(
                        choice.items.stream()
                                .filter(Choice.Item::hasRows)
                                .map(Choice.Item::own)
                                .toList(),
                        choice.own.catalog()));
    }

    private void toTable(Choice.Item item) {
        Optional<Located> present = choice.counterpart(item);
        if (present.filter(found -> found.kind() != ObjectKind.TABLE).isPresent()) {
            throw new MisfitException(item.renamed() + " on " + choice.target.name()
                    + " is a view; drop it, or give the copy another name");
        }
        boolean recreates = job.schemaHandling() == SchemaHandling.DROP_AND_RECREATE;
        if (present.isEmpty() || recreates || wasBegun(item)) {
            NewTable table = designs.table(item);
            Plan.Task task = made(item, table, present);
            if (present.isEmpty() || recreates || journal.hasMade(job, task.target())) {
                tasks.put(task.target().name(), task);
                needs.addFor(item.renamed());
                table.later().stream()
                        .filter(event -> !task.done() || !isThere(event))
                        .forEach(later::add);
                return;
            }
        }
        tasks.put(item.renamed().topName(), filled(item, present.orElseThrow()));
    }

    private boolean isThere(DdlEvent event) {
        return choice.target
                .catalog()
                .find(event.subject().topName())
                .filter(table -> event.action() == DdlEvent.Action.CREATE
                        ? choice.family(table).stream()
                                .anyMatch(part ->
                                        part.name().equals(event.object().name())
                                                && part.kind() != ObjectKind.COLUMN
                                                && !part.equals(table.object()))
                        : event.changes().stream()
                                .noneMatch(link -> table.object().differs(link, event.object())))
                .isPresent();
    }

    private Plan.Task made(Choice.Item item, NewTable table, Optional<Located> present) {
        LoadMethod method = Rules.method(item, choice.target.dialect(), true);
        boolean recreates = present.isPresent() && job.schemaHandling() == SchemaHandling.DROP_AND_RECREATE;
        boolean adopts = choice.target.dialect() == Dialect.HIVE
                || (!table.table().object().has(Attribute.PARTITION_BY) && (method != LoadMethod.STAGED || recreates));
        List<Target.Cell> cells = routes.cells(item, table.parts(), name -> {});
        Extractor.Query query = routes.query(item, cells);
        Target target = new Target(
                routes.stage(query, table.table(), cells, adopts),
                table.table(),
                table.parts(),
                present.map(choice::family).orElse(List.of()),
                table.table().topName(),
                recreates ? Target.Fate.RECREATE : Target.Fate.CREATE,
                cells,
                ExistingRows.APPEND,
                List.of(),
                table.before(),
                table.after(),
                item.settings());
        boolean made = present.isPresent() && journal.hasMade(job, target);
        boolean done = made
                && (adopts
                        ? !recreates || !journal.stages().contains(target.stage())
                        : journal.steps().containsKey(Journal.delivered(target)));
        // An earlier try has made the table, but not filled it.
        boolean empty = made && !done && !adopts && !recreates;
        Target remaining = !empty
                ? target
                : new Target(
                        target.stage(),
                        target.table(),
                        target.parts(),
                        target.old(),
                        target.holder(),
                        Target.Fate.FILL,
                        cells,
                        ExistingRows.APPEND,
                        List.of(),
                        List.of(),
                        List.of(),
                        item.settings());
        return new Plan.Task(
                query,
                remaining,
                target,
                adopts || method == LoadMethod.JDBC ? method : LoadMethod.STAGED,
                adopts,
                done);
    }

    private Plan.Task filled(Choice.Item item, Located table) {
        List<SchemaObject> parts =
                new ArrayList<>(choice.target.catalog().children(table.object().id()));
        List<DdlEvent> alterations = job.schemaHandling() != SchemaHandling.ALTER_AND_APPLY
                ? List.of()
                : Alterations.of(
                                comparison.between(item.renamed(), table, item.settings(), false),
                                choice.target.dialect(),
                                notes)
                        .stream()
                        .filter(event -> event.action() != DdlEvent.Action.CREATE
                                || source.columns(item.renamed()).stream()
                                        .anyMatch(column -> column.name()
                                                .equals(event.object().name())))
                        .toList();
        for (DdlEvent event : alterations) {
            parts.remove(event.before().object());
            parts.add(event.object());
            needs.addFor(item.renamed());
        }
        List<Target.Cell> cells = routes.cells(item, parts, name -> {
            if (job.schemaHandling() != SchemaHandling.DONT_APPLY) {
                throw new MisfitException(
                        "%s on %s has no column %s; add it, exclude it, or set schema-handling: alter-and-apply"
                                .formatted(table, choice.target.name(), name));
            }
            notes.accept("column %s of %s is not copied, since %s lacks it"
                    .formatted(name, item.own(), choice.target.name()));
        });
        SchemaObject keyed =
                choice.target.dialect() == Dialect.HIVE ? item.own().object() : table.object();
        List<String> key = keyed.has(Attribute.KEYLESS)
                ? List.of()
                : keyed.has(Attribute.KEY) ? keyed.list(Attribute.KEY) : primaryKey(item);
        return routes.filling(
                item,
                table,
                parts,
                table.topName(),
                cells,
                key,
                alterations,
                item.settings().existingRows());
    }

    private List<String> primaryKey(Choice.Item item) {
        return source.children(item.own().object().id()).stream()
                .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY)
                .flatMap(key -> key.list(Attribute.KEY).stream())
                .toList();
    }

    private void toView(Choice.Item item) {
        Dialect dialect = choice.own.dialect();
        List<Located> tables = ViewQuery.tablesUnder(item.renamed(), choice.renamed.catalog(), dialect);
        if (tables.size() > 1) {
            throw TandemException.refused(
                    "VIEW_DATA", "view " + item.own() + " reads more than one table, " + tables + INSTEAD);
        }
        DdlEvent creation = replacingOrRefusal(item);
        Map<String, ViewQuery.Origin> origins = ViewQuery.origins(item.renamed(), choice.renamed.catalog(), dialect);
        if (origins.isEmpty() || item.own().kind() != ObjectKind.VIEW) {
            throw TandemException.refused(
                    "VIEW_DATA",
                    "view " + item.own() + " shows no table's column as it is, so no rows can be written through it"
                            + INSTEAD);
        }
        TableName holder = tables.get(0).topName();
        Plan.Task moved = tasks.get(holder);
        Located base = moved != null
                ? moved.target().table()
                : choice.target
                        .catalog()
                        .find(holder)
                        .orElseThrow(() -> TandemException.refused(
                                "VIEW_DATA",
                                "view %s rests on %s, which %s lacks; create it there, or add it to the job's tables"
                                        .formatted(item.own(), holder, choice.target.name())));
        LoadMethod method = Rules.method(item, choice.target.dialect(), false);
        needs.addFor(item.renamed());
        if (moved != null && moved.query().where().isEmpty()) {
            notes.accept("the rows of view " + item.own() + " arrive with its table " + holder);
            later.add(creation);
            return;
        }
        List<SchemaObject> baseColumns = moved != null
                ? moved.target().columns()
                : choice.target.catalog().columns(base);
        List<Target.Cell> inBase = storedCells(item, origins, baseColumns);
        List<Target.Cell> cells = inBase.stream()
                .map(cell -> new Target.Cell(
                        cell.from(), cell.type(), cell.to().renamed(cell.from().name())))
                .toList();
        SchemaObject keyed = moved != null ? tables.get(0).object() : base.object();
        List<String> key = (keyed.has(Attribute.KEYLESS) ? List.<String>of() : keyed.list(Attribute.KEY))
                .stream()
                        .map(name -> inBase.stream()
                                .filter(cell -> cell.to().name().equalsIgnoreCase(name))
                                .map(cell -> cell.from().name())
                                .findFirst()
                                .orElse(""))
                        .toList();
        Plan.Task task = routes.filling(
                item,
                creation.subject(),
                inBase.stream().map(Target.Cell::to).toList(),
                holder,
                cells,
                key,
                List.of(creation),
                moved != null ? ExistingRows.MERGE : item.settings().existingRows());
        Target counted = new Target(
                task.target().stage(),
                base,
                baseColumns,
                List.of(),
                holder,
                Target.Fate.FILL,
                inBase,
                ExistingRows.APPEND,
                List.of(),
                List.of(),
                List.of(),
                item.settings());
        tasks.put(
                item.renamed().topName(),
                new Plan.Task(task.query(), task.target(), counted, method, false, task.done()));
    }

    /** The view's columns that show a column of its table as it is, each with that column. */
    private List<Target.Cell> storedCells(
            Choice.Item item, Map<String, ViewQuery.Origin> origins, List<SchemaObject> baseColumns) {
        List<Target.Cell> inBase = new ArrayList<>();
        for (SchemaObject column : source.columns(item.renamed())) {
            baseColumns.stream()
                    .filter(own -> origins.containsKey(column.name())
                            && own.name()
                                    .equalsIgnoreCase(requireNonNull(origins.get(column.name()))
                                            .column()))
                    .filter(own -> !own.has(Attribute.GENERATED_AS)
                            && inBase.stream().noneMatch(cell -> cell.to().equals(own)))
                    .findFirst()
                    .ifPresent(own -> inBase.add(routes.cell(item, column, own)));
        }
        return inBase;
    }

    private DdlEvent replacingOrRefusal(Choice.Item item) {
        try {
            return replacing(item);
        } catch (Untranslatable e) {
            throw TandemException.refused(
                    "VIEW_DATA",
                    "view " + item.own() + " cannot be made on " + choice.target.name() + ": " + e.reason() + INSTEAD);
        }
    }

    private DdlEvent replacing(Choice.Item item) {
        if (choice.counterpart(item)
                .filter(found -> found.kind() != item.own().kind())
                .isPresent()) {
            throw new MisfitException(item.renamed() + " on " + choice.target.name()
                    + " is no view; drop it, or copy the rows to it with to-table");
        }
        Located view = designs.view(item);
        return DdlEvent.create(
                view.with(view.object()
                        .with(Attribute.REPLACES, view.kind() == ObjectKind.VIEW ? List.of("true") : List.of())),
                List.of());
    }

    /** A view without copy-data. One that the target has stays, unless the job replaces. */
    private void definition(Choice.Item item) {
        boolean overwrites = item.settings().existingRows() == ExistingRows.REPLACE
                || job.schemaHandling() == SchemaHandling.DROP_AND_RECREATE;
        boolean isNew = choice.counterpart(item).isEmpty();
        Located view = item.renamed();
        try {
            if (isNew || (overwrites && view.kind() == ObjectKind.VIEW)) {
                later.add(replacing(item));
                needs.addSchema(view.schema());
                needs.addFor(view);
            }
        } catch (Untranslatable e) {
            notes.accept("view " + item.own() + " is not copied: " + e.reason()
                    + "; copy-data with to-table takes its rows");
            return;
        }
        if (choice.own.dialect() == choice.target.dialect()) {
            source.children(view.object().id()).stream()
                    .filter(part -> isNew && part.kind() != ObjectKind.COLUMN)
                    .forEach(part -> later.add(DdlEvent.create(view.part(part), List.of())));
            if (view.object().has(Attribute.POPULATED)) {
                later.add(DdlEvent.alter(view.with(view.object().with(Attribute.POPULATED, List.of())), view));
            }
        }
    }

    private boolean isPossible(DdlEvent event) {
        Optional<TableName> parent = event.kind() == ObjectKind.FOREIGN_KEY
                ? Choice.parentOf(event.object(), choice.target.dialect())
                : Optional.empty();
        boolean possible = parent.map(table -> tasks.containsKey(table)
                        || choice.target.catalog().find(table).isPresent())
                .orElse(true);
        if (!possible) {
            notes.accept("foreign key " + event.subject() + " is left out, since " + choice.target.name()
                    + " has no table " + parent.orElseThrow());
        }
        return possible;
    }
}
