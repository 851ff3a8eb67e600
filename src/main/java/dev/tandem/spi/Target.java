package dev.tandem.spi;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.ObjectSettings;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Map;

/**
 * Where the rows of one source table or view go, in the target's dialect.
 *
 * @param table the table or view as it will be
 * @param parts those of a table that is to be made, or else those that it has; for a view, its holder's column behind each cell
 * @param old the table or view that has the name now, followed by its parts; none if there is none
 * @param holder the table in which the rows end up, which for a view is another one
 * @param before the events that a table which is to be made needs before it, or else those that alter it
 * @param after the events that such a table needs before it gets rows
 */
public record Target(
        TableName stage,
        Located table,
        List<SchemaObject> parts,
        List<SchemaObject> old,
        TableName holder,
        Fate fate,
        List<Cell> cells,
        ExistingRows mode,
        List<String> key,
        List<DdlEvent> before,
        List<DdlEvent> after,
        ObjectSettings settings) {

    public enum Fate {
        CREATE,
        RECREATE,
        FILL
    }

    /** One value of each row: the source's column, what it can hold, and the target's column. */
    public record Cell(SchemaObject from, LogicalType type, SchemaObject to) {}

    public TableName name() {
        return table.topName();
    }

    public List<SchemaObject> columns() {
        return parts.stream().filter(part -> part.kind() == ObjectKind.COLUMN).toList();
    }

    public List<String> cellNames() {
        return cells.stream().map(cell -> cell.to().name()).toList();
    }

    /** The columns of a stage that only passes rows on: they hold and compare values as the target's do, and demand nothing. */
    public List<SchemaObject> stagedColumns() {
        return cells.stream()
                .map(Cell::to)
                .map(column -> SchemaObject.named(ObjectKind.COLUMN, column.name())
                        .with(Map.of(
                                Attribute.TYPE,
                                column.list(Attribute.TYPE),
                                Attribute.COLLATION,
                                column.list(Attribute.COLLATION))))
                .toList();
    }

    public Target stagedIn(TableName other) {
        return new Target(other, table, parts, old, holder, fate, cells, mode, key, before, after, settings);
    }
}
