package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import dev.tandem.jdbc.ValueText;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.io.JsonStringEncoder;

/** Prints MySQL's binary JSON as the server does. The binlog library's own printer changes fractions, unsigned numbers and times. */
final class StoredJson {
    private static final int LITERAL = 4,
            INT16 = 5,
            UINT16 = 6,
            INT32 = 7,
            UINT32 = 8,
            INT64 = 9,
            UINT64 = 10,
            DOUBLE = 11,
            STRING = 12;
    private static final int TIMESTAMP = 7, DATE = 10, TIME = 11, DATETIME = 12;
    private static final List<String> LITERALS = List.of("null", "true", "false");

    private final byte[] bytes;
    private final StringBuilder text = new StringBuilder();

    private StoredJson(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A NOT NULL column that was added without a default is empty in the rows before it. */
    static String print(byte[] bytes, int start, int end) {
        if (start == end) {
            return "null";
        }
        StoredJson json = new StoredJson(bytes);
        json.value(bytes[start], start + 1);
        return json.text.toString();
    }

    private void value(int type, int at) {
        switch (type) {
            case 0, 1, 2, 3 -> container(at, type < 2, type % 2 == 0 ? 2 : 4);
            case LITERAL -> text.append(LITERALS.get(bytes[at]));
            case INT16 -> text.append((short) Packet.little(bytes, at, 2));
            case INT32 -> text.append((int) Packet.little(bytes, at, 4));
            case INT64 -> text.append(Packet.little(bytes, at, 8));
            case UINT16, UINT32, UINT64 ->
                text.append(
                        Long.toUnsignedString(Packet.little(bytes, at, type == UINT16 ? 2 : type == UINT32 ? 4 : 8)));
            case DOUBLE -> {
                String number = ValueText.real(Double.longBitsToDouble(Packet.little(bytes, at, 8)));
                text.append(number).append(number.contains(".") || number.contains("e") ? "" : ".0");
            }
            case STRING -> {
                Packet string = sized(at);
                string(string.text(string.end - string.at));
            }
            default -> opaque(bytes[at] & 0xff, sized(at + 1));
        }
    }

    /** Behind its count and size come the places of its keys, and then its values or their places. */
    private void container(int start, boolean isObject, int width) {
        int count = (int) Packet.little(bytes, start, width);
        int keys = start + 2 * width;
        int values = keys + (isObject ? count * (width + 2) : 0);
        text.append(isObject ? '{' : '[');
        for (int i = 0; i < count; i++) {
            text.append(i == 0 ? "" : ", ");
            if (isObject) {
                int key = keys + i * (width + 2);
                string(new String(
                        bytes,
                        start + (int) Packet.little(bytes, key, width),
                        (int) Packet.little(bytes, key + width, 2),
                        UTF_8));
                text.append(": ");
            }
            int entry = values + i * (1 + width);
            int type = bytes[entry];
            boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
            value(type, inline ? entry + 1 : start + (int) Packet.little(bytes, entry + 1, width));
        }
        text.append(isObject ? '}' : ']');
    }

    /** The length has seven bits in each byte, lowest first. */
    private Packet sized(int start) {
        int at = start;
        int length = 0;
        do {
            length |= (bytes[at] & 0x7f) << (7 * (at - start));
        } while (bytes[at++] < 0);
        return new Packet(bytes, at, at + length);
    }

    private void string(String value) {
        JsonStringEncoder.getInstance().quoteAsString(value, text.append('"'));
        text.append('"');
    }

    private void opaque(int sqlType, Packet value) {
        switch (sqlType) {
            case LoggedColumn.DECIMAL ->
                text.append(AbstractRowsEventDataDeserializer.asBigDecimal(
                                value.next(), value.next(), value.take(value.end - value.at))
                        .toPlainString());
            case TIMESTAMP, DATE, TIME, DATETIME -> string(time(sqlType, value.number(Long.BYTES)));
            default ->
                string("base64:type" + sqlType + ":"
                        + Base64.getMimeEncoder(76, new byte[] {'\n'})
                                .encodeToString(value.take(value.end - value.at)));
        }
    }

    private static String time(int sqlType, long packed) {
        long whole = Math.abs(packed) >> 24;
        String day =
                String.format(Locale.ROOT, "%04d-%02d-%02d", (whole >> 22) / 13, (whole >> 22) % 13, whole >> 17 & 31);
        String clock = String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                whole >> 12 & (sqlType == TIME ? 1023 : 31),
                whole >> 6 & 63,
                whole & 63,
                Math.abs(packed) & 0xffffff);
        return sqlType == DATE ? day : sqlType == TIME ? (packed < 0 ? "-" : "") + clock : day + " " + clock;
    }
}
