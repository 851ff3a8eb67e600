package dev.tandem.connector.debezium;

import dev.tandem.config.JobSettings;
import dev.tandem.jdbc.PlainDatabase;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A job's hold on a log that only Debezium can read. All that it keeps on the node is a row in the heartbeat table. */
final class PlainCapture implements Capture {
    private static final Duration LONGEST_START = Duration.ofMinutes(10);

    private final JobSettings job;
    private final Optional<Dialect> dialect;
    private final PlainDatabase database;
    private final Engines engines;

    /** An earlier process's heartbeats may still be ahead in the log. */
    private final String sender = UUID.randomUUID().toString();

    private volatile PlainCatalog catalog;

    PlainCapture(JobSettings job, Optional<Dialect> dialect, PlainDatabase database, Engines engines) {
        this.job = job;
        this.dialect = dialect;
        this.database = database;
        this.engines = engines;
        this.catalog = new PlainCatalog(job, dialect, List.of());
    }

    String job() {
        return job.name();
    }

    String sender() {
        return sender;
    }

    /** The tables as far as the log has been read. */
    PlainCatalog catalog() {
        return catalog;
    }

    Engine engine(Map<String, String> start) {
        Map<String, String> properties = new HashMap<>(start);
        properties.putAll(Map.of(
                "table.include.list", Engines.literal(database.schema()) + "\\..*",
                "schema.history.internal.store.only.captured.tables.ddl", "true",
                "schema.history.internal.store.only.captured.databases.ddl", "true",
                // These connectors ask their server at each poll.
                "poll.interval.ms", "50",
                // Oracle's would leave large objects out.
                "lob.enabled", "true"));
        return engines.start(properties);
    }

    /** Empty before the job's first start. */
    Optional<Long> tick() {
        return database
                .control()
                .texts("SELECT tick FROM " + PlainCatalog.HEARTBEAT + " WHERE job_name = ?", job())
                .stream()
                .map(Long::valueOf)
                .findFirst();
    }

    /** The connector reads the tables' structures, and then the log until heartbeats come back. */
    @Override
    public Baseline start() {
        if (tick().isEmpty()) {
            database.control()
                    .jdbc()
                    .update("INSERT INTO " + PlainCatalog.HEARTBEAT + " VALUES (?, 0, ?, 0)", job(), sender);
        }
        PlainCatalog found = new PlainCatalog(job, dialect, List.of());
        PlainSource source = new PlainSource(this, found, database.schema(), null, 0);
        Instant deadline = Instant.now().plus(LONGEST_START);
        source.readWhile(() -> {
            heartbeat(0);
            return source.settled().isEmpty() && Instant.now().isBefore(deadline);
        });
        Anchor anchor = source.settled()
                .orElseThrow(() -> TandemException.temporary(
                        "DEBEZIUM",
                        engines.node() + ": Debezium reports no changes to " + PlainCatalog.HEARTBEAT
                                + "; have the server log that table"));
        database.tables(dialect).stream()
                .filter(table -> found.selects(table.name()) && !found.has(table.name()))
                .findFirst()
                .ifPresent(table -> {
                    throw TandemException.temporary(
                            "DEBEZIUM",
                            engines.node() + ": Debezium does not capture table " + table.name()
                                    + "; have the server log it, or list it under exclude-tables");
                });
        return new Baseline(anchor.position(), anchor.token(), found.all());
    }

    @Override
    public ChangeSource open(Resume resume, Collection<SchemaObject> objects) {
        Anchor anchor = Anchor.parse(resume.token());
        if (tick().orElse(0L) < anchor.tick()) {
            throw gap("the database is older than the job's checkpoint");
        }
        catalog = new PlainCatalog(job, dialect, objects);
        return new PlainSource(this, catalog, database.schema(), anchor, resume.after());
    }

    TandemException gap(String cause) {
        return TandemException.refused(ChangeSource.GAP, engines.node() + ": " + cause + ChangeSource.wayBack(job));
    }

    @Override
    public void heartbeat(long beat) {
        if (database.control()
                        .jdbc()
                        .update(
                                "UPDATE " + PlainCatalog.HEARTBEAT
                                        + " SET tick = tick + 1, sender = ?, beat = ? WHERE job_name = ?",
                                sender,
                                beat,
                                job())
                == 0) {
            throw gap("the job's row in " + PlainCatalog.HEARTBEAT + " is gone");
        }
    }

    /** The DDL that makes the table usable puts it back by itself. */
    @Override
    public void republish(String tableId) {}

    @Override
    public List<String> removal() {
        return tick().isEmpty()
                ? List.of()
                : List.of("DELETE FROM " + PlainCatalog.HEARTBEAT + " WHERE job_name = '" + job() + "'");
    }

    @Override
    public void remove() {
        removal().forEach(database.control()::execute);
    }
}
