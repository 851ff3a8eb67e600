package dev.tandem.replicate.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.KeyRange;
import dev.tandem.model.Lines;
import dev.tandem.model.Located;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;

/** A node's data as its {@link Presentation} shows it. An excluded column is never read. */
record MappedSnapshot(Snapshot inner, Presentation presentation) implements Snapshot {
    @Override
    public boolean sees(int transactionId) {
        return inner.sees(transactionId);
    }

    @Override
    public boolean missesOldCommits() {
        return inner.missesOldCommits();
    }

    @Override
    public JdbcTemplate state() {
        return inner.state();
    }

    @Override
    public Snapshot share() {
        return new MappedSnapshot(inner.share(), presentation);
    }

    @Override
    public Optional<List<SchemaObject>> describe(String tableId) {
        return presentation
                .schemaOf(tableId)
                .flatMap(schema -> inner.describe(tableId).map(family -> presentation.family(schema, family)));
    }

    @Override
    public TableShape shape(Located table) {
        return presentation.shape(inner.shape(presentation.inward.of(table))).shape();
    }

    @Override
    public List<KeyRange> split(TableShape table, boolean textSortsAlike) {
        List<KeyRange> ranges = inner.split(presentation.ownShape(table), textSortsAlike);
        return table.columnNames().contains(requireNonNullElse(ranges.get(0).column(), ""))
                ? ranges
                : List.of(KeyRange.WHOLE);
    }

    @Override
    public Lines read(TableShape table, KeyRange range) {
        return inner.read(presentation.ownShape(table), range);
    }

    @Override
    public void close() {
        inner.close();
    }

    @Override
    public Lines find(TableShape table, List<Row> keys) {
        return inner.find(presentation.ownShape(table), keys);
    }
}
