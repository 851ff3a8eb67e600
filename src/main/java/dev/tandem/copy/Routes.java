package dev.tandem.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.ddl.text.Fragments;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.Namesakes;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way of one object's rows: which column goes to which, by what query, and through which stage. */
final class Routes {
    private final Choice choice;
    private final JobSettings job;
    private final Catalog source;
    private final Designs designs;
    private final Loader loader;
    private final Journal journal;

    Routes(Choice choice, Catalog source, Designs designs, Loader loader, Journal journal) {
        this.choice = choice;
        this.job = choice.job;
        this.source = source;
        this.designs = designs;
        this.loader = loader;
        this.journal = journal;
    }

    Plan.Task filling(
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
                choice.counterpart(item).map(choice::family).orElse(List.of()),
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
    List<Target.Cell> cells(Choice.Item item, List<SchemaObject> parts, Consumer<String> missing) {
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
                .filter(cell -> !cell.to().isComputed())
                .toList();
        if (cells.isEmpty() && !choice.own.catalog().columns(item.own()).isEmpty()) {
            throw new MisfitException(item.own() + " has no column left to copy; exclude the whole of it");
        }
        return cells;
    }

    Target.Cell cell(Choice.Item item, SchemaObject column, SchemaObject to) {
        return new Target.Cell(
                designs.withCounter(item.renamed(), column),
                Types.of(column.text(Attribute.TYPE), choice.own.dialect()),
                to);
    }

    /** The bounds of the ranges are stored on the target, so they never come from an excluded column. */
    Extractor.Query query(Choice.Item item, List<Target.Cell> cells) {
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
                Fragments.enclosed(
                        item.settings().where(), choice.own.dialect(), item.own() + " has a where", "condition"));
    }

    /** A stage is only taken up again for the very same rows in the very same shape. */
    TableName stage(Extractor.Query query, Located table, List<Target.Cell> cells, boolean adopts) {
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
}
