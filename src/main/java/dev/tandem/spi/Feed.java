package dev.tandem.spi;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes transactions of what another program has read from a node's log. Markers, heartbeats, DDL and positions mean the
 * same as when the connector reads the log itself. A <i>place</i> is the server's own name for a point in its log.
 */
public interface Feed {

    /** A {@link Capture} that can leave the reading to another program. */
    interface Opener {
        /** Takes and throws what {@link Capture#open} does. */
        Feed feed(Resume resume, Collection<SchemaObject> catalog);
    }

    /**
     * How the reader gets at the log.
     *
     * @param tls disable, trust, verify-ca or verify-full
     * @param session SQL after which the server prints values as the feed expects them
     * @param slot the name under which the server keeps the log for the job, if it does
     */
    record Access(String host, int port, String database, String tls, String session, String slot) {}

    /** {@code typeNumber} is the server's, and for a domain that of the type beneath it. */
    record Column(String name, String typeName, int typeNumber) {}

    /** A table as the reader knows it. The schema is the server's own name for it. */
    record Table(TableName name, List<Column> columns) {}

    Access access();

    /** The place behind which the reader is to start. */
    String start();

    /** The tables as of {@link #start}, where the log does not describe them. */
    List<Table> tables();

    void deliverTo(ChangeSource.Listener listener);

    /**
     * Opens a transaction.
     *
     * @param place the one before it
     * @param time microseconds since 1970
     * @param alone whether it is one statement that commits by itself
     */
    void begin(String id, String place, long time, boolean alone);

    /**
     * Cells are text as PostgreSQL prints it. A binary log's strings and JSON come as it stores them, and its integers,
     * bits, enums and sets as eight bytes, the lowest first.
     */
    void row(Table table, RowChange.Operation operation, @Nullable Row before, @Nullable Row after);

    void truncate(Table table);

    /** A statement, or one table's part of it. */
    void statement(String database, String sql);

    void message(String prefix, byte[] content);

    void commit(String place, long time);

    /** As {@link ChangeSource#token}. */
    String token(long floor, long applied);

    /** As {@link ChangeSource#acknowledge}. Returns the place that the server is to be told, if it keeps its log for the job. */
    Optional<String> acknowledge(long position);

    /** The error for a log that lacks what the job needs. */
    TandemException gap(String cause);
}
