package dev.tandem.connector.postgres;

import dev.tandem.config.JobSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.jdbc.Link;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Resume;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;

/** A job's publication and replication slot. A position is the LSN of a commit record. */
final class PostgresCapture implements Capture, Feed.Opener {
    private static final List<String> STATE_TABLES = List.of(
            "capture",
            "checkpoint",
            "applied_batch",
            "source_object",
            "table_state",
            "copy_chunk",
            "ddl_event",
            "ddl_trail",
            "note",
            "conflict",
            "sequence_range");
    private static final List<String> SHARED_TABLES =
            List.of("marker", "lane", "member", "ddl_log", "secret", "flyway_schema_history");

    private final String node;
    private final JobSettings job;
    private final Connections connections;
    private final Link control;
    private final String slot;
    /** Anyone may write a message to the log; only this process knows the prefix that counts as its heartbeat. */
    private final String beatPrefix = "tandem " + UUID.randomUUID();

    private final PostgresRetention retention;
    private final Origins origins;
    private final EchoFilter filter;
    private @Nullable Link beats;

    PostgresCapture(String node, JobSettings job, Connections connections, Link control) {
        this.node = node;
        this.job = job;
        this.connections = connections;
        this.control = control;
        this.slot = slotName(control, job);
        this.retention = new PostgresRetention(control, slot);
        this.origins = new Origins(job.name());
        this.filter = new EchoFilter(node, origins, control);
    }

    /** Slot names are shared by a server's databases, and allow fewer characters than job names. */
    static String slotName(Link link, JobSettings job) {
        String plain = job.name().toLowerCase(Locale.ROOT).replace('-', '_');
        return link.one(
                String.class,
                "SELECT 'tandem_' || ? || '_' || left(encode(sha256(convert_to(? || oid, 'UTF8')), 'hex'), 8)"
                        + " FROM pg_database WHERE datname = current_database()",
                plain,
                job.name());
    }

    static void register(Link link, JobSettings job, String publication) {
        link.jdbc()
                .update(
                        "INSERT INTO tandem.capture VALUES (?, ?, ?, ?, ?, session_user, ?)"
                                + " ON CONFLICT (job) DO UPDATE SET included = excluded.included, excluded = excluded.excluded",
                        job.name(),
                        publication,
                        job.tables().includedRegex(),
                        job.tables().excludedRegex(),
                        job.bidirectional(),
                        countedRegex(job));
    }

    private static String countedRegex(JobSettings job) {
        List<String> patterns = job.scopes().counted();
        return patterns.isEmpty() ? "^$" : new TableSelection(patterns, List.of()).includedRegex();
    }

    @Override
    public Baseline start() {
        retention.release();
        if (!control.one(Boolean.class, EventTriggers.INSTALLED)) {
            control.execute(String.join("; ", EventTriggers.installation()));
        }
        if (!hasPublication()) {

            control.execute("CREATE PUBLICATION " + slot + " FOR TABLE tandem.marker, tandem.ddl_log"
                    + (isAtLeast(18) ? " WITH (publish_generated_columns = stored)" : ""));
        }
        control.jdbc().update("DELETE FROM tandem.capture WHERE job = ?", job.name());
        register(control, job, slot);
        // One transaction each, so that a table is never locked while we wait for the next.
        for (String table : control.texts("""
                SELECT oid FROM pg_class WHERE relkind = 'r' AND tandem.is_user_schema(relnamespace)
                  AND (? = ANY (tandem.jobs_of(oid)) OR oid IN (SELECT table_id FROM tandem.member))""", job.name())) {
            control.one(Boolean.class, "SELECT tandem.enrol(?::oid)", table);
        }
        try (Link replication = connections.openForReplication();
                Link reader = connections.open()) {
            // From version 17, a standby can keep the slot in step, and take it over when it is promoted.
            List<String> created = replication
                    .rows("CREATE_REPLICATION_SLOT " + slot + " LOGICAL pgoutput "
                            + (isAtLeast(17) ? "(SNAPSHOT 'export', FAILOVER true)" : "EXPORT_SNAPSHOT"))
                    .get(0);
            PostgresSnapshot.join(reader, created.get(2));
            return new Baseline(
                    LogSequenceNumber.valueOf(created.get(1)).asLong() - 1,
                    "",
                    PartitionRoots.present(job, LiveCatalog.all(reader)));
        }
    }

    private boolean isAtLeast(int major) {
        return control.one(Integer.class, "SELECT current_setting('server_version_num')::int") >= major * 10_000;
    }

    private boolean hasPublication() {
        return control.one(Boolean.class, "SELECT EXISTS (SELECT FROM pg_publication WHERE pubname = ?)", slot);
    }

    @Override
    public ChangeSource open(Resume resume, Collection<SchemaObject> catalog) {
        long after = resume.after();
        requireLogAfter(after);
        return new PgOutputSource(
                connections,
                slot,
                after,
                new PgOutputDecoder(job.name(), beatPrefix, catalog),
                PartitionRoots.filter(job, catalog),
                filter,
                CatchUp.isWorthIt(control, after));
    }

    @Override
    public Feed feed(Resume resume, Collection<SchemaObject> catalog) {
        requireLogAfter(resume.after());
        return new PostgresFeed(
                connections.access(slot),
                resume.after(),
                new PgOutputDecoder(job.name(), beatPrefix, catalog),
                PartitionRoots.filter(job, catalog),
                new FedCatalog(job.name(), catalog),
                isAtLeast(17),
                this::gap);
    }

