package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.BulkWriter;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads a range with inserts, since LOAD DATA LOCAL turns errors into warnings; or finds how it differs by way of a temporary table. */
final class MySqlBulkWriter implements BulkWriter {
    private static final String STAGE = "tandem_stage";

    private final MySqlSession session;
    private final TargetTable table;

    MySqlBulkWriter(MySqlSession session, TargetTable table) {
        this.session = session;
        this.table = table;
        if (!table.missing().isEmpty()) {
            throw new MisfitException("column " + table.missing().get(0) + " does not exist on "
                    + session.node().name());
        }
    }

    @Override
    public long replace(KeyRange range, Snapshot.Lines rows) {
        Link link = session.writingTo(table.definition().name());
        String inRange = " FROM " + table.name() + " WHERE " + TargetTable.range(table.definition(), range);
        // Even a delete that finds nothing would wait for the row behind its range, which another worker may just have
        // loaded.
        if (!link.texts("SELECT 1" + inRange + " LIMIT 1").isEmpty()) {
            link.execute("DELETE" + inRange);
        }
        return load(table.name(), rows);
    }

    private long load(String into, Snapshot.Lines rows) {
        return new Inserts(session.link(), session.node(), into, table.cells(), "").addAll(rows);
    }

    private static String digest(Stream<String> values) {
        return values.map(value -> "coalesce(sha2(" + value + ", 256), '-')")
                .collect(joining(", ", "sha2(concat(", "), 256)"));
    }

    @Override
    public Compared differences(KeyRange range, Snapshot.Lines rows, Consumer<RowChange> sink) {
        Link link = session.link();

        SchemaObject stage = SchemaObject.named(ObjectKind.TABLE, STAGE);
        // The key is for servers that demand one.
        link.execute("DROP TEMPORARY TABLE IF EXISTS " + STAGE + "; CREATE TEMPORARY TABLE " + STAGE
                + table.columns().stream()
                        .flatMap(column -> table.definition().part(ObjectKind.COLUMN, column.name()).stream())
                        .map(column -> DefinitionSql.LITERAL.column(
                                SchemaObject.named(ObjectKind.COLUMN, column.name())
                                        .with(Map.of(
                                                Attribute.TYPE,
                                                column.list(Attribute.TYPE),
                                                Attribute.COLLATION,
                                                column.list(Attribute.COLLATION))),
                                stage))
                        .collect(joining(
                                ", ", " (", ", tandem_row bigint AUTO_INCREMENT PRIMARY KEY) ENGINE = InnoDB")));
        long count = load(STAGE, rows);
        if (table.shape().isKeyless()) {
            // Nothing tells which transactions a query sees, so writers wait until it is clear that it sees them all.
            session.lockExclusively(List.of(table.shape().name()));
        }
        List<Codec> columns = table.columns();
        String names =
                IntStream.range(0, table.cells().size()).mapToObj(i -> "c" + i).collect(joining(", "));
        String side = digest(columns.stream().map(Codec::selected)) + " AS content, "
                + digest(table.key().stream().flatMap(Optional::stream).map(Codec::selected)) + " AS identity, "
                + IntStream.range(0, table.cells().size())
                        .mapToObj(i -> table.cells().get(i).map(Codec::selected).orElse("NULL") + " AS c" + i)
                        .collect(joining(", "));
        link.stream(
                """
                SELECT sum(side) AS surplus, %s FROM (
                    SELECT -1 AS side, %s FROM %s UNION ALL SELECT 1, %2$s FROM %s WHERE %s) AS sides
                GROUP BY identity, content HAVING surplus <> 0 ORDER BY identity, surplus DESC""".formatted(names, side, STAGE, table.name(), TargetTable.range(table.definition(), range)),
                result -> {
                    Row row = TargetTable.row(table.cells(), result, 2);
                    long surplus = result.getLong(1);
                    for (long copy = 0; copy < Math.abs(surplus); copy++) {
                        sink.accept(
                                surplus > 0
                                        ? RowChange.delete(table.shape(), row)
                                        : RowChange.insert(table.shape(), row));
                    }
                });
        link.execute("DROP TEMPORARY TABLE " + STAGE);
        return new Compared(count, transaction -> true);
    }
}
