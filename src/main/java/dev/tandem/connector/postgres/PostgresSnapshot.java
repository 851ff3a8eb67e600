package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Lines;
import dev.tandem.model.Located;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;

/** A REPEATABLE READ transaction, whose snapshot other connections can join. */
final class PostgresSnapshot implements Snapshot {
    private static final long CHUNK_BYTES = 8 << 20;
    private static final long MOST_CHUNKS = 20_000;
    static final String BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

    private final Connections connections;
    private final Link link;
    private final String name;
    private final GuardedReader reader;
    private final Visibility visibility;

    /** Another engine may keep a generated column as a plain one, and has a partitioned table's rows in one place. */
    private final boolean foreignPeer;

    private PostgresSnapshot(Connections connections, Link link, String name, boolean foreignPeer) {
        this.foreignPeer = foreignPeer;
        this.connections = connections;
        this.link = link;
        this.name = name;
        this.reader = new GuardedReader(connections, link, name);
        this.visibility = Visibility.parse(link.one(String.class, "SELECT pg_current_snapshot()::text"));
    }

    static Snapshot take(Connections connections, boolean foreignPeer) {
        Link link = connections.open();
        link.execute(BEGIN);
        return new PostgresSnapshot(
                connections, link, link.one(String.class, "SELECT pg_export_snapshot()"), foreignPeer);
    }

    static void join(Link link, String snapshotName) {
        link.execute(BEGIN + "; SET TRANSACTION SNAPSHOT " + Quote.text(snapshotName));
    }

    @Override
    public PostgresSnapshot share() {
        Link other = connections.open();
        join(other, name);
        return new PostgresSnapshot(connections, other, name, foreignPeer);
    }

    @Override
    public boolean sees(int transactionId) {
        return visibility.test(transactionId);
    }

    /** A commit that waits for a synchronous standby is in the log, but not yet visible. */
    @Override
    public boolean missesOldCommits() {
        return link.one(Boolean.class, """
                SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'SyncRep'
                                 AND query_start < clock_timestamp() - interval '1 second')""");
    }

    @Override
    public JdbcTemplate state() {
        return link.jdbc();
    }

    @Override
    public Optional<List<SchemaObject>> describe(String tableId) {
        return foreignPeer
                ? Optional.empty()
                : Optional.of(LiveCatalog.query(
                        link, "SELECT tandem.describe('pg_class', ?::oid, true)", CatalogIds.oid(tableId)));
    }

    @Override
    public TableShape shape(Located table) {
        SchemaObject object = table.object();
        List<TableShape.Column> columns = link.jdbc()
                .query(
                        """
                SELECT attname, atttypid::int8, atttypmod FROM pg_attribute
                WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped AND attgenerated IN ('', CASE WHEN ? AND current_setting('server_version_num')::int >= 180000 THEN 's' END::"char") ORDER BY attnum""",
                        (row, number) -> new TableShape.Column(
                                row.getString(1), TypeOids.read((int) row.getLong(2), row.getInt(3))),
                        CatalogIds.oid(object.id()),
                        foreignPeer);
        return new TableShape(
                object.id(), table.topName(), columns, object.list(Attribute.KEY), object.has(Attribute.KEYLESS));
    }

    @Override
    public List<KeyRange> split(TableShape table, boolean textSortsAlike) {
        long oid = CatalogIds.oid(table.id());
        long chunks = Math.min(
                MOST_CHUNKS, link.one(Long.class, "SELECT coalesce(pg_table_size(?::oid), 0)", oid) / CHUNK_BYTES);
        if (chunks < 2) {
            return List.of(KeyRange.WHOLE);
        }
        // A failure must not end the transaction, whose snapshot the readers are yet to join.
        try (PostgresSnapshot sampler = share()) {
            return sampler.sample(table, chunks, textSortsAlike);
        }
    }

    private List<KeyRange> sample(TableShape table, long chunks, boolean textSortsAlike) {
        long oid = CatalogIds.oid(table.id());
        hold(table);
        // Both nodes must agree on which rows lie in a range.
        List<String> leading = link.texts("""
                SELECT a.attname FROM pg_index i JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[0]
                WHERE i.indexrelid = tandem.key_index(?::oid) AND a.atttypid < 16384
                  AND (a.attcollation IN (0, '"C"'::regcollation) OR (? AND a.attcollation = '"default"'::regcollation))""", oid, textSortsAlike);
        if (leading.isEmpty()) {
            return List.of(KeyRange.WHOLE);
        }
        return KeySample.ranges(
                query -> reader.texts(Quote.name(table.name()), query),
                "ONLY " + Quote.name(table.name()),
                link.one(Long.class, "SELECT pg_relation_size(?::oid)", oid),
                leading.get(0),
                chunks);
    }

    @Override
    public Lines read(TableShape table, KeyRange range) {
        return read(table, Quote.range(range));
    }

    @Override
    public Lines find(TableShape table, List<Row> keys) {
        return read(
                table,
                table.keyNames().stream().map(Quote::name).collect(joining(", ", "(", ") IN "))
                        + keys.stream()
                                .map(key -> key.texts().stream()
                                        .map(value ->
                                                value == null || value.contains("\0") ? "NULL" : Quote.text(value))
                                        .collect(joining(", ", "(", ")")))
                                .collect(joining(", ", "(", ")")));
    }

    private Lines read(TableShape table, String condition) {
        hold(table);
        String columns = table.columnNames().stream().map(Quote::name).collect(joining(", "));
        String quoted = Quote.name(table.name());
        return reader.lines(
                quoted, "SELECT " + columns + " FROM " + (isPartitioned(table) ? "" : "ONLY ") + quoted, condition);
    }

    private boolean isPartitioned(TableShape table) {
        return foreignPeer
                && link.one(
                        Boolean.class,
                        "SELECT relkind = 'p' FROM pg_class WHERE oid = ?::oid",
                        CatalogIds.oid(table.id()));
    }

    /** Queries use today's names and files, and a rewritten table looks empty to an older snapshot. */
    private void hold(TableShape table) {
        String unchanged = """
                SELECT coalesce(to_regclass(?) = c.oid AND coalesce(pg_relation_filenode(c.oid), 0) = c.relfilenode AND NOT EXISTS (
                    SELECT FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
                      AND attname::text IS DISTINCT FROM (pg_identify_object_as_address(c.tableoid, c.oid, attnum)).object_names[3]), false)
                FROM pg_class c WHERE c.oid = ?::oid""";
        String quoted = Quote.name(table.name());
        boolean intact;
        try {
            link.execute("SET LOCAL lock_timeout = '1s'; LOCK TABLE ONLY " + quoted + " IN ACCESS SHARE MODE");
            intact = link.one(Boolean.class, unchanged, quoted, CatalogIds.oid(table.id()));
        } catch (DatabaseException e) {
            if (!Set.of("42P01", "3F000").contains(e.sqlState())) {
                throw e;
            }
            intact = false;
        }
        if (!intact) {
            throw TandemException.temporary(OUTDATED, table.name() + " was altered after the snapshot");
        }
    }

    @Override
    public void close() {
        reader.close();
        link.abort();
    }
}
