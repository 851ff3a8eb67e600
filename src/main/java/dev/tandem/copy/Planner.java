package dev.tandem.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.config.LoadMethod;
import dev.tandem.config.SchemaHandling;
import dev.tandem.ddl.translate.Types;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.Namesakes;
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
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a run does with each table and view. It changes nothing, and refuses a job that cannot work. */
final class Planner {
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
        this.needs = new Needs(choice, source, notes);
    }

    private boolean wasBegun(Choice.Item item) {
        return journal.steps().containsKey(Journal.making(job, item.renamed().topName()));
    }

    Plan plan(boolean sameDatabase) {
        choice.items.forEach(item -> Rules.check(choice, item, sameDatabase));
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

    private List<SchemaObject> family(Located table) {
        return Stream.concat(
                        Stream.of(table.object()),
                        choice.target.catalog().children(table.object().id()).stream())
                .toList();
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
                        ? family(table).stream()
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
        List<Target.Cell> cells = cells(item, table.parts(), name -> {});
        Extractor.Query query = query(item, cells);
        Target target = new Target(
                stage(query, table.table(), cells, adopts),
                table.table(),
                table.parts(),
                present.map(this::family).orElse(List.of()),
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
        List<Target.Cell> cells = cells(item, parts, name -> {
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
        return filling(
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

    private Plan.Task filling(
            Choice.Item item,
            Located table,
            List<SchemaObject> parts,
            TableName holder,
            List<Target.Cell> cells,
            List<String> ownKey,
            List<DdlEvent> before,
            @Nullable ExistingRows mode) {
        List<String> wanted = item.settings().keyColumns().isEmpty()
                ? ownKey
                : item.settings().keyColumns();
        List<String> key = wanted.stream()
                .flatMap(name -> cells.stream()
                        .map(cell -> cell.to().name())
                        .filter(name::equalsIgnoreCase)
                        .limit(1))
                .toList();
        if (mode == ExistingRows.MERGE && (key.isEmpty() || key.size() < wanted.size())) {
            throw TandemException.refused(
                    "MERGE_KEY",
                    table + " on " + choice.target.name()
                            + " has no key among the copied columns to merge by; name one in key-columns");
        }
        Extractor.Query query = query(item, cells);
        Target target = new Target(
                stage(query, table, cells, false),
                table,
                parts,
                choice.counterpart(item).map(this::family).orElse(List.of()),
                holder,
                Target.Fate.FILL,
                cells,
                requireNonNullElse(mode, ExistingRows.APPEND),
                key,
                before,
                List.of(),
                item.settings());
        boolean done = journal.steps().containsKey(Journal.delivered(target));
        if (mode == null && !done && choice.target.catalog().find(holder).isPresent() && loader.hasRows(holder)) {
            throw TandemException.refused(
                    "TARGET_HAS_ROWS",
                    "%s on %s already has rows; set existing-rows to append, merge or replace, or resume a failed run with 'tandem job restart %s'"
                            .formatted(holder, choice.target.name(), job.name()));
        }
        return new Plan.Task(query, target, target, Rules.method(item, choice.target.dialect(), false), false, done);
    }

    /** The target computes its generated columns itself. */
    private List<Target.Cell> cells(Choice.Item item, List<SchemaObject> parts, Consumer<String> missing) {
        List<SchemaObject> columns = source.columns(item.renamed());
        Map<SchemaObject, SchemaObject> partners = Namesakes.of(
                columns,
                parts.stream().filter(part -> part.kind() == ObjectKind.COLUMN).toList(),
                SchemaObject::name);
        columns.stream()
                .filter(column -> !partners.containsKey(column))
                .forEach(column -> missing.accept(column.name()));
        List<Target.Cell> cells = columns.stream()
                .filter(partners::containsKey)
                .map(column -> cell(item, column, requireNonNull(partners.get(column))))
                .filter(cell -> !cell.to().has(Attribute.GENERATED_AS)
                        && !cell.to().text(Attribute.CLAUSES).contains("GENERATED ALWAYS AS ROW"))
                .toList();
        if (cells.isEmpty() && !choice.own.catalog().columns(item.own()).isEmpty()) {
            throw new MisfitException(item.own() + " has no column left to copy; exclude the whole of it");
        }
        return cells;
    }

    private Target.Cell cell(Choice.Item item, SchemaObject column, SchemaObject to) {
        return new Target.Cell(
                designs.withCounter(item.renamed(), column),
                Types.of(column.text(Attribute.TYPE), choice.own.dialect()),
                to);
    }

    /** The bounds of the ranges are stored on the target, so they never come from an excluded column. */
    private Extractor.Query query(Choice.Item item, List<Target.Cell> cells) {
        SchemaObject table = item.own().object();
        List<String> key = table.kind() != ObjectKind.TABLE || table.has(Attribute.KEYLESS)
                ? List.of()
                : table.list(Attribute.KEY);
        Function<SchemaObject, SchemaObject> own =
                column -> requireNonNull(choice.own.catalog().get(column.id()));
        return new Extractor.Query(
                item.own(),
                cells.stream().map(Target.Cell::from).map(own).toList(),
                source.columns(item.renamed()).stream()
                        .filter(column -> key.indexOf(column.name()) == 0)
                        .map(own)
                        .findFirst(),
                Rules.condition(item, choice.own.dialect()));
    }

    /** A stage is only taken up again for the very same rows in the very same shape. */
    private TableName stage(Extractor.Query query, Located table, List<Target.Cell> cells, boolean adopts) {
        return Stages.named(
                job,
                table.schema(),
                String.join(
                                "\0",
                                job.source().name(),
                                query.table().toString(),
                                query.where(),
                                table.toString(),
                                Boolean.toString(adopts))
                        + cells.stream()
                                .map(cell -> List.of(
                                        cell.from().name(),
                                        cell.from().text(Attribute.TYPE),
                                        cell.to().text(Attribute.TYPE)))
                                .toList());
    }

    private void toView(Choice.Item item) {
        Dialect dialect = choice.own.dialect();
        String instead = "; copy its rows to a table with to-table";
        List<Located> tables = ViewQuery.tablesUnder(item.renamed(), choice.renamed.catalog(), dialect);
        if (tables.size() > 1) {
            throw TandemException.refused(
                    "VIEW_DATA", "view " + item.own() + " reads more than one table, " + tables + instead);
        }
        DdlEvent creation;
        try {
            creation = replacing(item);
        } catch (Untranslatable e) {
            throw TandemException.refused(
                    "VIEW_DATA",
                    "view " + item.own() + " cannot be made on " + choice.target.name() + ": " + e.reason() + instead);
        }
        Map<String, ViewQuery.Origin> origins = ViewQuery.origins(item.renamed(), choice.renamed.catalog(), dialect);
        if (origins.isEmpty() || item.own().kind() != ObjectKind.VIEW) {
            throw TandemException.refused(
                    "VIEW_DATA",
                    "view " + item.own() + " shows no table's column as it is, so no rows can be written through it"
                            + instead);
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
                    .ifPresent(own -> inBase.add(cell(item, column, own)));
        }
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
        Plan.Task task = filling(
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
