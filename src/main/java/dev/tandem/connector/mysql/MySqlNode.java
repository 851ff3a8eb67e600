package dev.tandem.connector.mysql;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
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

/** One MySQL or MariaDB database as one job uses it. */
final class MySqlNode implements Node {
    private static final Traits TRAITS = new Traits(Dialect.MYSQL, false, false, false, "LOCK IN SHARE MODE");

    private final NodeSettings settings;
    private final JobSettings job;
    private final Connections connections;
    private @Nullable Link control;
    private @Nullable Server server;
    private @Nullable MySqlCapture capture;
    private @Nullable DdlTags tags;

    MySqlNode(NodeSettings settings, JobSettings job) {
        this.settings = settings;
        this.job = job;
        this.connections = new Connections(settings, job.name());
    }

    /** The driver lets one thread at a time use a connection. */
    synchronized Link control() {
        if (control == null) {
            control = connections.open();
            control.execute("SET innodb_lock_wait_timeout = 2");
        }
        return control;
    }

    synchronized Server server() {
        if (server == null) {
            server = new Server(control(), connections.database(), Connector.crossesEngines(job));
        }
        return server;
    }

    synchronized DdlTags tags() {
        if (tags == null) {
            tags = DdlTags.read(control(), stateKey());
        }
        return tags;
    }

    JobSettings job() {
        return job;
    }

    Connections connections() {
        return connections;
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
        return connections.database() + "/" + job.name();
    }

    @Override
    public Inspection inspect(boolean readFrom, boolean writtenTo) {
        return new Inspector(this).inspect(readFrom, writtenTo);
    }

    @Override
    public void lease() {
        new MySqlLocks(this, job.name()).lease(connections.links());
    }

    @Override
    public Seat seat(String key) {
        return new MySqlLocks(this, key).asSeat();
    }

    @Override
    public DataSource dataSource() {
        return connections.dataSource();
    }

    @Override
    public String migrations() {
        return "classpath:db/mysql";
    }

    @Override
    public JdbcTemplate state() {
        return control().jdbc();
    }

    @Override
    public List<SchemaObject> catalog() {
        return new LiveCatalog(control(), server()).all(job);
    }

    @Override
    public synchronized MySqlCapture capture() {
        if (capture == null) {
            capture = new MySqlCapture(this);
        }
        return capture;
    }

    /** They need no tending, and only a session can move them. */
    @Override
    public Sequences sequences() {
        return Sequences.NONE;
    }

    @Override
    public TargetSession session() {
        return new MySqlSession(this, false);
    }

    @Override
    public TargetSession scriptSession() {
        return new MySqlSession(this, true);
    }

    @Override
    public boolean hasState() {
        return control()
                .one(
                        Boolean.class,
                        "SELECT count(*) FROM information_schema.tables WHERE table_schema = 'tandem' AND table_name = 'heartbeat'");
    }

    @Override
    public boolean hasExactSnapshots() {
        return false;
    }

    @Override
    public Snapshot snapshot() {
        // A commit is in the log before it is visible, and commits become visible in their order there.
        capture().heartbeat(0);
        return MySqlSnapshot.take(this);
    }

    /** A READ lock would wait for a pause between writers, which may never come. */
    @Override
    public <T> T whileStill(TableName table, Supplier<T> work) {
        try (Link link = connections.open()) {
            link.execute("LOCK TABLES " + Quote.name(table.name()) + " WRITE");
            return work.get();
        }
    }

    @Override
    public void close() {
        connections.cutAll();
    }

    @Override
    public Retention retention() {
        return Retention.NONE;
    }

    /** It takes the PROCESS privilege, and counts those in the server's other databases too. */
    @Override
    public long openWriters() {
        try {
            return control()
                    .one(
                            Long.class,
                            "SELECT count(*) FROM information_schema.innodb_trx t JOIN information_schema.processlist p ON p.id = t.trx_mysql_thread_id"
                                    + " WHERE t.trx_rows_modified > 0 AND (p.db IS NULL OR p.db = database())"
                                    // Our own transactions are over at once.
                                    + " AND (p.user <> substring_index(user(), '@', 1) OR p.time > 0)");
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            throw TandemException.refused(
                    "NO_PRIVILEGE",
                    name() + " does not show the job's user its open transactions; grant that user PROCESS on *.*");
        }
    }
}
