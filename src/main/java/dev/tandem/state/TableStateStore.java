package dev.tandem.state;

import dev.tandem.model.KeyRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** The tables that are not simply live, and the chunks that their copies still lack. */
public final class TableStateStore {
    public record Chunk(String tableId, int ordinal, KeyRange range) {}

    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    TableStateStore(String job, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.jdbc = jdbc;
    }

    public Map<String, TableState> all() {
        Map<String, TableState> states = new HashMap<>();
        jdbc.get()
                .query(
                        "SELECT table_id, status, flowing, copy_mode, planned, drifted, reason FROM tandem.table_state WHERE job = ?",
                        row -> {
                            states.put(
                                    row.getString(1),
                                    new TableState(
                                            TableState.Status.valueOf(row.getString(2)),
                                            row.getBoolean(3),
                                            CopyMode.valueOf(row.getString(4)),
                                            row.getBoolean(5),
                                            row.getBoolean(6),
                                            row.getString(7)));
                        },
                        job);
        return states;
    }

    public void clear() {
        jdbc.get().update("DELETE FROM tandem.table_state WHERE job = ?", job);
        jdbc.get().update("DELETE FROM tandem.copy_chunk WHERE job = ?", job);
    }

    public void save(Map<String, TableState> states) {
        List<Object[]> keys = new ArrayList<>();
        List<Object[]> unplanned = new ArrayList<>();
        List<Object[]> rows = new ArrayList<>();
        states.forEach((id, state) -> {
            keys.add(new Object[] {job, id});
            if (!state.planned()) {
                unplanned.add(new Object[] {job, id});
            }
            if (!state.equals(TableState.LIVE)) {
                rows.add(new Object[] {
                    job,
                    id,
                    state.status().name(),
                    state.flowing(),
                    state.copyMode().name(),
                    state.planned(),
                    state.drifted(),
                    state.reason()
                });
            }
        });
        jdbc.get().batchUpdate("DELETE FROM tandem.table_state WHERE job = ? AND table_id = ?", keys);
        jdbc.get().batchUpdate("DELETE FROM tandem.copy_chunk WHERE job = ? AND table_id = ?", unplanned);
        jdbc.get().batchUpdate("INSERT INTO tandem.table_state VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows);
    }

    public List<Chunk> chunks() {
        return jdbc.get()
                .query(
                        "SELECT table_id, ordinal, key_column, above, up_to FROM tandem.copy_chunk WHERE job = ? AND ordinal >= 0 ORDER BY table_id, ordinal",
                        (row, number) -> new Chunk(
                                row.getString(1),
                                row.getInt(2),
                                new KeyRange(row.getString(3), row.getString(4), row.getString(5))),
                        job);
    }

    public void plan(String tableId, List<KeyRange> ranges) {
        jdbc.get().update("DELETE FROM tandem.copy_chunk WHERE job = ? AND table_id = ?", job, tableId);
        jdbc.get()
                .batchUpdate(
                        "INSERT INTO tandem.copy_chunk VALUES (?, ?, ?, ?, ?, ?)",
                        IntStream.range(0, ranges.size())
                                .mapToObj(i -> new Object[] {
                                    job,
                                    tableId,
                                    i,
                                    ranges.get(i).column(),
                                    ranges.get(i).above(),
                                    ranges.get(i).upTo()
                                })
                                .toList());
    }

    public void finish(Chunk chunk) {
        jdbc.get()
                .update(
                        "DELETE FROM tandem.copy_chunk WHERE job = ? AND table_id = ? AND ordinal = ?",
                        job,
                        chunk.tableId(),
                        chunk.ordinal());
    }

    /** A finished chunk that parked rows stays, under a negative number, until its table's copy ends. */
    public void noteParked(Chunk chunk, String reason) {
        jdbc.get()
                .update(
                        "INSERT INTO tandem.copy_chunk (job, table_id, ordinal, above) VALUES (?, ?, ?, ?)",
                        job,
                        chunk.tableId(),
                        -1 - chunk.ordinal(),
                        reason);
    }

    /** Why the table's copy has parked rows, if it has. */
    public Optional<String> parked(String tableId) {
        return jdbc
                .get()
                .query(
                        "SELECT above FROM tandem.copy_chunk WHERE job = ? AND table_id = ? AND ordinal < 0 LIMIT 1",
                        (row, number) -> row.getString(1),
                        job,
                        tableId)
                .stream()
                .findFirst();
    }
}
