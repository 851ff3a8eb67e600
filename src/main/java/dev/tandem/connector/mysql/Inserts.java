package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Row;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes rows with statements of many rows each. */
final class Inserts {
    private static final int STATEMENT_CHARACTERS = 256 << 10;
    /** The most bytes of UTF-8 for one of Java's characters. */
    private static final int BYTES_PER_CHARACTER = 3;

    /** Well below the number of warnings that a session keeps. */
    private static final int MOST_ERROR_VALUES = 1000;

    /** The warning about VALUES(), which MariaDB has no replacement for. */
    private static final int DEPRECATED = 1287;

    private final Link link;
    private final MySqlNode node;
    private final List<Optional<Codec>> cells;
    private final String start;
    private final String end;
    private final StringBuilder sql = new StringBuilder();
    private int errorValues;

    /** {@code end} follows the values. */
    Inserts(Link link, MySqlNode node, String table, List<Optional<Codec>> cells, String end) {
        this.link = link;
        this.node = node;
        this.cells = cells;
        this.start = "INSERT INTO " + table
                + cells.stream().flatMap(Optional::stream).map(Codec::quoted).collect(joining(", ", " (", ") VALUES "));
        this.end = end;
    }

    /** Returns how many there were. */
    long addAll(Snapshot.Lines rows) {
        long count = 0;
        for (byte[] line = rows.next(); line != null; line = rows.next()) {
            add(TextLines.read(line, 0));
            count++;
        }
        flush();
        return count;
    }

    void add(Row row) {
        int rowStart = sql.length();
        sql.append(rowStart == 0 ? start : ",").append('(');
        int valuesStart = sql.length();
        Row.Cells values = row.cells();
        for (Optional<Codec> cell : cells) {
            if (values.next() && cell.isPresent()) {
                String value = values.text();
                sql.append(sql.length() == valuesStart ? "" : ",").append(literal(cell.get(), value, node));
                errorValues += value != null && cell.get().isErrorValue(value) ? 1 : 0;
            }
        }
        sql.append(')');
        if (sql.length() >= STATEMENT_CHARACTERS || errorValues >= MOST_ERROR_VALUES) {
            flush();
        }
    }

    static String literal(Codec column, @Nullable String value, MySqlNode node) {
        try {
            return column.literal(value);
        } catch (Codec.Unfit e) {
            throw Errors.unfit(node.name(), requireNonNull(e.getMessage()));
        }
    }

    /** The server hangs up on a statement that is too long, which would look like an outage. */
    static String sendable(String statement, MySqlNode node) {
        long most = node.server().largestPacket();
        if ((long) statement.length() * BYTES_PER_CHARACTER > most && statement.getBytes(UTF_8).length >= most - 1) {
            throw Errors.unfit(node.name(), "a row is larger than max_allowed_packet; raise that");
        }
        return statement;
    }

    void flush() {
        if (sql.isEmpty()) {
            return;
        }
        String statement = sql.append(end).toString();
        int expectedWarnings = errorValues;
        sql.setLength(0);
        errorValues = 0;
        if (expectedWarnings == 0) {
            link.execute(sendable(statement, node));
        } else {
            executeLeniently(sendable(statement, node), expectedWarnings);
        }
    }

    /** Each of an enum's error values gives one warning. Any further one is a value that strict mode would have refused. */
    private void executeLeniently(String statement, int expectedWarnings) {
        // MySQL keeps enough warnings anyway, and only lets an administrator change that.
        link.execute("SET /*M! max_error_count = 65535, */ sql_mode = "
                + Quote.text(Connections.STRICT_MODE.replace("STRICT_ALL_TABLES,", "")));
        try {
            link.execute(statement);
            long warnings = link.jdbc().query("SHOW WARNINGS", (row, number) -> row.getInt("Code")).stream()
                    .filter(code -> code != DEPRECATED)
                    .count();
            if (warnings > expectedWarnings) {
                throw Errors.unfit(node.name(), "a value does not fit its column");
            }
        } finally {
            if (!link.isClosed()) {
                link.execute("SET sql_mode = " + Quote.text(Connections.STRICT_MODE));
            }
        }
    }
}
