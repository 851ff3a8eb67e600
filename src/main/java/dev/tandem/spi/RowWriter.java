package dev.tandem.spi;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Optional;

/** Set-based writes of rows in one source shape to one table. No trigger, rule or cascade fires. */
public interface RowWriter {
    /** Source columns that the table lacks. Their values are not written, so the caller must allow for each. */
    List<String> missingColumns();

    /** Whether the table looked the same when the other writer was made. */
    boolean sameAs(RowWriter other);

    /** Why the table cannot hold a row from another engine as it is, if that can be told without trying. */
    Optional<String> objection(Row row);

    /** Locks and returns up to so many rows that have one of these values in these columns. */
    List<Row> find(List<String> columns, List<Row> values, int most);

    void insert(List<Row> rows);

    /**
     * Returns the rows whose key was not found.
     *
     * @param resetNewerColumns whether columns that the source does not have yet go back to their first value
     */
    List<Row> update(List<Row> rows, boolean resetNewerColumns);

    /** Gives a row a new key and keeps the values that the partial row leaves out; false if it was not found. */
    boolean move(Row oldKey, Row partial);

    /** In a table without a key, deletes one row for each one given. Returns how many were found. */
    int delete(List<Row> keys);

    void deleteAllExcept(List<Row> keys);

    /** If another transaction holds one of the rows, fails at once or after a short wait. */
    void lock(List<Row> keys, boolean wait);

    /** The foreign keys and deferrable unique keys that these writes are not checked against. */
    List<Rule> uncheckedRules();

    interface Rule {
        String name();

        /** The tables in which a concurrent write can break the rule. */
        List<TableName> partners();

        boolean isBrokenBy(List<Row> written, List<Row> deletedKeys);

        boolean isBroken();
    }
}
