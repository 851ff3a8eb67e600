package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.PlainDatabase;
import dev.tandem.jdbc.Structure;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Capture;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import dev.tandem.spi.Retention;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.TargetSession;
import dev.tandem.spi.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The source of a one-way job, in a database that Tandem has no connector of its own for. */
final class PlainNode implements Node, Inspection.RoleFixes {
    static final String CONNECTOR_CLASS = "connector.class";

    private static final Traits TRAITS = new Traits(Dialect.POSTGRESQL, false, true, false, "");
    private static final Pattern KNOWN_DIALECT = Pattern.compile("\\.(oracle|sqlserver|mysql|mariadb)\\.");
    private static final String HEARTBEAT_TABLE = "CREATE TABLE " + PlainCatalog.HEARTBEAT
            + " (job_name varchar(40) NOT NULL PRIMARY KEY, tick numeric(18) NOT NULL, sender varchar(36) NOT NULL, beat numeric(18) NOT NULL)";

    private final NodeSettings settings;
    private final JobSettings job;
    private final String connectorClass;
    private final Optional<Dialect> dialect;
    private final Engines engines;
    private final PlainDatabase database;
    private final PlainCapture capture;

    PlainNode(NodeSettings settings, JobSettings job) {
        this.settings = settings;
        this.job = job;
        this.connectorClass = requireNonNull(settings.debezium()).properties().getOrDefault(CONNECTOR_CLASS, "");
        if (connectorClass.isEmpty()) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "nodes." + settings + ".url is for no database that Tandem knows; name its connector in nodes."
                            + settings + ".debezium." + CONNECTOR_CLASS);
        } else if (job.bidirectional() || !job.source().equals(settings)) {
            throw onlyRead();
        }
        this.dialect = KNOWN_DIALECT
                .matcher(connectorClass)
                .results()
                .map(name -> Dialect.named(name.group(1)))
                .findFirst();
        this.engines = new Engines(settings);
        this.database = new PlainDatabase(settings, () -> List.of(engines.loader()), engines::withoutSecrets);
        this.capture = new PlainCapture(job, dialect, database, engines);
    }

    private TandemException onlyRead() {
        return TandemException.refused(
                "BAD_CONFIGURATION",
                "Tandem cannot write to " + settings + ", which it knows through " + CONNECTOR_CLASS
                        + " alone; use it as the source of a one-way job");
    }

    @Override
    public Inspection inspect(boolean readFrom, boolean writtenTo) {
        List<Finding> findings = new ArrayList<>(engines.check(connectorClass));
        if (connectorClass.contains(".postgresql.")) {
            findings.add(new Finding(
                    name(),
                    "BAD_CONFIGURATION",
                    "Debezium's PostgreSQL connector reports no table structures",
                    "remove " + CONNECTOR_CLASS + ", and Tandem sets it up itself",
                    List.of()));
        }
        if (database.schema().isEmpty()) {
            throw TandemException.refused("BAD_CONFIGURATION", "nodes." + settings + ".url names no database; add it");
        }
        List<Structure> tables = database.tables(dialect);
        boolean hasHeartbeat = tables.stream().anyMatch(table -> table.name().equalsIgnoreCase(PlainCatalog.HEARTBEAT));
        if (!hasHeartbeat) {
            findings.add(new Finding(
                    name(),
                    "NO_HEARTBEAT",
                    "there is no table " + PlainCatalog.HEARTBEAT,
                    "run " + HEARTBEAT_TABLE + ", and have the server log its changes like those of the job's tables",
                    List.of(HEARTBEAT_TABLE)));
        }
        // Later, such a table only takes itself out of sync.
        if (!hasHeartbeat || capture.tick().isEmpty()) {
            tables.stream()
                    .filter(table -> capture.catalog().selects(table.name()))
                    .forEach(table -> table.obstacle()
                            .ifPresent(obstacle -> findings.add(new Finding(
                                    name(),
                                    "UNUSABLE_TABLE",
                                    "table " + table.name() + " " + obstacle,
                                    "change that, or list it under exclude-tables",
                                    List.of()))));
        }
        String product = database.product() + " through Debezium";
        return new Inspection(
                findings,
                product + " " + name(),
                product,
                requireNonNullElse(settings.user(), ""),
                Set.of(),
                Map.of(),
                this,
                product,
                true,
                Optional.empty(),
                List.of());
    }

    @Override
    public List<SchemaObject> catalog() {
        PlainCatalog catalog = new PlainCatalog(job, dialect, List.of());
        database.tables(dialect).forEach(table -> catalog.put(table, List.of(), name -> name, 0));
        return catalog.all();
    }

    @Override
    public Capture capture() {
        return capture;
    }

    @Override
    public boolean hasExactSnapshots() {
        return false;
    }

    @Override
    public Snapshot snapshot() {
        return new PlainSnapshot(database, capture.catalog());
    }

    @Override
    public <T> T whileStill(TableName table, Supplier<T> work) {
        throw new IllegalStateException("a table without a key is not copied");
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

    /** The lease on the job's target keeps other daemons off. */
    @Override
    public void lease() {}

    @Override
    public boolean keepsState() {
        return false;
    }

    @Override
    public boolean hasState() {
        return false;
    }

    @Override
    public DataSource dataSource() {
        throw onlyRead();
    }

    @Override
    public String migrations() {
        throw onlyRead();
    }

    @Override
    public JdbcTemplate state() {
        throw onlyRead();
    }

    @Override
    public TargetSession session() {
        throw onlyRead();
    }

    @Override
    public TargetSession scriptSession() {
        throw onlyRead();
    }

    @Override
    public Sequences sequences() {
        return Sequences.NONE;
    }

    @Override
    public Finding missing(String role) {
        return notGranted(role);
    }

    @Override
    public Finding notGranted(String role) {
        throw new IllegalStateException("its tables have no owners");
    }

    @Override
    public void close() {
        database.close();
        engines.close();
    }

    @Override
    public Retention retention() {
        return Retention.NONE;
    }
}
