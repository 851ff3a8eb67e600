package dev.tandem.state;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Keeps each write that was not applied, and each row that a repair overwrote. */
public final class ConflictStore {
    public record Loss(RowChange change, String writtenOn, String reason) {}

    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    ConflictStore(String job, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.jdbc = jdbc;
    }

    public void add(List<Loss> losses) {
        if (!losses.isEmpty()) {
            jdbc.get()
                    .batchUpdate(
                            "INSERT INTO tandem.conflict (job, table_name, reason, written_on, operation, lost_row) VALUES (?, ?, ?, ?, ?, ?)",
                            losses.stream()
                                    .map(loss -> new Object[] {
                                        job,
                                        loss.change().table().name().toString(),
                                        loss.reason(),
                                        loss.writtenOn(),
                                        loss.change().operation().name(),
                                        json(loss.change())
                                    })
                                    .toList());
        }
    }

    private static String json(RowChange change) {
        ObjectNode json = JsonMapper.shared().createObjectNode();
        Row.Cells cells = change.row().cells();
        for (TableShape.Column column : change.table().columns()) {
            if (cells.next() && !cells.isUnchanged()) {
                json.put(column.name(), cells.text());
            }
        }
        return json.toString();
    }

    public void forgetBefore(Instant time) {
        jdbc.get().update("DELETE FROM tandem.conflict WHERE job = ? AND recorded_at < ?", job, Timestamp.from(time));
    }
}
