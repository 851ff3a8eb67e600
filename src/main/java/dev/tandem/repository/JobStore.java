package dev.tandem.repository;

import dev.tandem.config.JobDefinition;
import dev.tandem.info.InfoLine;
import dev.tandem.jdbc.SchemaJson;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The jobs that were created from files, what each job's source looked like when it was last edited, and the runs. Every call waits for the repository. */
public final class JobStore {
    private static final int RUNS_KEPT = 100;

    /** {@code pins} are the columns by table. */
    public record Edit(String fingerprint, Instant time, Map<String, List<String>> pins) {}

    /**
     * A run as it has last told of itself.
     *
     * @param process the one that runs it
     * @param report JSON
     */
    public record Run(int number, boolean running, String process, Instant heardOf, String report) {}

    private final Repository repository;

    JobStore(Repository repository) {
        this.repository = repository;
    }

    public List<JobDefinition> definitions() {
        return repository.isAbsent()
                ? List.of()
                : repository.now(jdbc -> jdbc.query(
                        "SELECT name, origin, definition FROM job WHERE definition IS NOT NULL ORDER BY name",
                        (row, number) -> new JobDefinition(row.getString(1), row.getString(2), row.getString(3))));
    }

    /** A job from tandem.yml has no definition here. */
    public void save(String job, @Nullable JobDefinition definition, Edit edit) {
        repository.now(jdbc -> jdbc.update(
                """
                INSERT INTO job VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE
                SET origin = excluded.origin, definition = excluded.definition, fingerprint = excluded.fingerprint, edited_at = excluded.edited_at, pins = excluded.pins""",
                job,
                definition == null ? "" : definition.origin(),
                definition == null ? null : definition.yaml(),
                edit.fingerprint(),
                InfoLine.timeOf(edit.time()),
                JsonMapper.shared().valueToTree(edit.pins()).toString()));
    }

    public Optional<Edit> edit(String job) {
        return repository
                .now(jdbc -> jdbc.query(
                        "SELECT fingerprint, edited_at, pins FROM job WHERE name = ?",
                        (row, number) -> new Edit(
                                row.getString(1),
                                Instant.parse(row.getString(2)),
                                SchemaJson.parse(row.getString(3))
                                        .propertyStream()
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey, table -> SchemaJson.texts(table.getValue())))),
                        job))
                .stream()
                .findFirst();
    }

    public void delete(String job) {
        repository.now(jdbc -> jdbc.update("DELETE FROM job_run WHERE job = ?", job)
                + jdbc.update("DELETE FROM job WHERE name = ?", job));
    }

    /** False if another process has begun a run of this number. */
    public boolean begin(String job, int number, String process, String report) {
        String now = InfoLine.timeOf(Instant.now());
        return repository.now(jdbc -> {
            jdbc.update(
                    "DELETE FROM job_run WHERE job = ? AND number <= ? AND number < (SELECT max(number) FROM job_run WHERE job = ? AND state = 'done')",
                    job,
                    number - RUNS_KEPT,
                    job);
            return jdbc.update(
                            "INSERT INTO job_run VALUES (?, ?, 'running', ?, ?, ?, 0, ?) ON CONFLICT DO NOTHING",
                            job,
                            number,
                            process,
                            now,
                            now,
                            report)
                    == 1;
        });
    }

    /** Returns whether somebody has asked the run to stop. */
    public boolean update(String job, int number, String state, String report) {
        return repository.now(jdbc -> {
            jdbc.update(
                    "UPDATE job_run SET state = ?, heard_at = ?, report = ? WHERE job = ? AND number = ?",
                    state,
                    InfoLine.timeOf(Instant.now()),
                    report,
                    job,
                    number);
            return !jdbc.queryForList(
                            "SELECT 1 FROM job_run WHERE job = ? AND number = ? AND stop_asked = 1", job, number)
                    .isEmpty();
        });
    }

    /** Which daemon keeps the job's schedule, as JSON. A copy or compare job leaves nothing on its nodes. */
    public Optional<String> owner(String job) {
        return repository.isShared()
                ? repository
                        .now(jdbc -> jdbc.query(
                                "SELECT owner FROM job_owner WHERE job = ?", (row, number) -> row.getString(1), job))
                        .stream()
                        .findFirst()
                : Optional.empty();
    }

    public void setOwner(String job, String owner) {
        if (repository.isShared()) {
            repository.later(jdbc -> jdbc.update(
                    "INSERT INTO job_owner VALUES (?, ?) ON CONFLICT (job) DO UPDATE SET owner = excluded.owner",
                    job,
                    owner));
        }
    }

    public void askToStop(String job) {
        repository.now(
                jdbc -> jdbc.update("UPDATE job_run SET stop_asked = 1 WHERE job = ? AND state = 'running'", job));
    }

    /** The newest first. */
    public List<Run> runs(String job, int limit) {
        return repository.now(jdbc -> jdbc.query(
                "SELECT number, state, process, heard_at, report FROM job_run WHERE job = ? ORDER BY number DESC LIMIT ?",
                (row, number) -> new Run(
                        row.getInt(1),
                        row.getString(2).equals("running"),
                        row.getString(3),
                        Instant.parse(row.getString(4)),
                        row.getString(5)),
                job,
                limit));
    }

    /** When the last run began that was done. */
    public Optional<Instant> lastDone(String job) {
        return repository
                .now(jdbc -> Optional.ofNullable(jdbc.queryForObject(
                        "SELECT max(started_at) FROM job_run WHERE job = ? AND state = 'done'", String.class, job)))
                .map(Instant::parse);
    }
}
