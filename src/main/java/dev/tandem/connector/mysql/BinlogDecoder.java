package dev.tandem.connector.mysql;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import dev.tandem.model.TandemException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32;

/** Takes the binary log's events apart. It passes over none that it does not know. */
final class BinlogDecoder {
    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final int MAY_BE_IGNORED = 0x80;
    private static final int MICROS = 1_000_000;
    private static final int STANDALONE = 1;
    private static final int HAS_COMMIT_ID = 2;
    private static final int PREPARED_XA = 64;
    private static final int COMPLETED_XA = 128;
    /** An ALTER in two phases is logged when it starts, and again when it is committed or rolled back. */
    private static final int STARTED_OR_ROLLED_BACK_ALTER = 2 | 8;

    private static final int ZSTD = 0;
    /** Rotations, heartbeats, lists of earlier GTIDs, and what only serves a statement that follows. */
    private static final Set<Integer> WITHOUT_CHANGES =
            Set.of(3, 4, 5, 9, 11, 13, 14, 17, 27, 28, 29, 35, 36, 37, 41, 160, 161, 163, 164);

    private final MySqlNode node;
    private final GtidHistory history;
    private final Group group;
    private final Texts texts;
    private final byte[] header = new byte[HEADER];
    private final CRC32 checksum = new CRC32();
    private byte[] buffer = new byte[64 << 10];
    private int checksumBytes;
    private long lastSource;
    private long lastSourceLow;
    private String prefix = "";

    BinlogDecoder(MySqlNode node, GtidHistory history, Group group) {
        this.node = node;
        this.history = history;
        this.group = group;
        this.texts = new Texts(node);
    }

    void read(InputStream in) throws IOException {
        if (!read(in, true)) {
            throw new EOFException("the server hung up");
        }
    }

    /** False at the end of the stream. The events inside a compressed transaction have no checksums. */
    private boolean read(InputStream in, boolean outer) throws IOException {
        if (in.readNBytes(header, 0, HEADER) < HEADER) {
            return false;
        }
        int type = header[4] & 0xff;
        int length = Math.toIntExact(Packet.little(header, 9, 4)) - HEADER;
        byte[] body = length > buffer.length || !outer ? new byte[length] : buffer;
        if (in.readNBytes(body, 0, length) < length) {
            return false;
        }
        if (type == 15) {
            checksumBytes = body[length - CHECKSUM - 1] == 0 ? 0 : CHECKSUM;
        }
        if (outer && checksumBytes > 0) {
            verify(body, length - CHECKSUM);
        }
        if (type != 15) {
            decode(type, new Packet(body, 0, length - (outer ? checksumBytes : 0)));
        }
        return true;
    }

    /** A format description's checksum leaves out its in-use flag, but the server clears that before it sends one. */
    private void verify(byte[] body, int length) {
        checksum.reset();
        checksum.update(header);
        checksum.update(body, 0, Math.max(length, 0));
        if (length < 0 || checksum.getValue() != Packet.little(body, length, CHECKSUM)) {
            throw TandemException.temporary(
                    "BAD_CHECKSUM",
                    node.name() + " sent a binary log event that does not match its checksum; the job reads it again."
                            + " If this repeats, the server's log file is damaged");
        }
    }

    private void decode(int type, Packet event) throws IOException {
        long time = Packet.little(header, 0, 4) * MICROS;
        switch (type) {
            case 33 -> gtid(event);
            case 42 -> taggedGtid(event);
            case 162 -> mariaDbGtid(event, time);
            case 19 -> group.tableMap(event, texts);
            case 23, 24, 25 -> group.rows(new RowsEvent(event, type - 23, false, false));
            case 30, 31, 32 -> group.rows(new RowsEvent(event, type - 30, true, false));
            case 166, 167, 168 -> group.rows(new RowsEvent(event, type - 166, false, true));
            case 169, 170, 171 -> group.rows(new RowsEvent(event, type - 169, true, true));
            case 39 ->
                group.hide(
                        event.number(6),
                        "a session logged only the changed parts of a JSON value (binlog_row_value_options)");
            case 2, 18, 165 -> group.query(Query.read(event, type == 18, type == 165, texts));
            case 16 -> group.commit(node.server().isMariaDb() ? time : 0);
            case 38 -> group.prepare(event.next() != 0);
            case 40 -> payload(event);
            case 26 -> throw MySqlCapture.gap(node, "the server has logged that it could not log some changes");
            case 34 -> throw MySqlCapture.gap(node, "the log has a transaction without a GTID");
            default -> {
                if (!WITHOUT_CHANGES.contains(type) && (header[17] & MAY_BE_IGNORED) == 0) {
                    throw TandemException.refused(
                            "UNKNOWN_MESSAGE",
                            node.name() + " sent binary log event type " + type + "; upgrade Tandem");
                }
            }
        }
    }

    private void gtid(Packet event) {
        long source = Packet.big(event.bytes, 1, Long.BYTES);
        long sourceLow = Packet.big(event.bytes, 1 + Long.BYTES, Long.BYTES);
        if (source != lastSource || sourceLow != lastSourceLow || prefix.isEmpty()) {
            lastSource = source;
            lastSourceLow = sourceLow;
            prefix = new UUID(source, sourceLow) + ":";
        }
        event.at = 1 + 2 * Long.BYTES;
        long number = event.number(Long.BYTES);
        // Behind the logical clock comes the commit time on this server; its top bit says that another one follows.
        event.at += 1 + 2 * Long.BYTES;
        group.begin(history.add(prefix, number), event.number(7) & ~(1L << 55), false, false);
    }

    private void taggedGtid(Packet event) throws IOException {
        GtidTaggedEventData data = new GtidTaggedEventDataDeserializer()
                .deserialize(new com.github.shyiko.mysql.binlog.io.ByteArrayInputStream(event.take(event.end)));
        String gtid = data.getMySqlGtid().toString();
        group.begin(
                history.add(
                        gtid.substring(0, gtid.lastIndexOf(':') + 1),
                        data.getMySqlGtid().getTransactionId()),
                data.getImmediateCommitTimestamp(),
                false,
                false);
    }

    private void mariaDbGtid(Packet event, long time) {
        long number = event.number(Long.BYTES);
        long domain = event.number(4);
        long server = Packet.little(header, 5, 4);
        if (domain != lastSource || server != lastSourceLow || prefix.isEmpty()) {
            lastSource = domain;
            lastSourceLow = server;
            prefix = domain + "-" + server + "-";
        }
        int flags = event.next();
        group.begin(history.add(prefix, number), time, (flags & STANDALONE) == 0, (flags & PREPARED_XA) != 0);
        event.at += (flags & HAS_COMMIT_ID) == 0 ? 0 : Long.BYTES;
        if ((flags & (PREPARED_XA | COMPLETED_XA)) != 0) {
            event.at += Integer.BYTES;
            event.part(event.next() + event.next());
        }
        if (event.hasMore() && (event.next() & STARTED_OR_ROLLED_BACK_ALTER) != 0) {
            group.withoutEffect();
        }
    }

    private void payload(Packet event) throws IOException {
        int compression = ZSTD;
        for (int field = event.packed(); field != 0; field = event.packed()) {
            Packet value = event.part(event.packed());
            compression = field == 2 ? value.packed() : compression;
        }
        InputStream stored = new ByteArrayInputStream(event.bytes, event.at, event.end - event.at);
        try (InputStream in = compression == ZSTD ? new BufferedInputStream(new ZstdInputStream(stored)) : stored) {
            for (boolean more = true; more; ) {
                more = read(in, false);
            }
        }
    }
}
