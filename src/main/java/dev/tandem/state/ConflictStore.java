package dev.tandem.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.Conflict;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.io.ByteArrayOutputStream;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Keeps each write that was not applied, and each row that a repair overwrote. */
public final class ConflictStore {
    private static final int LARGEST_SHOWN = 1 << 20;
    private static final TypeReference<Map<String, @Nullable String>> ROW = new TypeReference<>() {};

    /** {@code writtenAt} is in microseconds since 1970, or 0 if it is not known. */
    public record Entry(
            Conflict.State state,
            RowChange change,
            String writtenOn,
            long writtenAt,
            String reason,
            @Nullable Row kept,
            List<Conflict.Rival> rivals) {
        public Entry(Conflict.State state, RowChange change, String writtenOn, String reason) {
            this(state, change, writtenOn, 0, reason, null, List.of());
        }

        /** An update carries the node's old row as {@code before}. */
        public static Entry overwritten(RowChange repair, String node, String reason) {
            return new Entry(
                    Conflict.State.OVERWRITTEN,
                    new RowChange(repair.table(), repair.operation(), repair.before(), null),
                    node,
                    0,
                    reason,
                    repair.after(),
                    List.of());
        }

        public static Entry unsettled(RowChange change) {
            return new Entry(Conflict.State.SETTLING, change, "", "its counters could not be added up");
        }

        public static Entry unsettled(TableShape table, Row key) {
            Row.Builder gaps = new Row.Builder();
            table.columns().forEach(column -> gaps.addUnchanged());
            return unsettled(RowChange.delete(table, gaps.build().with(table.placesOf(table.keyNames()), key)));
        }

        Conflict.Place place() {
            return Conflict.Place.of(change.table(), change.table().keyOf(change.row()));
        }
    }

    private final String job;
    private final String node;
    private final Supplier<JdbcTemplate> jdbc;

    ConflictStore(String job, String node, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.node = node;
        this.jdbc = jdbc;
    }

    public void add(List<Entry> entries) {
        forgetUnsettled(entries.stream()
                .filter(entry -> entry.state() == Conflict.State.SETTLING)
                .map(Entry::place)
                .toList());
        if (!entries.isEmpty()) {
            jdbc.get()
                    .batchUpdate(
                            "INSERT INTO tandem.conflict (job, table_name, reason, written_on, operation, lost_row, kept_row, state, written_at, table_id, place, digest, rivals)"
                                    + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                            entries.stream().map(this::values).toList());
        }
    }

    private @Nullable Object[] values(Entry entry) {
        TableShape table = entry.change().table();
        return new @Nullable Object[] {
            job,
            table.name().toString(),
            entry.reason(),
            entry.writtenOn(),
            entry.change().operation().name(),
            json(table, entry.change().row()),
            entry.kept() == null ? null : json(table, entry.kept()),
            entry.state().label(),
            entry.writtenAt(),
            table.id(),
            json(entry.place()),
            digest(entry.place()),
            json(entry.rivals())
        };
    }

    /** Straight from the row's bytes, since one value may take much of the heap. */
    private static String json(TableShape table, Row row) {
        ByteArrayOutputStream text = new ByteArrayOutputStream(
                row.size() + row.size() / 64 + 32 * table.columns().size());
        try (JsonGenerator out = JsonMapper.shared().createGenerator(text)) {
            out.writeStartObject();
            Row.Cells cells = row.cells();
            for (String column : table.columnNames()) {
                if (cells.next() && cells.hasValue()) {
                    out.writeName(column).writeUTF8String(cells.array(), cells.offset(), cells.length());
                } else if (!cells.isUnchanged()) {
                    out.writeNullProperty(column);
                }
            }
            out.writeEndObject();
        }
        return text.toString(UTF_8);
    }

