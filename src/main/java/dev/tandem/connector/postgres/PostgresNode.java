package dev.tandem.connector.postgres;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Capture;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import dev.tandem.spi.Retention;
import dev.tandem.spi.Seat;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.TargetSession;
import dev.tandem.spi.Traits;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** One PostgreSQL database as one job uses it. */
final class PostgresNode implements Node {

    private static final Traits TRAITS = new Traits(Dialect.POSTGRESQL, true, true, true, "FOR SHARE");

    private final NodeSettings settings;
    private final JobSettings job;
    private final Connections connections;
    private @Nullable Link control;
    private @Nullable Capture capture;

    PostgresNode(NodeSettings settings, JobSettings job) {
        this.settings = settings;
        this.job = job;
        this.connections = new Connections(settings, job.name());
    }

    private synchronized Link control() {
        if (control == null) {
            control = connections.open();
            control.execute(
                    "SET lock_timeout = '2s'; SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'");
        }
        return control;
    }

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public String stateKey() {
        return job.name();
    }

    @Override
    public boolean hasExactSnapshots() {
        return true;
    }

    @Override
    public <T> T whileStill(TableName table, Supplier<T> work) {
        try (Link link = connections.open()) {
            link.execute("BEGIN; SET LOCAL lock_timeout = '500ms'; LOCK TABLE " + Quote.name(table) + " IN SHARE MODE");
            return work.get();
        }
    }

    @Override
    public Inspection inspect(boolean readFrom, boolean writtenTo) {
        return new Inspector(name(), job, control()).inspect(readFrom, writtenTo);
    }

    @Override
    public void lease() {
        new PostgresLocks(control(), name(), job, job.name()).lease(connections.links());
    }

    @Override
    public Seat seat(String key) {
        return new PostgresLocks(control(), name(), job, key).asSeat();
    }

    @Override
    public DataSource dataSource() {
        return connections.dataSource();
    }

    @Override
    public String migrations() {
        return "classpath:db/postgresql";
    }

    @Override
    public JdbcTemplate state() {
        return control().jdbc();
    }

    @Override
    public List<SchemaObject> catalog() {
        try (Link link = connections.open()) {
            link.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
            // Closing the connection rolls this back: it only lends the job's selection to the description.
            PostgresCapture.register(link, job, "");
            return PartitionRoots.present(job, LiveCatalog.all(link));
        }
    }

    @Override
    public synchronized Capture capture() {
        if (capture == null) {
            capture = new PostgresCapture(name(), job, connections, control());
        }
        return capture;
    }

    @Override
    public Sequences sequences() {
        return new PostgresSequences(this::state, job.name());
    }

    @Override
    public TargetSession session() {
        return new PostgresSession(name(), job, connections.open(), false);
    }

    @Override
    public TargetSession scriptSession() {
        return new PostgresSession(name(), job, connections.open(), true);
    }

    @Override
    public boolean hasState() {
        return control().one(Boolean.class, "SELECT to_regclass('tandem.ddl_event') IS NOT NULL");
    }

    @Override
    public Snapshot snapshot() {
        return PostgresSnapshot.take(connections, Connector.crossesEngines(job));
    }

    @Override
    public void close() {
        connections.cutAll();
    }

    @Override
    public Retention retention() {
        return new PostgresRetention(control(), PostgresCapture.slotName(control(), job));
    }

    @Override
    public long openWriters() {
        return control().one(Long.class, """
                SELECT count(DISTINCT l.virtualtransaction) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                WHERE d.datname = current_database() AND l.locktype = 'relation' AND l.mode IN ('RowExclusiveLock', 'AccessExclusiveLock')
                  AND EXISTS (SELECT FROM pg_class WHERE oid = l.relation AND relkind = 'r' AND tandem.is_user_schema(relnamespace) AND ? = ANY (tandem.jobs_of(oid)))""", job.name());
    }
}
