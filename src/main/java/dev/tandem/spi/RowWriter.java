package dev.tandem.spi;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import java.util.List;

/** Set-based writes of rows in one source shape to one table. No trigger, rule or cascade fires. */
public interface RowWriter {
    /** Source columns that the table lacks. Their values are not written, so the caller must allow for each. */
    List<String> missingColumns();

    /** Whether the table looked the same when the other writer was made. */
    boolean sameAs(RowWriter other);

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
