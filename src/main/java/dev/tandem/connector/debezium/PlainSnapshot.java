package dev.tandem.connector.debezium;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.PlainDatabase;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Lines;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads tables with plain queries. Each sees the data of its own moment, and the replay of the log settles the rest. */
final class PlainSnapshot implements Snapshot {

    private final PlainDatabase database;
    private final PlainCatalog catalog;
    private @Nullable Link link;

    PlainSnapshot(PlainDatabase database, PlainCatalog catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    @Override
    public boolean sees(int transactionId) {
        return true;
    }

    @Override
    public boolean missesOldCommits() {
        return false;
    }

    @Override
    public JdbcTemplate state() {
        throw new IllegalStateException("only a two-way job keeps state on its source");
    }

    @Override
    public Snapshot share() {
        return new PlainSnapshot(database, catalog);
    }

    @Override
    public Optional<List<SchemaObject>> describe(String tableId) {
        return Optional.empty();
    }

    @Override
    public TableShape shape(Located table) {
        return catalog.shape(table.object().name())
                .filter(shape -> shape.id().equals(table.object().id()))
                .orElseThrow(() -> TandemException.temporary(OUTDATED, table + " was altered after the snapshot"));
    }

    @Override
    public List<KeyRange> split(TableShape table, boolean textSortsAlike) {
        return List.of(KeyRange.WHOLE);
    }

    @Override
    public Lines read(TableShape table, KeyRange range) {
        close();
        Link reader = database.open();
        link = reader;
        return database.read(
                reader, table.columns(), database.quoted(table.name().name()), catalog.values());
    }

    @Override
    public void close() {
        if (link != null && !link.isClosed()) {
            link.abort();
        }
    }
}
