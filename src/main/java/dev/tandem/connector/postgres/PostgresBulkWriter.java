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
    private static final String FOUND = "pg_temp.tandem_found";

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

    @Override
    public long replace(KeyRange range, Snapshot.Lines rows) {
        Actor actor = session.gate().writer(table.name());
        actor.execute("DELETE FROM " + table.only() + " WHERE " + Quote.range(range));
        return load(actor, table.name(), rows);
    }

    private long load(Actor actor, String into, Snapshot.Lines lines) {
        Link link = session.as(null);
        // The transaction waits for the source's rows, for as long as they take.
        link.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
        if (!actor.isGuarded()) {
            return CopyStream.in(link, TargetTable.copyInto(into, table.columns()), lines);
        }
        long count = 0;
        for (byte[] line = lines.next(); line != null; ) {
            List<Row> portion = new ArrayList<>();
            for (long bytes = 0; line != null && bytes < PostgresRowWriter.PORTION_BYTES; line = lines.next()) {
                portion.add(TextLines.read(line, 0));
                bytes += line.length;
            }
            PostgresRowWriter.insert(actor, into, table.columns(), List.of(), portion);
            count += portion.size();
        }
        return count;
    }

    private void createTemporary(String name, String columns, Actor user) {
        Link link = session.as(null);
        link.execute("CREATE TEMPORARY TABLE " + name + " ON COMMIT DROP AS SELECT " + columns + " FROM " + table.only()
                + " WITH NO DATA");
        String owner = user.owner();
        if (owner != null) {
            link.execute("GRANT SELECT, INSERT ON " + name + " TO " + Quote.name(owner));
        }
    }

    @Override
    public Compared differences(KeyRange range, Snapshot.Lines rows, Consumer<RowChange> sink) {
        String columns = TargetTable.names(table.columns());
        Actor actor = session.gate().reader(table.name());
        createTemporary(STAGE, columns, actor);
        long count = load(actor, STAGE, rows);
        // Rows are compared as printed, and counted, so this holds for tables without a key as well.
        String found = """
                SELECT surplus > 0, (whole).* FROM (
                    SELECT content::%1$s AS whole, surplus FROM (
                        SELECT content, sum(side) AS surplus FROM (
                            SELECT ROW(%2$s)::text COLLATE "C", -1 FROM %1$s
                            UNION ALL SELECT ROW(%2$s)::text, 1 FROM %3$s WHERE %4$s
                        UNION ALL SELECT '', 0 WHERE set_config('tandem.compared', pg_current_snapshot()::text, true) = ''
                        ) AS sides (content, side)
                        GROUP BY content HAVING sum(side) <> 0) counted OFFSET 0) parsed,
                    generate_series(1, abs(surplus))""".formatted(STAGE, columns, table.only(), Quote.range(range));
        if (actor.isGuarded()) {
            createTemporary(FOUND, "true AS tandem_surplus" + (columns.isEmpty() ? "" : ", " + columns), actor);
            actor.execute("INSERT INTO " + FOUND + " " + found);
            found = "SELECT * FROM " + FOUND;
        }
        String byKey = table.shape().isKeyless()
                ? ""
                : table.key().stream().map(column -> column.quoted() + ", ").collect(Collectors.joining());
        Link link = session.as(null);
        Snapshot.Lines differences = CopyStream.out(link, found + " ORDER BY " + byKey + "1 DESC");
        for (byte[] line = differences.next(); line != null; line = differences.next()) {
            Row row = TextLines.read(line, "t\t".length());
            sink.accept(line[0] == 't' ? RowChange.delete(table.shape(), row) : RowChange.insert(table.shape(), row));
        }
        return new Compared(
                count, Visibility.parse(link.one(String.class, "SELECT current_setting('tandem.compared')")));
    }
}
