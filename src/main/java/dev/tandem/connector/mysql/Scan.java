package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Bytes;
import dev.tandem.model.KeyRange;
import dev.tandem.spi.Snapshot;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a table's rows, and cuts it into ranges. */
final class Scan {
    private static final int ROWS_AT_ONCE = 256;

    private Scan() {}

    /** {@code from} is all that follows the columns. */
    static Snapshot.Lines lines(Link link, List<Codec> columns, String from) {
        ResultSet rows = link.call(connection -> {
            java.sql.Statement statement = connection.createStatement();
            statement.setEscapeProcessing(false);
            statement.setFetchSize(ROWS_AT_ONCE);
            return statement.executeQuery(
                    columns.stream().map(Codec::selected).collect(joining(", ", "SELECT ", from)));
        });
        Bytes line = new Bytes(1024);
        Link.Work<Boolean> advance = connection -> {
            line.clear();
            boolean more = rows.next();
            for (int place = 1; more && place <= columns.size(); place++) {
                byte[] text = columns.get(place - 1).bytes(rows, place);
                if (text == null) {
                    TextLines.writeNull(line);
                } else {
                    TextLines.writeValue(text, 0, text.length, line);
                }
                line.add(place < columns.size() ? '\t' : '\n');
            }
            return more;
        };
        return () -> link.call(advance) ? Arrays.copyOf(line.array(), line.size()) : null;
    }

    /** Walks a key in steps of so many rows. */
    static List<KeyRange> ranges(Link link, String table, Codec column, long step) {
        List<String> bounds = new ArrayList<>();
        for (boolean more = true; more; ) {
            more = bounds.addAll(link.jdbc()
                    .query(
                            "SELECT " + column.selected() + " FROM " + Quote.name(table)
                                    + (bounds.isEmpty()
                                            ? ""
                                            : " WHERE " + column.quoted() + " > "
                                                    + column.literal(bounds.get(bounds.size() - 1)))
                                    + " ORDER BY " + column.quoted() + " LIMIT 1 OFFSET " + step,
                            (row, number) -> requireNonNull(column.read(row, 1))));
        }
        return KeyRange.between(column.name(), bounds);
    }
}
