package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the values that another reader has taken from a row event into changes. */
final class FedTable {
    private static final Map<String, Integer> INTEGERS = Map.of(
            "tinyint", LoggedColumn.TINY,
            "smallint", LoggedColumn.SHORT,
            "mediumint", LoggedColumn.INT24,
            "int", LoggedColumn.LONG,
            "bigint", LoggedColumn.LONGLONG);

    private interface Printer {
        void print(byte[] bytes, int at, int end, Row.Builder row) throws IOException;
    }

    private final List<Printer> printers;
    private final TableShape shape;
    private final TableShape plain;
    private final boolean hasCounters;

    /** Where a change to one of these columns needs the old row. */
    private final int[] telling;

    FedTable(Definition table, Set<String> referredColumns, MySqlNode node, Texts texts) {
        plain = table.shape();
        hasCounters = !node.job().scopes().counted().isEmpty();
        printers = table.columns().stream()
                .map(column -> printer(column, node, texts))
                .toList();
        // The reader does not tell whether a session had turned its foreign keys off.
        shape = referredColumns.isEmpty() ? plain : plain.cascading();
        telling = plain.placesOf(plain.columnNames().stream()
                .filter(name -> plain.keyNames().contains(name)
                        || referredColumns.stream().anyMatch(name::equalsIgnoreCase))
                .toList());
    }

    private static Printer printer(SchemaObject column, MySqlNode node, Texts texts) {
        SqlType type = SqlType.parse(column.text(Attribute.TYPE), Dialect.MYSQL);
        int size = type.name().matches("bit|binary") && !type.arguments().isEmpty()
                ? Integer.parseInt(type.arguments().get(0))
                : 1;
        Integer integer = INTEGERS.get(type.name());
        LoggedColumn logged = switch (type.name()) {
            case "enum" -> logged(LoggedColumn.STRING, LoggedColumn.ENUM, 2);
            case "set" -> logged(LoggedColumn.STRING, LoggedColumn.SET, Long.BYTES);
            case "bit" -> logged(LoggedColumn.BIT, size % Byte.SIZE, size / Byte.SIZE);
            case "binary" -> logged(LoggedColumn.STRING, LoggedColumn.STRING, size);
            case "uuid", "inet6" -> logged(LoggedColumn.STRING, LoggedColumn.STRING, 16);
            case "inet4" -> logged(LoggedColumn.STRING, LoggedColumn.STRING, 4);
            case "json" -> logged(node.server().isMariaDb() ? LoggedColumn.BLOB : LoggedColumn.JSON, 0, 0);
            default -> logged(requireNonNullElse(integer, LoggedColumn.BLOB), 0, 0);
        };
        logged.declared = column.text(Attribute.TYPE);
        logged.unsigned = type.suffix().matches(".*(unsigned|zerofill).*");
        logged.labels = type.name().matches("enum|set") ? Types.labels(type) : List.of();
        logged.binary = logged.type == LoggedColumn.STRING
                || type.name().matches("geometrycollection|vector")
                || Types.of(logged.declared, Dialect.MYSQL).family() == LogicalType.Family.BYTES;
        logged.text = type.name().equals("inet6")
                ? (bytes, at, length) -> node.control()
                        .one(String.class, "SELECT CAST(x'" + HexFormat.of().formatHex(bytes) + "' AS inet6)")
                : column.has(Attribute.COLLATION) ? texts.of(column.text(Attribute.COLLATION)) : Texts.UTF8;
        return switch (logged.type) {
            case LoggedColumn.BIT ->
                (bytes, at, end, row) -> logged.print(
                        ByteBuffer.allocate(Long.BYTES)
                                .putLong(Packet.little(bytes, at, Long.BYTES))
                                .array(),
                        Long.BYTES - (size + 7) / Byte.SIZE,
                        Long.BYTES,
                        row);
            // The column steps over a byte that holds the length.
            case LoggedColumn.STRING -> (bytes, at, end, row) -> logged.print(bytes, at - 1, end, row);
            default -> logged::print;
        };
    }

    private static LoggedColumn logged(int type, int first, int second) {
        return new LoggedColumn(type, new Packet(new byte[] {(byte) first, (byte) second}, 0, 2));
    }

    RowChange change(RowChange.Operation operation, @Nullable Row before, @Nullable Row after) {
        boolean needsOld =
                before != null && (after == null || !before.project(telling).equals(after.project(telling)));
        boolean counts = hasCounters && before != null && !needsOld;
        return new RowChange(
                counts ? plain : shape,
                operation,
                needsOld || counts ? printed(requireNonNull(before)) : null,
                after == null ? null : printed(after));
    }

    private Row printed(Row stored) {
        Row.Builder row = new Row.Builder(stored.size() + 16);
        Row.Cells cells = stored.cells();
        try {
            for (int place = 0; cells.next(); place++) {
                if (cells.hasValue()) {
                    printers.get(place).print(cells.array(), cells.offset(), cells.offset() + cells.length(), row);
                } else {
                    row.addNull();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return row.build();
    }
}
