package dev.tandem.connector.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.JdbcTypes;
import dev.tandem.jdbc.Printed;
import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.MisfitException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Reads any relational connector. A position counts transactions and statements, and the token is an {@link Anchor}. */
final class PlainSource implements ChangeSource, Records.Reader {
    private static final long PIECE_WEIGHT = 256 << 10;
    private static final String UNAVAILABLE = "__debezium_unavailable_value";
    private static final Set<String> LEFT_OUT =
            Set.of(UNAVAILABLE, requireNonNull(Printed.of(UNAVAILABLE.getBytes(UTF_8))));

    private final PlainCapture capture;
    private final PlainCatalog catalog;
    private final KeptHistory history;
    private final String schema;
    private final long after;
    private final NavigableMap<Long, Anchor> anchors = new ConcurrentSkipListMap<>();
    private final Map<String, String> hidden = new HashMap<>();
    private @Nullable Anchor awaited;
    private @Nullable Listener listener;
    private List<Change> changes = new ArrayList<>();
    private String lastOffset = "";
    private String lastHistory = "";
    private long position;
    private long time;
    private long weight;
    private boolean open;

    /** Without an anchor, the connector starts at the end of the log, and nothing is delivered. */
    PlainSource(PlainCapture capture, PlainCatalog catalog, String schema, @Nullable Anchor start, long after) {
        this.capture = capture;
        this.catalog = catalog;
        this.schema = schema;
        this.after = after;
        this.awaited = start;
        this.history = new KeptHistory(start == null ? "" : start.history());
        if (start != null) {
            anchors.put(start.position(), start);
        }
    }

    /** Reads while the condition, which is asked every few milliseconds, holds. */
    void readWhile(BooleanSupplier condition) {
        Records records = new Records(this);
        String name = UUID.randomUUID().toString();
        GivenHistory.STORES.put(name, history::store);
        try (Engine engine = capture.engine(Map.of(
                GivenOffset.PROPERTY,
                awaited == null ? "" : awaited.offset(),
                GivenHistory.RECORDS,
                history.lines(),
                GivenHistory.STORE,
                name))) {
            while (condition.getAsBoolean()) {
                engine.poll().forEach(records::read);
            }
        } finally {
            GivenHistory.STORES.remove(name);
        }
    }

    /** The last anchor, unless a statement has come since. */
    Optional<Anchor> settled() {
        return Optional.ofNullable(anchors.get(position));
    }

    @Override
    public void deliverTo(Listener receiver) {
        listener = receiver;
        readWhile(() -> true);
    }

    /** Returns whether the transaction is wanted. */
    private boolean enter(Struct source) {
        if (!open) {
            open = true;
            position++;
            time = TimeUnit.MILLISECONDS.toMicros(source.getInt64("ts_ms"));
        }
        return awaited == null && position > after;
    }

    private Instant time() {
        return Instant.EPOCH.plus(time, ChronoUnit.MICROS);
    }

    private void deliver(boolean last) {
        if (last && !hidden.isEmpty()) {
            changes.add(SchemaChange.nothing(time()).withUnlogged(Set.of(), hidden));
            hidden.clear();
        }
        if (listener != null && open && awaited == null && position > after) {
            listener.transaction(new Transaction(position, time, (int) position, changes, last));
        }
        changes = new ArrayList<>();
        weight = 0;
        open = !last;
    }

    @Override
    public void boundary(boolean ends, String id, long micros, SourceRecord record) {
        deliver(true);
    }

    @Override
    public void row(
            Struct source,
            RowChange.Operation operation,
            @Nullable Struct before,
            @Nullable Struct row,
            SourceRecord record) {
        if (!source.getString("table").equalsIgnoreCase(PlainCatalog.HEARTBEAT)) {
            if (enter(source)) {
                catalog.shape(source.getString("table")).ifPresent(table -> add(table, operation, before, row));
            }
        } else if (row != null && capture.job().equals(cell(row, 0))) {
            heartbeat(Long.parseLong(cell(row, 1)), cell(row, 2), Long.parseLong(cell(row, 3)), record);
        }
    }

