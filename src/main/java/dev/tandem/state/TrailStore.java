package dev.tandem.state;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/** The steps of the source's DDL between the floor and the applied position. */
public final class TrailStore {
    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    TrailStore(String job, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.jdbc = jdbc;
    }

    public List<DdlStep> all() {
        return jdbc
                .get()
                .query(
                        "SELECT steps FROM tandem.ddl_trail WHERE job = ? ORDER BY position",
                        (row, number) -> JsonMapper.shared().readValue(row.getString(1), DdlStep[].class),
                        job)
                .stream()
                .flatMap(Stream::of)
                .toList();
    }

    /** They are all of one transaction. */
    public void add(List<DdlStep> steps) {
        if (!steps.isEmpty()) {
            jdbc.get()
                    .update(
                            "INSERT INTO tandem.ddl_trail VALUES (?, ?, ?)",
                            job,
                            steps.get(0).position(),
                            JsonMapper.shared().writeValueAsString(steps));
        }
    }

    public void forgetUpTo(long position) {
        jdbc.get().update("DELETE FROM tandem.ddl_trail WHERE job = ? AND position <= ?", job, position);
    }
}
