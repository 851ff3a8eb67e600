package dev.tandem.connector.mysql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's columns as the log describes them in front of its rows. Nothing here comes from today's catalog. */
record TableMap(List<LoggedColumn> columns, List<String> primaryKey) {
    private static final int SIGNS = 1,
            DEFAULT_COLLATION = 2,
            COLLATIONS = 3,
            NAMES = 4,
            SET_LABELS = 5,
            ENUM_LABELS = 6,
            KEY = 8,
            KEY_WITH_PREFIXES = 9,
            DEFAULT_LABEL_COLLATION = 10,
            LABEL_COLLATIONS = 11;

    /** Reads what follows the table's name. Throws {@link IllegalArgumentException} if the rows cannot be read. */
    static TableMap read(Packet event, Texts texts, boolean mariaDb) {
        Packet types = event.part(event.packed());
        Packet metadata = event.part(event.packed());
        List<LoggedColumn> columns = new ArrayList<>();
        while (types.hasMore()) {
            columns.add(new LoggedColumn(types.next(), metadata));
        }
        event.at += (columns.size() + 7) / Byte.SIZE;
        Map<Integer, Packet> fields = new HashMap<>();
        while (event.hasMore()) {
            fields.put(event.next(), event.part(event.packed()));
        }
        Packet names = fields.get(NAMES);
        if (names == null) {
            throw new IllegalArgumentException("the log does not name its columns (binlog_row_metadata was not FULL)");
        }
        columns.forEach(column -> column.name = names.text(names.packed()));
        List<LoggedColumn> signed =
                columns.stream().filter(LoggedColumn::hasSign).toList();
        Optional.ofNullable(fields.get(SIGNS))
                .ifPresent(signs -> IntStream.range(0, signed.size())
                        .forEach(i -> signed.get(i).unsigned =
                                (signs.bytes[signs.at + i / Byte.SIZE] & (0x80 >> i % Byte.SIZE)) != 0));
        collate(
                columns.stream()
                        .filter(column -> column.isString() || (mariaDb && column.type == LoggedColumn.GEOMETRY))
                        .toList(),
                fields.get(DEFAULT_COLLATION),
                fields.get(COLLATIONS),
                texts);
        collate(
                columns.stream()
                        .filter(column -> column.type == LoggedColumn.ENUM || column.type == LoggedColumn.SET)
                        .toList(),
                fields.get(DEFAULT_LABEL_COLLATION),
                fields.get(LABEL_COLLATIONS),
                texts);
        label(columns, LoggedColumn.ENUM, fields.get(ENUM_LABELS));
        label(columns, LoggedColumn.SET, fields.get(SET_LABELS));
        List<String> key = new ArrayList<>();
        for (Packet parts = fields.getOrDefault(KEY, fields.get(KEY_WITH_PREFIXES));
                parts != null && parts.hasMore(); ) {
            key.add(columns.get(parts.packed()).name);
            if (!fields.containsKey(KEY)) {
                parts.packed();
            }
        }
        return new TableMap(columns, key);
    }

    /** The log has either the usual collation with its exceptions, or one for each column. */
    private static void collate(
            List<LoggedColumn> columns, @Nullable Packet usual, @Nullable Packet each, Texts texts) {
        int[] collations = new int[columns.size()];
        if (usual != null) {
            Arrays.fill(collations, usual.packed());
            while (usual.hasMore()) {
                collations[usual.packed()] = usual.packed();
            }
        } else if (each != null) {
            Arrays.setAll(collations, i -> each.packed());
        }
        for (int i = 0; i < collations.length; i++) {
            columns.get(i).binary =
                    collations[i] == Texts.BINARY && columns.get(i).isString();
            columns.get(i).text = texts.of(collations[i]);
        }
    }

    private static void label(List<LoggedColumn> columns, int type, @Nullable Packet lists) {
        for (LoggedColumn column : columns) {
            if (column.type == type && lists != null) {
                column.labels = Stream.generate(() -> lists.part(lists.packed()))
                        .limit(lists.packed())
                        .map(label -> column.text.decode(label.bytes, label.at, label.end - label.at))
                        .toList();
            }
        }
    }
}
