package dev.tandem.state;

import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** Single facts about a job. */
public final class NoteStore {
    public enum Note {
        /** On a node that is read: a number that only grows, unless the node is restored. */
        WITNESS,
        /** On a node that is written: the history that the other node's log belongs to. */
        LINEAGE,
        /** The selection and the conflict policies under which the job last started. */
        SETTINGS,
        /** The daemon that has the job's seat, or had it last. */
        OWNER,
        /** On a node that is written: who has paused the direction towards it. */
        PAUSED,
        /** Why the job has let go of the logs. */
        DETACHED,
        /** On both nodes after a switchover, so that one's restore cannot undo it: a number that only grows, and the source's name. */
        TURNED,
        /** On the old source, while a switchover is under way. */
        TURNING
    }

    private final String job;
    private final Supplier<JdbcTemplate> jdbc;

    NoteStore(String job, Supplier<JdbcTemplate> jdbc) {
        this.job = job;
        this.jdbc = jdbc;
    }

    public Optional<String> get(Note note) {
        return jdbc
                .get()
                .query(
                        "SELECT value FROM tandem.note WHERE job = ? AND name = ?",
                        (row, number) -> row.getString(1),
                        job,
                        note.name())
                .stream()
                .findFirst();
    }

    public void put(Note note, String value) {
        if (jdbc.get().update("UPDATE tandem.note SET value = ? WHERE job = ? AND name = ?", value, job, note.name())
                == 0) {
            jdbc.get().update("INSERT INTO tandem.note VALUES (?, ?, ?)", job, note.name(), value);
        }
    }

    public void remove(Note note) {
        jdbc.get().update("DELETE FROM tandem.note WHERE job = ? AND name = ?", job, note.name());
    }
}
