package dev.tandem.spi;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One database as a copy or a comparison uses it. Nothing is installed there. Closing it cuts every connection that came from it. */
public interface Site extends AutoCloseable {
    /** The product of a database that is known through its JDBC driver alone. It shows its tables in PostgreSQL's dialect. */
    String ANY_JDBC = "JDBC";

    /** Implementations are found by {@link ServiceLoader}, and asked in their order there. */
    interface Opener {
        /** How the URLs that it takes begin. */
        List<String> urlPrefixes();

        /** Does not connect yet. */
        Site site(NodeSettings node, JobSettings job);
    }

    static Site open(NodeSettings node, JobSettings job) {
        return ServiceLoader.load(Opener.class, Site.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(opener -> opener.urlPrefixes().stream().anyMatch(node.url()::startsWith))
                .findFirst()
                .orElseThrow(() -> TandemException.refused(
                        "BAD_CONFIGURATION", "nodes." + node + ".url is no JDBC URL; it must begin with jdbc:"))
                .site(node, job);
    }

    Dialect dialect();

    String product();

    /** The same for two sites that are one database. */
    String identity();

    /** The wanted tables and views with their columns and partitions, and all schemas, types and routines. */
    List<SchemaObject> catalog(Predicate<TableName> wanted);

    /** The data of these tables and views at this moment, for up to so many readers. */
    Extractor extractor(List<TableName> tables, int readers);

    /** Throws if the server does not take a query's condition. */
    void check(Extractor.Query query);

    /** Puts a query's rows, numbered in {@link Stages#ROW_NUMBER}, into a new table here, all or none. */
    void stage(TableName stage, Extractor.Query query);

    /** A connection that writes. {@code notes} hears of what it leaves out. */
    Loader loader(Supplier<TableName> journal, Consumer<String> notes);

    /** A connection that reads for a comparison. */
    Probe probe();

    /** A connection that writes for a sync. */
    Mender mender();

    /** The job's working tables here. */
    Set<TableName> stages();

    void dropStages(Collection<TableName> stages);

    @Override
    void close();
}
