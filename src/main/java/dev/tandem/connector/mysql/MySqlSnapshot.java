package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Lines;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * MySQL can neither share a snapshot nor say which transactions one sees. So only a table without a key is read as of this
 * moment, by one reader; the others are read as they are when their turn comes.
 */
final class MySqlSnapshot implements Snapshot {
    private static final long CHUNK_BYTES = 8 << 20;

    private final MySqlNode node;
    private final Link moment;
    private final Link link;
    private boolean readsMoment;

    private MySqlSnapshot(MySqlNode node, Link moment) {
        this.node = node;
        this.moment = moment;
        this.link = node.connections().open();
    }

    static Snapshot take(MySqlNode node) {
        Link moment = node.connections().open();
        moment.execute(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        MySqlSnapshot snapshot = new MySqlSnapshot(node, moment);
        snapshot.readsMoment = true;
        return snapshot;
    }

    @Override
    public Snapshot share() {
        return new MySqlSnapshot(node, moment);
    }

    @Override
    public boolean sees(int transactionId) {
        throw new UnsupportedOperationException("this snapshot is not exact");
    }

    @Override
    public boolean missesOldCommits() {
        return false;
    }

    @Override
    public JdbcTemplate state() {
        return moment.jdbc();
    }

    @Override
    public Optional<List<SchemaObject>> describe(String tableId) {
        return Optional.empty();
    }

    private static TandemException outdated(TableName table) {
        return TandemException.temporary(OUTDATED, table + " was altered after the snapshot");
    }

    private Definition live(TableName table) {
        return new LiveCatalog(link, node.server()).find(table.name()).orElseThrow(() -> outdated(table));
    }

    /** With the generated columns, which another product may keep as plain ones. */
    @Override
    public TableShape shape(Located table) {
        SchemaObject object = table.object();
        List<SchemaObject> columns = live(table.topName()).columns();
        if (!columns.stream().map(SchemaObject::name).toList().containsAll(object.list(Attribute.KEY))) {
            throw outdated(table.topName());
        }
        return new Definition(object, columns).shape();
    }

    /** Walks the key in steps of about a chunk's rows. Text is left whole, since the two nodes' collations may differ. */
    @Override
    public List<KeyRange> split(TableShape shape, boolean textSortsAlike) {
        Definition table = live(shape.name());
        Optional<Codec> leading = table.ofKind(ObjectKind.PRIMARY_KEY).stream()
                .flatMap(key ->
                        table.part(ObjectKind.COLUMN, key.list(Attribute.KEY).get(0)).stream())
                .map(Codec::new)
                .filter(column -> column.sortsAsItCompares() && !column.isCollated())
                .findFirst();
        if (shape.isKeyless() || leading.isEmpty()) {
            return List.of(KeyRange.WHOLE);
        }
        Codec column = leading.get();
        long rowBytes = link.one(
                Long.class,
                "SELECT coalesce(max(avg_row_length), 0) FROM information_schema.tables WHERE table_schema = database() AND table_name = ?",
                table.name());
        return Scan.ranges(link, table.name(), column, Math.max(1, CHUNK_BYTES / Math.max(100, rowBytes)));
    }

    @Override
    public Lines read(TableShape shape, KeyRange range) {
        return read(shape, table -> TargetTable.range(table, range));
    }

    @Override
    public Lines find(TableShape shape, List<Row> keys) {
        return read(
                shape,
                table -> keys.stream().map(key -> hasKey(table, shape, key)).collect(joining(" OR ")));
    }

    /** No row has a key that its columns cannot hold. */
    private static String hasKey(Definition table, TableShape shape, Row key) {
        try {
            return IntStream.range(0, shape.keyNames().size())
                    .mapToObj(place -> {
                        Codec column = new Codec(
                                table.part(ObjectKind.COLUMN, shape.keyNames().get(place))
                                        .orElseThrow());
                        return column.quoted() + " = "
                                + column.literal(key.texts().get(place));
                    })
                    .collect(joining(" AND "));
        } catch (Codec.Unfit e) {
            return "false";
        }
    }

    private Lines read(TableShape shape, Function<Definition, String> condition) {
        Definition table = live(shape.name());
        List<Optional<Codec>> columns = shape.columnNames().stream()
                .map(name -> table.part(ObjectKind.COLUMN, name).map(Codec::new))
                .toList();
        Link reader = shape.isKeyless() ? moment : link;
        if (reader.isClosed() || columns.stream().anyMatch(Optional::isEmpty)) {
            throw outdated(shape.name());
        }
        readsMoment = shape.isKeyless();
        try {
            return Scan.lines(
                    reader,
                    columns.stream().flatMap(Optional::stream).toList(),
                    " FROM " + Quote.name(table.name()) + " WHERE " + condition.apply(table));
        } catch (DatabaseException e) {
            throw Set.of(Errors.NO_TABLE, Errors.NO_COLUMN, Errors.TABLE_CHANGED)
                            .contains(Errors.number(e))
                    ? outdated(shape.name())
                    : e;
        }
    }

    @Override
    public void close() {
        link.abort();
        if (readsMoment) {
            moment.abort();
        }
    }
}
