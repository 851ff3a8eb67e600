package dev.tandem.state;

import dev.tandem.jdbc.SchemaJson;
import dev.tandem.model.SchemaObject;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** The source's catalog as of the checkpoint. */
public final class SourceObjectStore {
    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    SourceObjectStore(String job, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.jdbc = jdbc;
    }

    public List<SchemaObject> all() {
        return jdbc.get()
                .query(
                        "SELECT description FROM tandem.source_object WHERE job = ?",
                        (row, number) -> SchemaJson.object(row.getString(1)),
                        job);
    }

    /** The objects that wait for a copy to bring the rows that they need. */
    public Set<String> deferred() {
        return new HashSet<>(jdbc.get()
                .query(
                        "SELECT id FROM tandem.source_object WHERE job = ? AND deferred",
                        (row, number) -> row.getString(1),
                        job));
    }

    public void clear() {
        jdbc.get().update("DELETE FROM tandem.source_object WHERE job = ?", job);
    }

    public void remove(Collection<String> ids) {
        jdbc.get()
                .batchUpdate(
                        "DELETE FROM tandem.source_object WHERE job = ? AND id = ?",
                        ids.stream().map(id -> new Object[] {job, id}).toList());
    }

    public void add(Collection<SchemaObject> objects, Predicate<String> deferred) {
        jdbc.get()
                .batchUpdate(
                        "INSERT INTO tandem.source_object VALUES (?, ?, ?, ?)",
                        objects.stream()
                                .map(object -> new Object[] {
                                    job, object.id(), SchemaJson.write(object), deferred.test(object.id())
                                })
                                .toList());
    }

    public void setDeferred(Collection<String> ids, boolean deferred) {
        jdbc.get()
                .batchUpdate(
                        "UPDATE tandem.source_object SET deferred = ? WHERE job = ? AND id = ?",
                        ids.stream().map(id -> new Object[] {deferred, job, id}).toList());
    }
}
