package dev.tandem.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.model.Bytes;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Feed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/**
 * Puts what another reader has decoded back into pgoutput's messages, for {@link PgOutputDecoder}. Such a reader learns a
 * commit's LSN only behind its rows, so a transaction's position is the LSN at which the one before it ended.
 */
final class PostgresFeed implements Feed {

    private static final TableName DDL_LOG = new TableName("tandem", "ddl_log");
    private static final Row NO_TIME = Row.of("00:00:00");
    private static final int ROW_HEADERS = 11;

    /** {@code doubtful} are the places of columns whose zero may stand for infinity. */
    private record Described(Table table, int oid, List<Integer> doubtful) {}

    private final Access access;
    private final PgOutputDecoder decoder;
    private final UnaryOperator<ChangeSource.Listener> roots;
    private final FedCatalog catalog;
    private final Function<String, TandemException> gap;
    private final boolean hasInfiniteIntervals;
    private final long after;
    private final Map<TableName, Described> described = new HashMap<>();
    private final List<Integer> truncated = new ArrayList<>();
    private final Set<String> doubted = new HashSet<>();
    private ChangeSource.@Nullable Listener listener;
    private long position;

    PostgresFeed(
            Access access,
            long after,
            PgOutputDecoder decoder,
            UnaryOperator<ChangeSource.Listener> roots,
            FedCatalog catalog,
            boolean hasInfiniteIntervals,
            Function<String, TandemException> gap) {
        this.access = access;
        this.after = after;
        this.decoder = decoder;
        this.roots = roots;
        this.catalog = catalog;
        this.hasInfiniteIntervals = hasInfiniteIntervals;
        this.gap = gap;
        this.position = placeOf(after);
    }

    /** Records end at even LSNs, so an odd position is the one just before a transaction. */
    private static long placeOf(long position) {
        return position + position % 2;
    }

    @Override
    public Access access() {
        return access;
    }

    @Override
    public String start() {
        return Long.toString(placeOf(after));
    }

    @Override
    public List<Table> tables() {
        return List.of();
    }

    @Override
    public void deliverTo(ChangeSource.Listener job) {
        ChangeSource.Listener receiver = roots.apply(job);
        listener = new ChangeSource.Listener() {
            @Override
            public void transaction(Transaction piece) {
                if (piece.last() && !doubted.isEmpty()) {
                    piece.changes().add(SchemaChange.nothing(piece.time()).withUnlogged(doubted, Map.of()));
                }
                if (piece.position() > after) {
                    receiver.transaction(piece);
                }
            }

            @Override
            public void heartbeat(long beat, long at) {
                receiver.heartbeat(beat, at);
            }
        };
    }

    private static Bytes message(char type) {
        Bytes message = new Bytes(256);
        message.add(type);
        return message;
    }

    private static void addShort(int value, Bytes message) {
        message.add((byte) (value >> Byte.SIZE));
        message.add((byte) value);
    }

    private static void addLong(long value, Bytes message) {
        message.addInt((int) (value >> Integer.SIZE));
        message.addInt((int) value);
    }

    private static void addText(String text, Bytes message) {
        byte[] bytes = (text + "\0").getBytes(UTF_8);
        message.add(bytes, 0, bytes.length);
    }

    /** The tables of one TRUNCATE come one by one, and may only be emptied together. */
    private void endTruncation() {
        if (!truncated.isEmpty()) {
            Bytes truncation = message('T');
            truncation.addInt(truncated.size());
            truncation.add((byte) 0);
            truncated.forEach(truncation::addInt);
            truncated.clear();
            decode(truncation);
        }
    }

    private void send(Bytes message) {
        endTruncation();
        decode(message);
    }

    private void decode(Bytes message) {
        decoder.decode(ByteBuffer.wrap(message.array(), 0, message.size()), requireNonNull(listener));
    }

    @Override
    public void begin(String id, String place, long time, boolean alone) {
        Bytes message = message('B');
        addLong(position, message);
        addLong(time - PgOutputDecoder.MICROS_FROM_1970_TO_2000, message);
        message.addInt((int) Long.parseLong(id));
        send(message);
    }

    private Described describe(Table table) {
        Described known = described.get(table.name());
        if (known != null && known.table().equals(table)) {
            return known;
        }
        int oid = catalog.oidOf(table.name());
        Bytes message = message('R');
        message.addInt(oid);
        addText(table.name().schema(), message);
        addText(table.name().name(), message);
        // Under FULL identity the decoder takes the key from the job's catalog, and not from today's.
        message.add('f');
        addShort(table.columns().size(), message);
        for (Column column : table.columns()) {
            int type = Oid.toString(column.typeNumber()).equalsIgnoreCase(column.typeName()) ? column.typeNumber() : 0;
            message.add((byte) 0);
            addText(column.name(), message);
            message.addInt(type);
            message.addInt(catalog.modifierOf(oid, column.name(), type));
        }
        decode(message);
        Described fresh = new Described(
                table,
                oid,
                IntStream.range(0, hasInfiniteIntervals ? table.columns().size() : 0)
                        .filter(place -> table.columns().get(place).typeNumber() == Oid.INTERVAL)
                        .boxed()
                        .toList());
        described.put(table.name(), fresh);
        return fresh;
    }

    @Override
    public void row(Table table, RowChange.Operation operation, @Nullable Row old, @Nullable Row row) {
        Described relation = describe(table);
        ByteBuffer message = ByteBuffer.allocate(
                        ROW_HEADERS + (old == null ? 0 : old.size()) + (row == null ? 0 : row.size()))
                .put((byte) operation.name().charAt(0))
                .putInt(relation.oid());
        if (old != null) {
            message.put((byte) 'O').putShort((short) table.columns().size()).put(old.toBytes());
        }
        if (row != null) {
            message.put((byte) 'N').putShort((short) table.columns().size()).put(row.toBytes());
        }
        endTruncation();
        decoder.decode(message.flip(), requireNonNull(listener));
        if (row != null
                && operation == RowChange.Operation.INSERT
                && table.name().equals(DDL_LOG)) {
            Row.Cells record = row.project(new int[] {1}).cells();
            record.next();
            catalog.follow(requireNonNull(record.text()));
            described.clear();
        }
        for (int place : relation.doubtful()) {
            if (row != null
                    && !decoder.isOurs()
                    && row.project(new int[] {place}).equals(NO_TIME)) {
                doubted.add(CatalogIds.ofTable(relation.oid()));
            }
        }
    }

    @Override
    public void truncate(Table table) {
        truncated.add(describe(table).oid());
    }

    @Override
    public void statement(String database, String sql) {
        throw new IllegalStateException("PostgreSQL logs no statements");
    }

    @Override
    public void message(String prefix, byte[] content) {
        Bytes message = message('M');
        message.add((byte) 1);
        addLong(position, message);
        addText(prefix, message);
        message.addInt(content.length);
        message.add(content, 0, content.length);
        send(message);
    }

    @Override
    public void commit(String place, long time) {
        send(message('C'));
        doubted.clear();
        position = Long.parseLong(place);
    }

    @Override
    public String token(long floor, long applied) {
        return "";
    }

    @Override
    public Optional<String> acknowledge(long floor) {
        return Optional.of(Long.toString(placeOf(floor)));
    }

    @Override
    public TandemException gap(String cause) {
        return gap.apply(cause);
    }
}