    private static String cell(Struct row, int place) {
        Field field = row.schema().fields().get(place);
        return String.valueOf(Printed.of(PlainTypes.plain(row.get(field), field.schema())));
    }

    /** It is a transaction of its own, whose end some connectors only tell when the next one begins. */
    private void heartbeat(long tick, String sender, long beat, SourceRecord record) {
        deliver(true);
        position++;
        if (awaited == null && !lastOffset.isEmpty()) {
            anchors.put(position, new Anchor(position, tick, sender, lastOffset, lastHistory));
        } else if (awaited != null && tick >= awaited.tick()) {
            if (tick > awaited.tick() || !sender.equals(awaited.sender())) {
                throw capture.gap("Debezium has gone on behind the job's checkpoint");
            }
            position = awaited.position();
            awaited = null;
        }
        lastOffset = JsonMapper.shared().writeValueAsString(record.sourceOffset());
        lastHistory = history.packed();
        if (listener != null && awaited == null && beat > 0 && sender.equals(capture.sender())) {
            listener.heartbeat(beat, position);
        }
    }

    private void add(TableShape table, RowChange.Operation operation, @Nullable Struct before, @Nullable Struct row) {
        Row old = before == null ? null : row(table, before);
        Row now = row == null ? null : row(table, row);
        if ((now == null && old == null)
                || (operation == RowChange.Operation.INSERT
                        && requireNonNull(now).isPartial())) {
            hidden.put(table.id(), "Debezium has left out a row's values");
        }
        if (!hidden.containsKey(table.id())) {
            RowChange change = operation == RowChange.Operation.UPDATE
                    ? RowChange.update(table, old, requireNonNull(now))
                    : new RowChange(table, operation, old, now);
            changes.add(change);
            weight += change.weight();
        }
        if (weight >= PIECE_WEIGHT) {
            deliver(false);
        }
    }

    private Row row(TableShape table, Struct values) {
        Row.Builder row = new Row.Builder(256);
        if (values.schema().fields().size() > table.columns().size()) {
            hidden.put(table.id(), "Debezium gives columns that it has not announced");
        }
        for (TableShape.Column column : table.columns()) {
            Field field = values.schema().field(column.name());
            Object value = field == null ? null : values.getWithoutDefault(column.name());
            String text = null;
            try {
                text = field == null || value == null
                        ? null
                        : JdbcTypes.print(PlainTypes.plain(value, field.schema()), column, catalog.values());
                if (field == null || (value != null && text == null)) {
                    throw new MisfitException("Debezium does not give the values of column " + column.name()
                            + " in a form that Tandem reads");
                }
            } catch (MisfitException e) {
                hidden.put(table.id(), e.reason());
            }
            if (text != null && LEFT_OUT.contains(text)) {
                row.addUnchanged();
            } else {
                row.add(text);
            }
        }
        return row.build();
    }

    @Override
    public void truncate(Struct source, SourceRecord record) {
        if (enter(source)) {
            catalog.shape(source.getString("table")).ifPresent(table -> changes.add(new Truncation(List.of(table))));
        }
    }

    @Override
    public void statement(Struct source, Struct change, SourceRecord record) {
        deliver(true);
        history.advanceTo(change);
        if (enter(source)) {
            changes.addAll(catalog.follow(change, schema, position, time()));
        }
        deliver(true);
    }

    @Override
    public void message(Struct source, Struct message, SourceRecord record) {}

    @Override
    public String token(long floor, long applied) {
        return requireNonNull(anchors.floorEntry(floor)).getValue().token();
    }

    @Override
    public void acknowledge(long floor) {
        anchors.headMap(requireNonNull(anchors.floorKey(floor))).clear();
    }
}
