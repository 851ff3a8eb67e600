package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.KeyRange;
import dev.tandem.model.TableName;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Snapshot;
import java.io.Reader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * MySQL cannot share a snapshot, so each reader takes its own while the tables are locked for a moment. If that lock cannot be had
 * within a second, one reader does all the work.
 */
final class MySqlExtractor implements Extractor {
    /** Up to so many numbers for each row, a key counts as evenly spread. */
    private static final int DENSE = 4;

    record Size(long rows, long bytes) {}

    private final MySqlNode node;
    private final List<Link> links = new ArrayList<>();
    private final Queue<Link> free = new ConcurrentLinkedQueue<>();
    private final Map<String, Size> sizes;

    MySqlExtractor(MySqlNode node, List<TableName> tables, int readers) {
        this.node = node;
        this.sizes = sizes(node.control());
        IntStream.range(0, readers)
                .forEach(reader -> links.add(node.connections().open()));
        try (Link guard = node.connections().open()) {
            boolean still = readers > 1 && !tables.isEmpty() && lock(guard, tables);
            for (Link link : still ? links : links.subList(0, 1)) {
                link.execute(
                        "SET lock_wait_timeout = 30; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
                free.add(link);
            }
        }
        links.stream().filter(link -> !free.contains(link)).forEach(Link::close);
        links.retainAll(free);
    }

    /** By the server's statistics. */
    static Map<String, Size> sizes(Link link) {
        Map<String, Size> sizes = new HashMap<>();
        link.jdbc()
                .query(
                        "SELECT table_name, table_rows, data_length FROM information_schema.tables WHERE table_schema = database()",
                        row -> {
                            sizes.put(row.getString(1), new Size(row.getLong(2), row.getLong(3)));
                        });
        return sizes;
    }

    private static boolean lock(Link guard, List<TableName> tables) {
        try {
            guard.execute(tables.stream()
                    .map(table -> Quote.name(table.name()) + " READ")
                    .distinct()
                    .collect(joining(", ", "LOCK TABLES ", "")));
            return true;
        } catch (DatabaseException e) {
            if (e.kind() == DatabaseException.Kind.UNAVAILABLE) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public long expectedRows(TableName table) {
        return sizes.getOrDefault(table.name(), new Size(0, 0)).rows();
    }

    @Override
    public Split split(Query query) {
        String table = query.table().object().name();
        Size size = sizes.getOrDefault(table, new Size(0, 0));
        Optional<Codec> key = query.key().map(Codec::new).filter(Codec::sortsAsItCompares);
        long parts = size.bytes() / PART_BYTES;
        if (parts < 2 || key.isEmpty()) {
            return Split.WHOLE;
        }
        Codec column = key.get();
        if (column.isInteger()) {
            BigDecimal[] ends = requireNonNull(node.control()
                    .jdbc()
                    .queryForObject(
                            "SELECT coalesce(min(%1$s), 0), coalesce(max(%1$s), 0) FROM %2$s"
                                    .formatted(column.quoted(), Quote.name(table)),
                            (row, number) -> new BigDecimal[] {row.getBigDecimal(1), row.getBigDecimal(2)}));
            BigDecimal span = ends[1].subtract(ends[0]);
            if (span.doubleValue() <= (double) DENSE * size.rows()) {
                return new Split(
                        KeyRange.between(
                                column.name(),
                                LongStream.range(1, parts)
                                        .mapToObj(
                                                part -> ends[0].add(BigDecimal.valueOf(span.longValue() / parts * part))
                                                        .toPlainString())
                                        .distinct()
                                        .toList()),
                        true);
            }
        }
        return new Split(Scan.ranges(node.control(), table, column, Math.max(1, size.rows() / parts)), true);
    }

    static String from(Query query, KeyRange range) {
        return " FROM " + Quote.name(query.table().object().name()) + " WHERE "
                + TargetTable.range(
                        new Definition(
                                query.table().object(), query.key().stream().toList()),
                        range)
                + (query.where().isEmpty() ? "" : " AND " + query.where());
    }

    @Override
    public int readers() {
        return links.size();
    }

    @Override
    public Reader reader() {
        Link link = free.remove();
        return new Reader() {
            @Override
            public Snapshot.Lines read(Query query, KeyRange range, boolean raw) {
                return Scan.lines(link, query.columns().stream().map(Codec::new).toList(), from(query, range));
            }

            @Override
            public long count(Query query) {
                return link.number("SELECT count(*)" + from(query, KeyRange.WHOLE));
            }

            @Override
            public void close() {
                link.abort();
            }
        };
    }

    @Override
    public void close() {
        free.forEach(Link::abort);
    }
}
