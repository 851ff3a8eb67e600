package dev.tandem.repository;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.info.InfoLine;
import dev.tandem.jdbc.EventJson;
import dev.tandem.jdbc.SchemaJson;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Lines;
import dev.tandem.model.TableName;
import dev.tandem.model.TableVersion;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** What the repository keeps of one job. */
public final class History {
    private static final Duration PRUNE_EVERY = Duration.ofHours(1);

    private final Repository repository;
    private final String job;
    private final Duration retention;
    private volatile Instant prunedAt = Instant.EPOCH;

    History(Repository repository, String job, Duration retention) {
        this.repository = repository;
        this.job = job;
        this.retention = retention;
    }

    public void addInfo(List<InfoLine> lines) {
        List<Object[]> rows = lines.stream()
                .map(line -> new Object[] {
                    job, repository.nextNumber(), line.time(), line.direction(), line.group(), line.code(), line.text()
                })
                .toList();
        repository.write(jdbc -> {
            jdbc.batchUpdate("INSERT INTO info_entry VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", rows);
            if (Instant.now().isAfter(prunedAt.plus(PRUNE_EVERY))) {
                prunedAt = Instant.now();
                jdbc.update(
                        "DELETE FROM info_entry WHERE job = ? AND arrival < ?",
                        job,
                        ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().minus(retention)));
            }
        });
    }

    /** Tells the listener when each code last occurred within a week, as soon as the repository answers. */
    public void recallInfo(BiConsumer<String, Instant> listener) {
        repository.later(jdbc -> jdbc.query(
                "SELECT code, max(arrival) FROM info_entry WHERE job = ? AND arrival > ? GROUP BY code",
                row -> {
                    listener.accept(row.getString(1), Instant.EPOCH.plus(row.getLong(2), ChronoUnit.MICROS));
                },
                job,
                ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().minus(Duration.ofDays(7)))));
    }

    /** The newest entries, oldest first. */
    public List<InfoLine> info(@Nullable String code, int limit) {
        return repository.read(jdbc -> jdbc.query(
                """
                SELECT * FROM (SELECT happened_at, direction, entry_group, code, entry_text, arrival FROM info_entry
                               WHERE job = ? AND ? IN (code, '') ORDER BY arrival DESC LIMIT ?) newest ORDER BY arrival""",
                (row, number) -> new InfoLine(
                        row.getString(1), job, row.getString(2), row.getString(3), row.getString(4), row.getString(5)),
                job,
                requireNonNullElse(code, "").toUpperCase(Locale.ROOT),
                limit));
    }

    /** A later record of an event replaces the earlier one, and so does a later version with the same time. */
    public void add(List<EventRecord> events, List<TableVersion> versions) {
        if (events.isEmpty() && versions.isEmpty()) {
            return;
        }
        List<Object[]> rows = events.stream()
                .map(record -> new Object[] {
                    job,
                    record.id(),
                    InfoLine.timeOf(record.origin().time()),
                    repository.nextNumber(),
                    Lines.single(record.origin().source()),
                    record.event().subject().top().id(),
                    searchable(record.event().subject().top().name()),
                    EventJson.write(record)
                })
                .toList();
        List<Object[]> versionRows = rows(versions);
        repository.write(jdbc -> {
            jdbc.batchUpdate("""
                    INSERT INTO ddl_event VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                    ON CONFLICT (job, id, happened_at) DO UPDATE SET record = excluded.record""", rows);
            insert(jdbc, versionRows);
        });
    }

    /** Gives a node's tables their first versions: always if the job starts afresh, and otherwise if the repository has none. */
    public void addBaseline(String node, boolean afresh, Supplier<List<TableVersion>> versions) {
        repository.write(jdbc -> {
            if (afresh
                    || jdbc.queryForList("SELECT 1 FROM table_version WHERE job = ? AND node = ? LIMIT 1", job, node)
                            .isEmpty()) {
                insert(jdbc, rows(versions.get()));
            }
        });
    }

    private List<Object[]> rows(List<TableVersion> versions) {
        return versions.stream()
                .map(version -> new Object[] {
                    job,
                    version.node(),
                    version.tableId(),
                    InfoLine.timeOf(version.from()),
                    version.position(),
                    version.name().schema(),
                    version.name().name(),
                    searchable(version.name().name()),
                    SchemaJson.tree(version.objects()).toString()
                })
                .toList();
    }

    private static void insert(JdbcTemplate jdbc, List<Object[]> versions) {
        versions.forEach(row -> jdbc.update("""
                INSERT INTO table_version VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (job, node, table_id, valid_from) DO UPDATE
                SET schema_name = excluded.schema_name, table_name = excluded.table_name, search_name = excluded.search_name, objects = excluded.objects""", row));
    }

    private static String searchable(String name) {
        return Lines.single(name).toLowerCase(Locale.ROOT);
    }

    /** The newest events, oldest first: all, or those of the tables that ever had this name, in any letter case. */
    public List<EventRecord> events(@Nullable String table, int limit) {
        String name = searchable(requireNonNullElse(table, ""));
        return repository.read(jdbc ->
                jdbc.query("""
                SELECT record FROM (
                    SELECT record, happened_at, arrival FROM ddl_event
                    WHERE job = ? AND (? IN (search_name, '')
                        OR (source, table_id) IN (SELECT node, table_id FROM table_version WHERE job = ? AND search_name = ?))
                    ORDER BY arrival DESC LIMIT ?) newest
                ORDER BY happened_at, arrival""", (row, number) -> EventJson.read(row.getString(1)), job, name, job, name, limit));
    }

    /** Every version of the tables that ever had this name, by node and table, oldest first. */
    public List<TableVersion> versions(String table) {
        return repository.read(jdbc -> jdbc.query(
                """
                SELECT node, table_id, log_position, valid_from, schema_name, table_name, objects FROM table_version
                WHERE job = ? AND (node, table_id) IN (SELECT node, table_id FROM table_version WHERE job = ? AND search_name = ?)
                ORDER BY node, table_id, log_position, valid_from""",
                (row, number) -> new TableVersion(
                        row.getString(1),
                        row.getString(2),
                        row.getLong(3),
                        Instant.parse(row.getString(4)),
                        new TableName(row.getString(5), row.getString(6)),
                        SchemaJson.objects(SchemaJson.parse(row.getString(7)))),
                job,
                job,
                searchable(table)));
    }
}
