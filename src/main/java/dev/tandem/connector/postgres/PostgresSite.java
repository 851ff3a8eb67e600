package dev.tandem.connector.postgres;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyRange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.Mender;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Site;
import dev.tandem.spi.Stages;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One PostgreSQL database as a copy or a comparison uses it. */
final class PostgresSite implements Site {
    private final String node;
    private final JobSettings job;
    private final Connections connections;
    private @Nullable Link control;
    private @Nullable Describer describer;
    private @Nullable Rights rights;

    PostgresSite(NodeSettings node, JobSettings job) {
        this.node = node.name();
        this.job = job;
        this.connections = new Connections(node, job.name());
    }

    private synchronized Link control() {
        if (control == null) {
            control = patient(connections);
        }
        return control;
    }

    /** A statement of a process that has been killed ends within a second, and frees its locks. */
    static Link patient(Connections connections) {
        Link link = connections.open();
        link.execute("""
                SET lock_timeout = '30s';
                SELECT set_config('client_connection_check_interval', '1s', false) WHERE version() !~ 'Visual C|mingw'""");
        return link;
    }

    @Override
    public Dialect dialect() {
        return Dialect.POSTGRESQL;
    }

    @Override
    public String product() {
        return "PostgreSQL";
    }

    @Override
    public String identity() {
        return control()
                .one(
                        String.class,
                        "SELECT concat(pg_postmaster_start_time(), current_setting('port'), current_database())");
    }

    @Override
    public List<SchemaObject> catalog(Predicate<TableName> wanted) {
        if (describer == null) {
            describer = new Describer(control(), node);
        }
        return describer.describe(wanted);
    }

    @Override
    public Extractor extractor(List<TableName> tables, int readers) {
        return new PostgresExtractor(connections, tables, readers);
    }

    @Override
    public void check(Extractor.Query query) {
        control()
                .execute(PostgresExtractor.searchPath(query) + "; SELECT "
                        + PostgresExtractor.selection(query, KeyRange.WHOLE) + " LIMIT 0");
    }

    @Override
    public void stage(TableName stage, Extractor.Query query) {
        control()
                .execute(
                        "%s; CREATE TABLE %s AS SELECT row_number() OVER () AS %s, %s; ALTER TABLE %2$s ADD PRIMARY KEY (%3$s)"
                                .formatted(
                                        PostgresExtractor.searchPath(query),
                                        Quote.name(stage),
                                        Stages.ROW_NUMBER,
                                        PostgresExtractor.selection(query, KeyRange.WHOLE)));
    }

    @Override
    public Loader loader(Supplier<TableName> journal, Consumer<String> notes) {
        Link link = patient(connections);
        synchronized (this) {
            if (rights == null) {
                rights = new Rights(link, node, notes);
            }
            return new PostgresLoader(link, node, job, journal, rights);
        }
    }

    @Override
    public Probe probe() {
        return new PostgresProbe(patient(connections), connections.address());
    }

    @Override
    public Mender mender() {
        return new PostgresMender(patient(connections));
    }

    @Override
    public Set<TableName> stages() {
        return Set.copyOf(control()
                .jdbc()
                .query(
                        "SELECT schemaname, tablename FROM pg_tables WHERE starts_with(tablename, ?)",
                        (row, number) -> new TableName(row.getString(1), row.getString(2)),
                        Stages.prefix(job)));
    }

    @Override
    public void dropStages(Collection<TableName> stages) {
        stages.forEach(stage -> control().execute("DROP TABLE IF EXISTS " + Quote.name(stage)));
    }

    @Override
    public void close() {
        connections.cutAll();
    }
}