    private void requireLogAfter(long after) {
        String gap = control.one(String.class, """
                SELECT CASE
                    WHEN s.slot_name IS NULL THEN 'is gone'
                    WHEN s.wal_status = 'lost' OR s.restart_lsn IS NULL THEN 'has lost the log that the job still needs'
                    WHEN s.confirmed_flush_lsn - '0/0' > wanted THEN 'is ahead of the job''s checkpoint'
                    WHEN pg_current_wal_insert_lsn() - '0/0' < wanted THEN 'belongs to a log that ends before the job''s checkpoint'
                    ELSE '' END
                FROM (SELECT ?::numeric) AS start (wanted) LEFT JOIN pg_replication_slots s ON s.slot_name = ?""", after + 1, slot);
        if (!gap.isEmpty()) {
            throw gap("replication slot " + slot + " " + gap);
        }
        if (!hasPublication() || !control.one(Boolean.class, EventTriggers.INSTALLED)) {
            throw gap("publication " + slot + " or one of Tandem's event triggers was dropped or disabled");
        }
        control.jdbc()
                .queryForList(
                        "SELECT tandem.reselect(?, ?, ?, ?)",
                        job.name(),
                        job.tables().includedRegex(),
                        job.tables().excludedRegex(),
                        countedRegex(job));
    }

    private TandemException gap(String cause) {
        return TandemException.refused(ChangeSource.GAP, node + ": " + cause + ChangeSource.wayBack(job));
    }

    @Override
    public synchronized void heartbeat(long beat) {
        if (beats == null) {
            beats = connections.open();
            // The log is only sent once it is flushed, but a heartbeat need not wait for a standby.
            beats.execute("SET synchronous_commit = local");
            // No owner's code runs here, and planning the look at the origins costs ten times as much as the look.
            beats.call(connection -> {
                connection.unwrap(PGConnection.class).setPrepareThreshold(1);
                return true;
            });
        }
        // The look at the origins comes first, since the reader acts on a heartbeat as soon as it arrives.
        beats.execute("BEGIN");
        filter.sawAnother(beats.one(
                Boolean.class,
                "SELECT " + origins.another() + " FROM pg_logical_emit_message(true, ?, ?::text)",
                beatPrefix,
                Long.toString(beat)));
        beats.execute("COMMIT");
    }

    @Override
    public void republish(String tableId) {
        control.one(
                String.class,
                "SELECT tandem.log('RESYNC', tandem.survey(ARRAY[?::oid]) || '{\"last\": true}')",
                CatalogIds.oid(tableId));
    }

    @Override
    public String lineage(String earlier, long applied) {
        try (Link replication = connections.openForReplication()) {
            Timeline now = Timeline.of(replication);
            Optional.of(earlier)
                    .filter(token -> !token.isEmpty())
                    .flatMap(token -> now.departureFrom(token, applied, replication))
                    .ifPresent(cause -> {
                        throw gap(cause);
                    });
            return now.token();
        }
    }

    @Override
    public List<String> removal() {
        List<String> statements = new ArrayList<>();
        if (control.one(Boolean.class, "SELECT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ?)", slot)) {
            statements.add(retention.drop());
        }
        if (hasPublication()) {
            statements.add("DROP PUBLICATION " + slot);
        }
        if (control.one(Boolean.class, "SELECT " + origins.ours())) {
            statements.add(origins.drop());
        }
        boolean lastJob = true;
        if (control.one(Boolean.class, "SELECT to_regclass('tandem.capture') IS NOT NULL")) {
            String name = Quote.text(job.name());
            lastJob = control.one(
                    Boolean.class,
                    "SELECT NOT EXISTS (SELECT FROM tandem.capture WHERE job <> " + name
                            + " UNION ALL SELECT FROM tandem.checkpoint WHERE job <> " + name + ")");
            (lastJob ? List.of("capture") : STATE_TABLES)
                    .forEach(table -> statements.add("DELETE FROM tandem." + table + " WHERE job = " + name));
            statements.add(
                    "SELECT tandem.enrol(table_id) /* restores the replica identity */ FROM tandem.member WHERE own_identity IS NOT NULL");
        }
        if (lastJob && control.one(Boolean.class, "SELECT to_regnamespace('tandem') IS NOT NULL")) {
            requireNoStrangers();
            statements.add("DROP SCHEMA tandem CASCADE /* with its event triggers and conflict records */");
        }
        return statements;
    }

    private void requireNoStrangers() {
        List<String> strangers = new ArrayList<>(
                control.texts("SELECT tablename FROM pg_tables WHERE schemaname = 'tandem' ORDER BY 1"));
        strangers.removeAll(STATE_TABLES);
        strangers.removeAll(SHARED_TABLES);
        if (!strangers.isEmpty()) {
            throw TandemException.refused(
                    "FOREIGN_TABLES",
                    node + ": schema tandem has tables that are not Tandem's, and would go with it: " + strangers
                            + "; move them with ALTER TABLE SET SCHEMA, or drop them");
        }
    }

    @Override
    public void remove() {
        retention.release();
        removal().forEach(control::execute);
    }
}
