package dev.tandem.replicate.mapping;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.schema.Renaming;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Writes to a table whose neighbours have other names in the job, and which may have excluded columns. */
record MappedRows(RowWriter inner, String node, TableShape table, Presentation presentation) implements RowWriter {
    @Override
    public List<String> missingColumns() {
        return inner.missingColumns();
    }

    @Override
    public boolean sameAs(RowWriter other) {
        return inner.sameAs(((MappedRows) other).inner);
    }

    @Override
    public Optional<String> objection(Row row) {
        return inner.objection(row);
    }

    @Override
    public List<Row> find(List<String> columns, List<Row> values, int most) {
        return inner.find(columns, values, most);
    }

    @Override
    public void insert(List<Row> rows) {
        inner.insert(rows);
    }

    @Override
    public List<Row> update(List<Row> rows, boolean resetNewerColumns) {
        return inner.update(rows, resetNewerColumns);
    }

    @Override
    public boolean move(Row oldKey, Row partial) {
        return inner.move(oldKey, partial);
    }

    /** Without a key, an update is a delete and an insert, and rows that look alike may differ in what is excluded. */
    @Override
    public int delete(List<Row> keys) {
        if (table.isKeyless() && !keys.isEmpty() && presentation.hidesColumnsOf(table.name())) {
            String reason = "the change could lose the values of an excluded column; give the table a primary key";
            throw new DatabaseException(
                    DatabaseException.Kind.DATA, "DATABASE_ERROR", node, reason, new SQLException(reason));
        }
        return inner.delete(keys);
    }

    @Override
    public void deleteAllExcept(List<Row> keys) {
        inner.deleteAllExcept(keys);
    }

    @Override
    public void lock(List<Row> keys, boolean wait) {
        inner.lock(keys, wait);
    }

    @Override
    public List<Rule> uncheckedRules() {
        return inner.uncheckedRules().stream()
                .<Rule>map(rule -> new MappedRule(rule, presentation.outward))
                .toList();
    }

    private record MappedRule(Rule inner, Renaming outward) implements Rule {
        @Override
        public String name() {
            return inner.name();
        }

        @Override
        public List<TableName> partners() {
            return inner.partners().stream().map(outward.names()).toList();
        }

        @Override
        public boolean isBrokenBy(List<Row> written, List<Row> deletedKeys) {
            return inner.isBrokenBy(written, deletedKeys);
        }

        @Override
        public boolean isBroken() {
            return inner.isBroken();
        }
    }
}
