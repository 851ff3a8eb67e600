package dev.tandem.spi;

import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;

/** One connection that writes to a node. Its transactions are marked, so that the job does not read them back. */
public interface TargetSession extends Relations, AutoCloseable {
    void begin();

    /** Begins a transaction that runs no DDL, and so need not come back through the node's log at all. */
    void beginRows(boolean many);

    /** Begins a transaction in which {@link #lockExclusively} and a comparison of rows without a key can keep writers out. */
    default void beginExcluding() {
        begin();
    }

    void commit();

    void rollback();

    /** Runs work inside the transaction; if it throws, only that work is undone. */
    void attempt(Runnable work);

    /** For the job's bookkeeping, inside the open transaction if there is one. */
    JdbcTemplate state();

    Sequences sequences();

    DdlWriter ddl();

    /** Throws {@link MisfitException} if the node's table cannot hold rows of this shape whole. */
    RowWriter rows(TableShape shape);

    BulkWriter bulk(TableShape shape);

    /** Makes {@link #rows} look at the catalog again. */
    void forgetTables();

    /** False if there is no such table. */
    boolean hasRows(TableName table);

    boolean hasColumn(TableName table, String column);

    void lockExclusively(List<TableName> tables);

    void truncate(List<TableName> tables);

    @Override
    void close();
}
