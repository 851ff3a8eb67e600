package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Row;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.Target;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends rows with LOAD DATA LOCAL. That turns every error into a warning, so any warning is an error here. */
final class LoadData extends InputStream {
    private final Snapshot.Lines rows;
    private final List<Codec> columns;
    private final boolean[] asItIs;
    private final boolean allAsTheyAre;
    private byte[] line = {};
    private int sent;
    private boolean ended;
    private int errorValues;
    private @Nullable RuntimeException failure;

    private LoadData(Target target, Snapshot.Lines rows) {
        this.rows = rows;
        this.columns = target.cells().stream().map(cell -> new Codec(cell.to())).toList();
        this.asItIs = new boolean[columns.size()];
        IntStream.range(0, asItIs.length)
                .forEach(place -> asItIs[place] =
                        columns.get(place).takesAsItIs(target.cells().get(place).type()));
        this.allAsTheyAre = IntStream.range(0, asItIs.length).allMatch(place -> asItIs[place]);
    }

    static long run(Link link, String node, Target target, Snapshot.Lines rows) {
        LoadData stream = new LoadData(target, rows);
        long count = link.call(connection -> {
            try (java.sql.Statement statement = connection.createStatement()) {
                statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(stream);
                return statement.executeLargeUpdate(
                        stream.statement(target.stage().name()));
            }
        });
        if (stream.failure != null) {
            throw stream.failure instanceof Codec.Unfit
                    ? Errors.unfit(node, requireNonNull(stream.failure.getMessage()))
                    : stream.failure;
        } else if (link.one(Long.class, "SELECT @@warning_count") > stream.errorValues) {
            throw Errors.ofStatement(
                    node,
                    link.jdbc()
                            .query(
                                    "SHOW WARNINGS LIMIT 1",
                                    (row, number) -> new SQLException(row.getString(3), "22000", row.getInt(2)))
                            .get(0));
        }
        return count;
    }

    private String statement(String table) {
        List<String> targets = new ArrayList<>();
        List<String> assignments = new ArrayList<>();
        for (Codec column : columns) {
            String variable = "@c" + targets.size();
            Optional<String> conversion = column.loadedThrough(variable);
            conversion.ifPresent(expression -> assignments.add(column.quoted() + " = " + expression));
            targets.add(conversion.isPresent() ? variable : column.quoted());
        }
        return "LOAD DATA LOCAL INFILE 'tandem' INTO TABLE " + Quote.name(table) + " CHARACTER SET utf8mb4 ("
                + String.join(", ", targets) + ")"
                + (assignments.isEmpty() ? "" : " SET " + String.join(", ", assignments));
    }

    /** A failure ends the file, so that the statement ends in order and its transaction can be rolled back. */
    private boolean advance() {
        try {
            byte[] next = ended ? null : rows.next();
            ended = next == null;
            line = next == null ? new byte[0] : allAsTheyAre && !hasOwnEscape(next) ? next : rewritten(next);
        } catch (RuntimeException e) {
            failure = e;
            ended = true;
            line = new byte[0];
        }
        sent = 0;
        return !ended;
    }

    /** PostgreSQL writes a form feed and a vertical tab with escapes that MySQL reads as letters. */
    private static boolean hasOwnEscape(byte[] line) {
        for (int at = 0; at < line.length - 1; at++) {
            if (line[at] == '\\' && (line[++at] == 'f' || line[at] == 'v')) {
                return true;
            }
        }
        return false;
    }

    private byte[] rewritten(byte[] given) {
        Row.Builder row = new Row.Builder(given.length + 32);
        Row.Cells cells = TextLines.read(given, 0).cells();
        for (int place = 0; cells.next(); place++) {
            if (!cells.hasValue()) {
                row.addNull();
            } else if (asItIs[place]) {
                row.add(cells.array(), cells.offset(), cells.length());
            } else {
                String value = requireNonNull(cells.text());
                errorValues += columns.get(place).isErrorValue(value) ? 1 : 0;
                row.add(columns.get(place).loadable(value));
            }
        }
        return TextLines.line(row.build());
    }

    @Override
    public int read() {
        return sent < line.length || advance() ? line[sent++] & 0xff : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        int filled = 0;
        while (filled < length && (sent < line.length || advance())) {
            int more = Math.min(length - filled, line.length - sent);
            System.arraycopy(line, sent, buffer, offset + filled, more);
            sent += more;
            filled += more;
        }
        return filled == 0 && length > 0 ? -1 : filled;
    }
}
