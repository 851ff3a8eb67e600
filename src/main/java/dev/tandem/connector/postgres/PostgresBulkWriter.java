package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.spi.BulkWriter;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Loads a range with COPY, or finds how it differs by way of a temporary table. */
final class PostgresBulkWriter implements BulkWriter {
    private static final String STAGE = "pg_temp.tandem_stage";

    private final PostgresSession session;
    private final TargetTable table;

    PostgresBulkWriter(PostgresSession session, TargetTable table) {
        this.session = session;
        this.table = table;
        List<String> unwritable = new ArrayList<>(table.shape().columnNames());
        table.columns()
                .forEach(column -> unwritable.remove(
                        table.shape().columns().get(column.cell()).name()));
        if (!unwritable.isEmpty()) {
            throw new MisfitException("column " + unwritable.get(0) + " is missing or generated on " + session.node());
        }
    }

    /** The transaction waits for the source's rows, for as long as they take. */
    private Link patientLink() {
        Link link = session.as(table.writer());
        link.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
        return link;
    }

    @Override
    public long replace(KeyRange range, Snapshot.Lines rows) {
        Link link = patientLink();
        link.execute("DELETE FROM " + table.only() + " WHERE " + Quote.range(range));
        return CopyStream.in(link, TargetTable.copyInto(table.name(), table.columns()), rows);
    }

    @Override
    public Compared differences(KeyRange range, Snapshot.Lines rows, Consumer<RowChange> sink) {
        String columns = TargetTable.names(table.columns());
        Link link = session.as(null);
        link.execute("CREATE TEMPORARY TABLE tandem_stage ON COMMIT DROP AS SELECT " + columns + " FROM " + table.only()
                + " WITH NO DATA");
        if (table.writer() != null) {
            link.execute("GRANT ALL ON " + STAGE + " TO " + Quote.name(table.writer()));
        }
        long count = CopyStream.in(patientLink(), TargetTable.copyInto(STAGE, table.columns()), rows);
        String byKey = table.shape().isKeyless()
                ? ""
                : table.key().stream()
                        .map(column -> "(whole)." + column.quoted() + ", ")
                        .collect(Collectors.joining());
        // Rows are compared as printed, and counted, so this holds for tables without a key as well.
        Snapshot.Lines differences =
                CopyStream.out(link, """
                SELECT surplus > 0, (whole).* FROM (
                    SELECT content::%1$s AS whole, surplus FROM (
                        SELECT content, sum(side) AS surplus FROM (
                            SELECT ROW(%2$s)::text COLLATE "C", -1 FROM %1$s
                            UNION ALL SELECT ROW(%2$s)::text, 1 FROM %3$s WHERE %4$s
                        UNION ALL SELECT '', 0 WHERE set_config('tandem.compared', pg_current_snapshot()::text, true) = ''
                        ) AS sides (content, side)
                        GROUP BY content HAVING sum(side) <> 0) counted OFFSET 0) parsed,
                    generate_series(1, abs(surplus))
                ORDER BY %5$s 1 DESC""".formatted(STAGE, columns, table.only(), Quote.range(range), byKey));
        for (byte[] line = differences.next(); line != null; line = differences.next()) {
            Row row = TextLines.read(line, "t\t".length());
            sink.accept(line[0] == 't' ? RowChange.delete(table.shape(), row) : RowChange.insert(table.shape(), row));
        }
        return new Compared(
                count, Visibility.parse(link.one(String.class, "SELECT current_setting('tandem.compared')")));
    }
}
