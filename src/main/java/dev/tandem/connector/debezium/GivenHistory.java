package dev.tandem.connector.debezium;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.Names;
import dev.tandem.model.Dialect;
import dev.tandem.spi.Feed;
import io.debezium.config.Configuration;
import io.debezium.document.DocumentReader;
import io.debezium.document.DocumentWriter;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.HistoryRecordComparator;
import io.debezium.relational.history.SchemaHistoryListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/** A schema history that consists of the tables as of the given offset, as the job's checkpoint leads to them. */
public final class GivenHistory extends AbstractSchemaHistory {
    /** One record a line. */
    static final String RECORDS = CONFIGURATION_FIELD_PREFIX_STRING + "records";

    /** Names the one of {@link #STORES} that is given new records. Debezium makes this object itself, from texts alone. */
    static final String STORE = CONFIGURATION_FIELD_PREFIX_STRING + "store.name";

    static final Map<String, Consumer<String>> STORES = new ConcurrentHashMap<>();

    /** Types do not matter, since {@link Cells} converts nothing; text takes any default that a later statement sets. */
    static String of(List<Feed.Table> tables) {
        return tables.stream()
                .map(table -> JsonMapper.shared()
                        .writeValueAsString(Map.of(
                                "source", Map.of("server", Engines.PREFIX),
                                "position", Map.of(),
                                "databaseName", table.name().schema(),
                                "ddl",
                                        table.columns().stream()
                                                .map(column -> Names.quoted(column.name(), Dialect.MYSQL) + " text")
                                                .collect(joining(
                                                        ", ",
                                                        "CREATE TABLE "
                                                                + Names.quoted(
                                                                        table.name()
                                                                                .name(),
                                                                        Dialect.MYSQL) + " (",
                                                        ") CHARSET utf8mb4")))))
                .collect(joining("\n"));
    }

    @Override
    public void configure(
            Configuration settings,
            HistoryRecordComparator order,
            SchemaHistoryListener listener,
            boolean catalogFirst) {
        HistoryRecordComparator allBeforeTheOffset = new HistoryRecordComparator() {
            @Override
            public boolean isAtOrBefore(HistoryRecord record, HistoryRecord offset) {
                return true;
            }
        };
        super.configure(
                settings.edit().with(INTERNAL_PREFER_DDL, false).build(), allBeforeTheOffset, listener, catalogFirst);
    }

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> records) {
        for (String line : config.getString(RECORDS, "").lines().toList()) {
            try {
                records.accept(new HistoryRecord(DocumentReader.defaultReader().read(line)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    protected void storeRecord(HistoryRecord record) {
        Consumer<String> store = STORES.get(config.getString(STORE, ""));
        try {
            if (store != null) {
                store.accept(DocumentWriter.defaultWriter().write(record.document()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public boolean storageExists() {
        return true;
    }
}
