package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Snapshot;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** One snapshot, which its readers join. */
final class PostgresExtractor implements Extractor {
    private static final int PAGE = 8192;
    private static final int MOST_PARTS = 20_000;

    /** {@code bytes} count what is stored out of line too, and {@code heap} does not. */
    private record Size(long rows, long bytes, long heap) {}

    private final Connections connections;
    private final Link guard;
    private final Link link;
    private final String snapshot;
    private final int readers;
    private final Map<TableName, Size> sizes = new HashMap<>();

    /** The tables are locked first: one that is rewritten after a snapshot looks empty to it. */
    PostgresExtractor(Connections connections, List<TableName> tables, int readers) {
        this.connections = connections;
        this.readers = readers;
        this.guard = PostgresSite.patient(connections);
        List<String> locks = new ArrayList<>(List.of("BEGIN"));
        guard.jdbc()
                .query(
                        """
                SELECT n.nspname, c.relname, c.relkind IN ('r', 'p') AND has_table_privilege(c.oid, 'SELECT'),
                       sum(CASE WHEN leaf.reltuples > 0 THEN leaf.reltuples ELSE pg_relation_size(leaf.oid) / 100 END)::int8,
                       sum(pg_relation_size(leaf.oid) + coalesce(pg_relation_size(nullif(leaf.reltoastrelid, 0)), 0)), sum(pg_relation_size(leaf.oid))
                FROM unnest(?::text[]) name JOIN pg_class c ON c.oid = to_regclass(name) JOIN pg_namespace n ON n.oid = c.relnamespace
                LEFT JOIN pg_partition_tree(c.oid) part ON part.isleaf JOIN pg_class leaf ON leaf.oid = coalesce(part.relid, c.oid)
                GROUP BY 1, 2, 3""",
                        row -> {
                            TableName table = new TableName(row.getString(1), row.getString(2));
                            sizes.put(table, new Size(row.getLong(4), row.getLong(5), row.getLong(6)));
                            locks.add((row.getBoolean(3)
                                            ? "LOCK TABLE %s IN ACCESS SHARE MODE"
                                            : "SELECT FROM %s LIMIT 0")
                                    .formatted(Quote.name(table)));
                        },
                        (Object) tables.stream().map(Quote::name).toArray(String[]::new));
        guard.execute(String.join("; ", locks));
        this.link = PostgresSite.patient(connections);
        link.execute(PostgresSnapshot.BEGIN);
        this.snapshot = link.one(String.class, "SELECT pg_export_snapshot()");
    }

    private Size size(TableName table) {
        return sizes.getOrDefault(table, new Size(0, 0, 0));
    }

    @Override
    public long expectedRows(TableName table) {
        return size(table).rows();
    }

    /** Without a key, rows go by their place in the table, which an update changes. */
    @Override
    public Split split(Query query) {
        Size size = size(query.table().topName());
        long parts = Math.min(MOST_PARTS, size.bytes() / PART_BYTES);
        Optional<SchemaObject> key =
                query.key().filter(column -> !column.text(Attribute.TYPE).contains("."));
        if (parts < 2) {
            return Split.WHOLE;
        } else if (key.isPresent()) {
            return new Split(
                    KeySample.ranges(
                            link::texts, table(query), size.heap(), key.get().name(), parts),
                    true);
        }
        return new Split(
                KeyRange.between(
                        "ctid",
                        LongStream.range(1, parts)
                                .mapToObj(part -> "(" + size.heap() / PAGE * part / parts + ",0)")
                                .distinct()
                                .toList()),
                false);
    }

    private static String table(Query query) {
        return (query.table().object().holdsRows() ? "ONLY " : "")
                + Quote.name(query.table().topName());
    }

    private static String from(Query query, KeyRange range) {
        return " FROM " + table(query) + " WHERE " + Quote.range(range)
                + (query.where().isEmpty() ? "" : " AND " + query.where());
    }

    /** All that follows SELECT. */
    static String selection(Query query, KeyRange range) {
        return query.columns().stream().map(column -> Quote.name(column.name())).collect(joining(", "))
                + from(query, range);
    }

    /** A condition, and the functions behind a view, may leave schemas out. */
    static String searchPath(Query query) {
        return "SELECT set_config('search_path', "
                + Quote.text("pg_catalog, " + Quote.name(query.table().schema()) + ", public") + ", true)";
    }

    @Override
    public int readers() {
        return readers;
    }

    @Override
    public Reader reader() {
        Link reader = PostgresSite.patient(connections);
        PostgresSnapshot.join(reader, snapshot);
        // Each range is read once, and in the order of the table.
        reader.execute("SET max_parallel_workers_per_gather = 0; SET synchronize_seqscans = off; SAVEPOINT unlocked");
        return new Reader() {
            private void prepare(Query query) {
                boolean plain = query.where().isEmpty() && query.table().kind() == ObjectKind.TABLE;
                reader.execute("ROLLBACK TO unlocked" + (plain ? "" : "; " + searchPath(query)));
            }

            @Override
            public Snapshot.Lines read(Query query, KeyRange range, boolean raw) {
                prepare(query);
                String select = "SELECT " + selection(query, range);
                return raw ? CopyStream.outBinary(reader, select) : CopyStream.out(reader, select);
            }

            @Override
            public long count(Query query) {
                prepare(query);
                return reader.number("SELECT count(*)" + from(query, KeyRange.WHOLE));
            }

            @Override
            public void close() {
                reader.abort();
            }
        };
    }

    @Override
    public void close() {
        link.abort();
        guard.abort();
    }
}
