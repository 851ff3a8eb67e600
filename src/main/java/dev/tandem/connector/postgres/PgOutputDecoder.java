package dev.tandem.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.spi.ChangeSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Turns the messages of pgoutput's protocol version 1 into transactions. */
final class PgOutputDecoder {
    static final long MICROS_FROM_1970_TO_2000 = 946_684_800_000_000L;
    private static final long PIECE_WEIGHT = 256 << 10;
    private static final int USUAL_ROW_BYTES = 256;

    private final Row ownMarker;
    private final String beatPrefix;
    private final Relations relations;
    private final DdlRecords ddl;

    private long position;
    private long commitTime;
    private int transactionId;
    private List<Change> changes = new ArrayList<>();
    private long weight;
    private boolean delivering;
    private boolean ours;
    private long beat;
    private long echoes;

    PgOutputDecoder(String job, String beatPrefix, Collection<SchemaObject> catalog) {
        this.ownMarker = Row.of(job);
        this.beatPrefix = beatPrefix;
        this.relations = new Relations(catalog);
        this.ddl = new DdlRecords(job);
    }

    /** How many of the job's own rows the server has sent back. A large one counts as several. */
    long echoes() {
        return echoes;
    }

    /** Whether the job wrote the open transaction itself. */
    boolean isOurs() {
        return ours;
    }

    /** Returns the position of the heartbeat that the message completes, or else 0. */
    long decode(ByteBuffer message, ChangeSource.Listener listener) {
        byte type = message.get();
        switch (type) {
            case 'B' -> begin(message);
            case 'C' -> commit(listener);
            case 'R' -> relations.read(message);
            case 'I', 'U', 'D' -> rowMessage(type, message, listener);
            case 'T' -> truncation(message);
            case 'M' -> logicalMessage(message);
            case 'O', 'Y' -> {} // Origins and type names: another tool's writes are ordinary writes to us.
            default ->
                throw TandemException.refused(
                        "UNKNOWN_MESSAGE", "the server sent pgoutput message type " + (char) type + "; upgrade Tandem");
        }
        return type == 'C' && beat > 0 ? position : 0;
    }

    private void begin(ByteBuffer message) {
        position = message.getLong();
        commitTime = message.getLong() + MICROS_FROM_1970_TO_2000;
        transactionId = message.getInt();
        ours = false;
        beat = 0;
    }

    private void commit(ChangeSource.Listener listener) {
        endStatement();
        if (delivering || !changes.isEmpty()) {
            deliver(listener, true);
        }
        if (beat > 0) {
            listener.heartbeat(beat, position);
        }
    }

    private void deliver(ChangeSource.Listener listener, boolean last) {
        listener.transaction(new Transaction(position, commitTime, transactionId, changes, last));
        changes = new ArrayList<>();
        weight = 0;
        delivering = !last;
    }

    private void rowMessage(byte type, ByteBuffer message, ChangeSource.Listener listener) {
        Relations.Relation relation = relations.get(message.getInt());
        if (relation.isTandems()) {
            if (type == 'I') {
                ownInsert(relation.shape(), message);
            }
        } else if (ours) {
            echoes += 1 + message.remaining() / USUAL_ROW_BYTES;
        } else {
            RowChange change = rowChange(type, relation.shape(), message);
            changes.add(change);
            weight += change.weight();
        }
        if (weight >= PIECE_WEIGHT) {
            deliver(listener, false);
        }
    }

    private static RowChange rowChange(byte type, TableShape table, ByteBuffer message) {
        boolean startsWithNewRow = message.get() == 'N';
        Row first = tuple(message);
        if (type == 'I') {
            return RowChange.insert(table, first);
        }
        if (type == 'D') {
            return RowChange.delete(table, first);
        }
        if (startsWithNewRow) {
            return RowChange.update(table, null, first);
        }
        message.get();
        return RowChange.update(table, first, tuple(message));
    }

    private static Row tuple(ByteBuffer message) {
        return Row.read(message, message.getShort());
    }

    private void ownInsert(TableShape table, ByteBuffer message) {
        message.get();
        Row row = tuple(message);
        if (table.name().name().equals("marker")) {
            ours |= row.equals(ownMarker) && changes.isEmpty() && !delivering;
            return;
        }
        Row.Cells record = row.project(new int[] {1}).cells();
        record.next();
        weight += record.length();
        if (ddl.add(requireNonNull(record.text()))) {
            endStatement();
        }
    }

    private void endStatement() {
        ddl.take(ours).ifPresent(statement -> {
            statement.updates().forEach(relations::learnKey);
            changes.add(statement);
        });
    }

    private void truncation(ByteBuffer message) {
        int count = message.getInt();
        message.get();
        List<TableShape> tables = IntStream.range(0, count)
                .mapToObj(i -> relations.get(message.getInt()))
                .filter(relation -> !relation.isTandems())
                .map(Relations.Relation::shape)
                .toList();
        if (!ours && !tables.isEmpty()) {
            changes.add(new Truncation(tables));
        }
    }

    private void logicalMessage(ByteBuffer message) {
        message.get();
        message.getLong();
        if (Relations.string(message).equals(beatPrefix)) {
            message.getInt();
            beat = Long.parseLong(UTF_8.decode(message).toString());
        }
    }
}