    private static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }

    private static String digest(Conflict.Place place) {
        return DigestUtils.sha256Hex(json(List.of(place.table(), new TreeMap<>(place.key()))))
                .substring(0, 32);
    }

    /** The newest first. Without a state, all that are meant for people. */
    public List<Conflict> list(Conflict.@Nullable State state, @Nullable String table, int limit, boolean withRows) {
        return query(
                "state " + (state == null ? "<> 'settling'" : "= '" + state.label() + "'")
                        + " AND ? IN ('', lower(table_name), lower(substr(table_name, position('.' IN table_name) + 1))) ORDER BY id DESC LIMIT "
                        + limit,
                requireNonNullElse(table, "").toLowerCase(Locale.ROOT),
                withRows);
    }

    public List<Conflict> unsettled(long afterNumber, int limit) {
        return query("state = 'settling' AND id > ? ORDER BY id LIMIT " + limit, afterNumber, false);
    }

    public Optional<Conflict> get(long number) {
        return query("id = ?", number, true).stream().findFirst();
    }

    /** Keeps the records that are still open with their tables, since an old name may soon be another table's. */
    public void rename(UnaryOperator<TableName> names) {
        UnaryOperator<Conflict.Place> moved = place -> new Conflict.Place(names.apply(place.table()), place.key());
        jdbc.get()
                .batchUpdate(
                        "UPDATE tandem.conflict SET table_name = ?, place = ?, digest = ?, rivals = ? WHERE id = ?",
                        query("state IN ('parked', ?)", "settling", false).stream()
                                .filter(record -> record.places()
                                        .anyMatch(place -> !moved.apply(place).equals(place)))
                                .map(record -> {
                                    Conflict.Place place = moved.apply(record.place());
                                    return new Object[] {
                                        place.table().toString(),
                                        json(place),
                                        digest(place),
                                        json(record.rivals().stream()
                                                .map(rival ->
                                                        new Conflict.Rival(moved.apply(rival.place()), rival.row()))
                                                .toList()),
                                        record.number()
                                    };
                                })
                                .toList());
    }

    private List<Conflict> query(String condition, Object argument, boolean withRows) {
        JsonMapper json = JsonMapper.shared();
        return jdbc.get()
                .query(
                        "SELECT id, state, recorded_at, place, operation, written_on, written_at, reason, %s, %s, rivals FROM tandem.conflict WHERE job = ? AND "
                                        .formatted(
                                                withRows ? shown("lost_row") : "'{}'",
                                                withRows ? shown("kept_row") : "NULL")
                                + condition,
                        (row, number) -> new Conflict(
                                node + "." + row.getLong(1),
                                Conflict.State.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                                row.getTimestamp(3, utc()).toInstant(),
                                json.readValue(row.getString(4), Conflict.Place.class),
                                row.getString(5),
                                row.getString(6),
                                row.getLong(7) == 0 ? null : Instant.EPOCH.plus(row.getLong(7), ChronoUnit.MICROS),
                                row.getString(8),
                                json.readValue(row.getString(9), ROW),
                                row.getString(10) == null ? null : json.readValue(row.getString(10), ROW),
                                List.of(json.readValue(row.getString(11), Conflict.Rival[].class))),
                        job,
                        argument);
    }

    private static String shown(String column) {
        return "CASE WHEN octet_length(%s) > %d THEN '{\"(all)\": \"too large to show; see %1$s in tandem.conflict\"}' ELSE %1$s END"
                .formatted(column, LARGEST_SHOWN);
    }

    /** Our sessions run in UTC, whatever the JVM does. */
    private static java.util.Calendar utc() {
        return java.util.Calendar.getInstance(java.util.TimeZone.getTimeZone("UTC"));
    }

    /** How many rows are parked, by table id. */
    public Map<String, Long> parked() {
        Map<String, Long> counts = new HashMap<>();
        jdbc.get()
                .query(
                        "SELECT table_id, count(DISTINCT digest) FROM tandem.conflict WHERE job = ? AND state = 'parked' GROUP BY table_id",
                        row -> {
                            counts.put(row.getString(1), row.getLong(2));
                        },
                        job);
        return counts;
    }

    /** For rows that are equal on both nodes now. */
    public void resolve(Collection<Conflict.Place> places) {
        each("UPDATE tandem.conflict SET state = 'resolved' WHERE job = ? AND state = 'parked' AND digest = ?", places);
        forgetUnsettled(places);
    }

    /** For a table that a copy is about to make equal, or that is gone. Without an id, for all. */
    public void resolveTable(@Nullable String tableId) {
        jdbc.get()
                .update(
                        "UPDATE tandem.conflict SET state = 'resolved' WHERE job = ? AND state = 'parked' AND ? IN ('', table_id)",
                        job,
                        requireNonNullElse(tableId, ""));
    }

    public void forgetUnsettled(Collection<Conflict.Place> places) {
        each("DELETE FROM tandem.conflict WHERE job = ? AND state = 'settling' AND digest = ?", places);
    }

    private void each(String statement, Collection<Conflict.Place> places) {
        if (!places.isEmpty()) {
            jdbc.get()
                    .batchUpdate(
                            statement,
                            places.stream()
                                    .map(place -> new Object[] {job, digest(place)})
                                    .toList());
        }
    }

    /** A parked row stays for as long as it is parked. */
    public void forgetBefore(Instant time) {
        jdbc.get()
                .update(
                        "DELETE FROM tandem.conflict WHERE job = ? AND recorded_at < ? AND state NOT IN ('parked', 'settling')",
                        statement -> {
                            statement.setString(1, job);
                            statement.setTimestamp(2, Timestamp.from(time), utc());
                        });
    }
}
