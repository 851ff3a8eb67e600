package dev.tandem.state;

import dev.tandem.jdbc.EventJson;
import dev.tandem.model.EventRecord;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** The DDL events that have not taken effect on this node and have not been given up, oldest first. */
public final class EventStore {
    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    EventStore(String job, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.jdbc = jdbc;
    }

    public List<EventRecord> all() {
        return jdbc.get()
                .query(
                        "SELECT record FROM tandem.ddl_event WHERE job = ? ORDER BY arrival",
                        (row, number) -> EventJson.read(row.getString(1)),
                        job);
    }

    /** One that is known keeps its place. */
    public void save(EventRecord record) {
        String json = EventJson.write(record);
        if (jdbc.get().update("UPDATE tandem.ddl_event SET record = ? WHERE job = ? AND id = ?", json, job, record.id())
                == 0) {
            jdbc.get()
                    .update("INSERT INTO tandem.ddl_event (job, id, record) VALUES (?, ?, ?)", job, record.id(), json);
        }
    }

    public void remove(String id) {
        jdbc.get().update("DELETE FROM tandem.ddl_event WHERE job = ? AND id = ?", job, id);
    }
}
