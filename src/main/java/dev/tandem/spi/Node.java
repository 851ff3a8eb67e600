package dev.tandem.spi;

import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** One database as one job uses it. Closing it cuts every connection that came from it. */
public interface Node extends AutoCloseable {
    String name();

    Traits traits();

    /** What the job's rows in the {@code tandem} schema are filed under. */
    String stateKey();

    /** Changes nothing on the node. */
    Inspection inspect(boolean readFrom, boolean writtenTo);

    /** Keeps other processes off the job until the node is closed. Once the lease is lost, no connection can be opened. */
    void lease();

    /** It takes over the connection of {@link #state}, so call this on a node that does nothing else. */
    default Seat seat(String key) {
        throw new UnsupportedOperationException("only a node of Connector.own has locks");
    }

    DataSource dataSource();

    /** Where Flyway finds the migrations of this engine's {@code tandem} schema. */
    String migrations();

    /** A connection of its own for the job's bookkeeping, in auto-commit mode. */
    JdbcTemplate state();

    /** The catalog as it is now, with the job's selection marked. */
    List<SchemaObject> catalog();

    Capture capture();

    Retention retention();

    /** How many transactions of other programs have written, and are still open; 0 if the job's user cannot tell. */
    default long openWriters() {
        return 0;
    }

    Sequences sequences();

    TargetSession session();

    /** A session whose DDL the job reads back and forwards, without asking its policy and exits again. */
    TargetSession scriptSession();

    /** False for a node that is only ever read, and has no place for the {@code tandem} schema. */
    default boolean keepsState() {
        return true;
    }

    /** Whether Tandem has set up its schema here. */
    boolean hasState();

    /** Whether a snapshot can tell which transactions it sees, and be shared. If not, its readers may see later ones too. */
    boolean hasExactSnapshots();

    Snapshot snapshot();

    /** Runs work while nobody can write to the table. Only needed without exact snapshots. */
    <T> T whileStill(TableName table, Supplier<T> work);

    @Override
    void close();
}
