package dev.tandem.replicate.mapping;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.schema.Renaming;
import dev.tandem.spi.RowWriter;
import java.util.List;
import java.util.Optional;

/** Writes to a table whose neighbours have other names in the job. */
record MappedRows(RowWriter inner, Renaming outward) implements RowWriter {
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

    @Override
    public int delete(List<Row> keys) {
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
                .<Rule>map(rule -> new MappedRule(rule, outward))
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
