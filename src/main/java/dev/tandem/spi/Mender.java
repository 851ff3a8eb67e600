package dev.tandem.spi;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One connection that repairs rows as any client would: constraints hold, and triggers fire. */
public interface Mender extends AutoCloseable {
    /** The first {@code keys} columns are what rows are looked up by. Rows have a value for each of the columns. */
    record Table(Probe.Relation relation, List<Probe.Column> columns, int keys) {
        /** Whether no two rows can be alike in these columns. */
        public boolean tellsRowsApart() {
            return !relation.key().isEmpty()
                    && columns.stream().map(Probe.Column::name).toList().containsAll(relation.key());
        }
    }

    /** What a script needs before its statements, so that they are read as they are meant. It begins a transaction. */
    String preamble();

    /** Why the table cannot be repaired safely, if it cannot. */
    Optional<String> objection(Table table);

    boolean hasTriggers(Table table);

    /** The tables whose foreign keys refer to this one. */
    Set<TableName> children(Table table);

    /** As do the next two, throws {@link MisfitException} for a value that the column cannot hold. */
    String insert(Table table, Row row);

    /** Changes one row, and only if that is still as it was seen and no foreign key would clear other rows' values in answer. */
    String update(Table table, Row seen, Row row);

    /** Deletes one row, and only if that is still as it was seen and no foreign key would change other rows in answer. */
    String delete(Table table, Row seen);

    /** The statements that move a table's counters beyond its rows. */
    List<String> advanceCounters(Table table);

    /** Locks the row, and returns it with all columns of its relation. */
    Optional<Row> whole(Table table, Row seen);

    /** Runs statements in the open transaction, and returns how many rows each has matched. No check is left for the commit. */
    int[] run(List<String> statements);

    void commit();

    void rollback();

    @Override
    void close();
}
