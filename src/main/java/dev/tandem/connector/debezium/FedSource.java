package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Feed;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Runs a shipped connector, and hands its records to the node's own connector transaction by transaction. */
final class FedSource implements ChangeSource, Records.Reader {
    private record Known(Schema schema, Feed.Table table) {}

    private final Feed feed;
    private final Shipped connector;
    private final Engines engines;
    private final Map<TableName, Known> tables = new HashMap<>();
    private volatile @Nullable Engine engine;

    /** The transaction that the last BEGIN named. */
    private String announced = "";

    private String open = "";

    FedSource(Feed feed, Shipped connector, Engines engines) {
        this.feed = feed;
        this.connector = connector;
        this.engines = engines;
    }

    @Override
    public void deliverTo(Listener listener) {
        Feed.Access access = feed.access();
        Map<String, String> properties = new HashMap<>(connector.properties(access));
        properties.putAll(Map.of(
                "connector.class",
                connector.className(),
                "database.hostname",
                access.host(),
                "database.port",
                Integer.toString(access.port()),
                GivenOffset.PROPERTY,
                JsonMapper.shared().writeValueAsString(connector.offsetAt(feed.start())),
                GivenHistory.RECORDS,
                GivenHistory.of(feed.tables())));
        feed.deliverTo(listener);
        Engine running = engines.start(properties);
        engine = running;
        Records records = new Records(this);
        try {
            while (true) {
                running.poll().forEach(records::read);
            }
        } catch (TandemException e) {
            throw running.hasLostItsPlace()
                    ? feed.gap(
                            "the binary log no longer has all that follows the job's checkpoint, most likely because it was purged")
                    : e;
        }
    }

    /** A statement that commits by itself has no END, and is only known to be whole when something else follows. */
    private void enter(String id, long micros, SourceRecord record) {
        if (!id.equals(open)) {
            String place = connector.placeOf(record.sourceOffset());
            if (!open.isEmpty()) {
                feed.commit(place, 0);
            }
            open = id;
            feed.begin(id, place, micros, !id.equals(announced));
        }
    }

    private void enter(Struct source, SourceRecord record) {
        enter(requireNonNull(connector.transactionOf(source)), source.getInt64("ts_us"), record);
    }

    /** BEGIN has its time in milliseconds only, so the first record behind it opens the transaction. */
    @Override
    public void boundary(boolean ends, String id, long micros, SourceRecord record) {
        String transaction = connector.transactionOf(id);
        if (!ends) {
            announced = transaction;
        } else if (transaction.equals(announced)) {
            enter(transaction, micros, record);
            feed.commit(connector.placeOf(record.sourceOffset()), micros);
            open = "";
            announced = "";
        }
    }

    private Feed.Table table(Struct source, SourceRecord record) {
        Schema schema = record.valueSchema().field("after").schema();
        TableName name = connector.tableOf(source);
        Known known = tables.get(name);
        if (known == null || !known.schema().equals(schema)) {
            known = new Known(
                    schema,
                    new Feed.Table(
                            name, schema.fields().stream().map(Cells::column).toList()));
            tables.put(name, known);
        }
        return known.table();
    }

    @Override
    public void row(
            Struct source,
            RowChange.Operation operation,
            @Nullable Struct before,
            @Nullable Struct after,
            SourceRecord record) {
        enter(source, record);
        feed.row(table(source, record), operation, Cells.row(before), Cells.row(after));
    }

    @Override
    public void truncate(Struct source, SourceRecord record) {
        enter(source, record);
        feed.truncate(table(source, record));
    }

    @Override
    public void statement(Struct source, Struct change, SourceRecord record) {
        enter(source, record);
        feed.statement(requireNonNullElse(change.getString("databaseName"), ""), change.getString("ddl"));
    }

    @Override
    public void message(Struct source, Struct message, SourceRecord record) {
        if (connector.transactionOf(source) != null) {
            enter(source, record);
            feed.message(message.getString("prefix"), message.getBytes("content"));
        }
    }

    @Override
    public String token(long floor, long applied) {
        return feed.token(floor, applied);
    }

    @Override
    public void acknowledge(long position) {
        Engine running = engine;
        Optional<String> place = feed.acknowledge(position);
        if (running != null && place.isPresent()) {
            running.confirm(connector.offsetAt(place.get()));
        }
    }
}
