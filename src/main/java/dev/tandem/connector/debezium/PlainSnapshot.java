package dev.tandem.connector.debezium;

import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Lines;
import dev.tandem.model.Located;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Snapshot;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads tables with plain queries. Each sees the data of its own moment, and the replay of the log settles the rest. */
final class PlainSnapshot implements Snapshot {
    private static final int ROWS_AT_ONCE = 1000;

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
        ResultSet rows = reader.call(connection -> {
            PreparedStatement query = connection.prepareStatement(table.columnNames().stream()
                    .map(database::quoted)
                    .collect(joining(
                            ", ",
                            "SELECT ",
                            " FROM " + database.quoted(table.name().name()))));
            query.setFetchSize(ROWS_AT_ONCE);
            return query.executeQuery();
        });
        return () -> reader.call(connection -> rows.next())
                ? TextLines.line(reader.call(connection -> row(rows, table)))
                : null;
    }

    private static Row row(ResultSet rows, TableShape table) throws SQLException {
        Row.Builder row = new Row.Builder(256);
        for (int place = 0; place < table.columns().size(); place++) {
            row.add(PlainTypes.read(
                    rows, place + 1, table.columns().get(place).type().family()));
        }
        return row.build();
    }

    @Override
    public void close() {
        if (link != null && !link.isClosed()) {
            link.abort();
        }
    }
}
