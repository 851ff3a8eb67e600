package dev.tandem.connector.mysql;

import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns a table's row images into changes. */
final class LoggedTable {
    private static final Pattern HIDDEN = Pattern.compile("DB_ROW_HASH_\\d+|row_start|row_end");
    /** A current row of a system-versioned table ends at the last second that a timestamp can hold. */
    private static final long END_OF_TIME = Integer.MAX_VALUE;

    private final LoggedColumn[] columns;
    private final int[] shown;
    private final int[] key;
    private final int[] referred;
    private final int rowEnd;
    private final TableShape shape;
    private final TableShape cascading;
    private final Image before;
    private final Image after;

    /** Where each value of one row starts and ends; a NULL starts nowhere. */
    private final class Image {
        final int[] starts = new int[columns.length];
        final int[] ends = new int[columns.length];
        byte[] bytes = new byte[0];
        int size;

        void locate(Packet rows) {
            bytes = rows.bytes;
            int nulls = rows.at;
            rows.at += (columns.length + 7) / Byte.SIZE;
            for (int i = 0; i < columns.length; i++) {
                boolean isNull = (bytes[nulls + i / Byte.SIZE] >> i % Byte.SIZE & 1) != 0;
                starts[i] = isNull ? 0 : rows.at;
                rows.at = isNull ? rows.at : columns[i].end(bytes, rows.at);
                ends[i] = isNull ? 0 : rows.at;
            }
            size = rows.at - nulls;
        }

        boolean differs(Image other, int[] places) {
            for (int i : places) {
                if (!Arrays.equals(bytes, starts[i], ends[i], other.bytes, other.starts[i], other.ends[i])) {
                    return true;
                }
            }
            return false;
        }

        boolean isCurrent() {
            return rowEnd < 0 || Packet.big(bytes, starts[rowEnd], 4) >= END_OF_TIME;
        }

        Row row() throws IOException {
            Row.Builder row = new Row.Builder(size + 10 * shown.length);
            for (int i : shown) {
                if (ends[i] == 0) {
                    row.addNull();
                } else {
                    columns[i].print(bytes, starts[i], ends[i], row);
                }
            }
            return row.build();
        }
    }

    /**
     * @param known the table's definition, which is only trusted as far as the log agrees with it
     * @param referredColumns those that foreign keys with actions refer to
     */
    LoggedTable(
            String name,
            TableMap map,
            Optional<Definition> known,
            Set<String> referredColumns,
            UnaryOperator<String> addresses) {
        columns = map.columns().toArray(LoggedColumn[]::new);
        List<String> names = map.columns().stream().map(column -> column.name).toList();
        Function<String, Optional<SchemaObject>> declared =
                column -> known.flatMap(table -> table.part(ObjectKind.COLUMN, column));
        for (LoggedColumn column : columns) {
            column.declared = declared.apply(column.name)
                    .map(found -> found.text(Attribute.TYPE))
                    .orElse("");
            column.text = column.declared.equals("inet6")
                    ? (bytes, at, length) -> addresses.apply(HexFormat.of().formatHex(bytes))
                    : column.text;
        }
        shown = IntStream.range(0, columns.length)
                .filter(i -> known.isEmpty()
                        || !columns[i].declared.isEmpty()
                        || !HIDDEN.matcher(names.get(i)).matches())
                .toArray();
        rowEnd = known.filter(Definition::isVersioned)
                .map(table -> names.indexOf(table.columns().stream()
                        .filter(column -> column.text(Attribute.CLAUSES).matches("(?i).*ROW END.*"))
                        .map(SchemaObject::name)
                        .findFirst()
                        .orElse("row_end")))
                .orElse(-1);
        List<TableShape.Column> visible = Arrays.stream(shown)
                .mapToObj(i -> new TableShape.Column(names.get(i), columns[i].logical()))
                .toList();
        Optional<SchemaObject> table =
                known.map(Definition::table).filter(found -> names.containsAll(found.list(Attribute.KEY)));
        List<String> keyNames = table.map(found -> found.list(Attribute.KEY))
                .orElse(visible.stream()
                        .map(TableShape.Column::name)
                        .filter(column ->
                                map.primaryKey().isEmpty() || map.primaryKey().contains(column))
                        .toList());
        shape = new TableShape(
                known.map(Definition::id).orElse(name),
                new TableName(Server.SCHEMA, name),
                visible,
                keyNames,
                table.map(found -> found.has(Attribute.KEYLESS))
                        .orElse(map.primaryKey().isEmpty()));
        key = keyNames.stream().mapToInt(names::indexOf).toArray();
        referred = IntStream.range(0, columns.length)
                .filter(i -> referredColumns.stream().anyMatch(names.get(i)::equalsIgnoreCase))
                .toArray();
        cascading = referred.length == 0 ? shape : shape.cascading();
        before = new Image();
        after = new Image();
    }

    TableShape shape() {
        return shape;
    }

    /** MariaDB logs a sequence as a table of one row. */
    boolean isSequence() {
        return columns[0].name.equals("next_not_cached_value");
    }

    /** With {@code oldRows}, each update brings its old row. */
    void read(RowsEvent event, boolean oldRows, Consumer<RowChange> sink) throws IOException {
        TableShape table = event.checked ? cascading : shape;
        for (Packet rows = event.rows(); rows.hasMore(); ) {
            before.locate(rows);
            if (event.operation == RowChange.Operation.UPDATE) {
                after.locate(rows);
            }
            if (!before.isCurrent()) {
                continue;
            }
            if (event.operation == RowChange.Operation.INSERT) {
                sink.accept(RowChange.insert(table, before.row()));
            } else if (event.operation == RowChange.Operation.DELETE || !after.isCurrent()) {
                sink.accept(RowChange.delete(table, before.row()));
            } else {
                boolean needsOld = before.differs(after, key) || (event.checked && before.differs(after, referred));
                sink.accept(new RowChange(
                        oldRows && !needsOld ? shape : table,
                        RowChange.Operation.UPDATE,
                        needsOld || oldRows ? before.row() : null,
                        after.row()));
            }
        }
    }
}
