package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import dev.tandem.jdbc.ValueText;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.Row;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** One column as the log describes it, and the printing of its stored values. */
final class LoggedColumn {
    static final int TINY = 1,
            SHORT = 2,
            LONG = 3,
            FLOAT = 4,
            DOUBLE = 5,
            LONGLONG = 8,
            INT24 = 9,
            DATE = 10,
            YEAR = 13,
            VARCHAR = 15,
            BIT = 16,
            TIMESTAMP = 17,
            DATETIME = 18,
            TIME = 19,
            JSON = 245,
            DECIMAL = 246,
            ENUM = 247,
            SET = 248,
            BLOB = 252,
            STRING = 254,
            GEOMETRY = 255;

    private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4};
    private static final int[] MICROS_PER_UNIT = {0, 10_000, 100, 1};
    private static final int SECONDS_PER_DAY = 86_400;

    final int type;
    String name = "";
    boolean unsigned;
    boolean binary;
    Texts.Decoder text = Texts.UTF8;
    List<String> labels = List.of();
    /** MariaDB logs a UUID or an address as plain bytes, so only the table's definition tells. */
    String declared = "";

    private final int size;
    private final int scale;
    /** How many bytes in front of a value hold its length. */
    private final int lengthBytes;

    private final int width;

    /** Throws {@link IllegalArgumentException} for a type that it cannot read. */
    LoggedColumn(int loggedType, Packet metadata) {
        int first = switch (loggedType) {
            case TINY, SHORT, LONG, LONGLONG, INT24, DATE, YEAR -> 0;
            case FLOAT, DOUBLE, TIMESTAMP, DATETIME, TIME, JSON, BLOB, GEOMETRY, VARCHAR, BIT, DECIMAL, STRING ->
                metadata.next();
            default ->
                throw new IllegalArgumentException("a column has the storage format " + loggedType
                        + " (compressed, a vector, or a time from before MySQL 5.6)");
        };
        int second = loggedType == VARCHAR || loggedType == BIT || loggedType == DECIMAL || loggedType == STRING
                ? metadata.next()
                : 0;
        // A string's first byte is its real type, with the two top bits of its length folded in.
        type = loggedType == STRING ? first | 0x30 : loggedType;
        size = switch (type) {
            case VARCHAR -> first | second << Byte.SIZE;
            case BIT -> second * Byte.SIZE + first;
            case STRING -> second | ((first & 0x30) ^ 0x30) << 4;
            default -> first;
        };
        scale = second;
        lengthBytes = type == VARCHAR || type == STRING
                ? (size < 256 ? 1 : 2)
                : type == BLOB || type == JSON || type == GEOMETRY ? first : 0;
        width = switch (type) {
            case TINY, YEAR -> 1;
            case SHORT -> 2;
            case INT24, DATE -> 3;
            case LONG, FLOAT -> 4;
            case LONGLONG, DOUBLE -> 8;
            case TIME -> 3 + (size + 1) / 2;
            case TIMESTAMP -> 4 + (size + 1) / 2;
            case DATETIME -> 5 + (size + 1) / 2;
            case BIT -> (size + 7) / Byte.SIZE;
            case DECIMAL ->
                (size - scale) / 9 * 4
                        + BYTES_FOR_DIGITS[(size - scale) % 9]
                        + scale / 9 * 4
                        + BYTES_FOR_DIGITS[scale % 9];
            default -> second;
        };
    }

    boolean hasSign() {
        return type <= DOUBLE || type == LONGLONG || type == INT24 || type == DECIMAL || type == YEAR;
    }

    boolean isString() {
        return type == VARCHAR || type == STRING || type == BLOB;
    }

    LogicalType logical() {
        return switch (type) {
            case TINY, YEAR -> Family.SMALLINT.any();
            case SHORT -> (unsigned ? Family.INTEGER : Family.SMALLINT).any();
            case INT24 -> Family.INTEGER.any();
            case LONG -> (unsigned ? Family.BIGINT : Family.INTEGER).any();
            case LONGLONG -> unsigned ? Family.DECIMAL.of(20) : Family.BIGINT.any();
            case FLOAT -> Family.REAL.any();
            case DOUBLE -> Family.DOUBLE.any();
            case DECIMAL -> new LogicalType(Family.DECIMAL, size, scale);
            case BIT -> Family.BITS.of(size);
            case DATE -> Family.DATE.any();
            case TIME -> Family.INTERVAL.of(size);
            case DATETIME -> Family.TIMESTAMP.of(size);
            case TIMESTAMP -> Family.INSTANT.of(size);
            case JSON -> Family.JSON.any();
            default ->
                (declared.equals("uuid")
                                ? Family.UUID
                                : type == GEOMETRY || (binary && !declared.startsWith("inet"))
                                        ? Family.BYTES
                                        : declared.equals("json") ? Family.JSON : Family.VARCHAR)
                        .any();
        };
    }

    /** Where the value that starts here ends. */
    int end(byte[] bytes, int at) {
        return lengthBytes == 0 ? at + width : at + lengthBytes + (int) Packet.little(bytes, at, lengthBytes);
    }

    void print(byte[] bytes, int at, int end, Row.Builder row) throws IOException {
        int start = at + lengthBytes;
        if (isString() && !binary && text == Texts.UTF8) {
            row.add(bytes, start, end - start);
            return;
        }
        row.add(
                switch (type) {
                    case TINY, SHORT, INT24, LONG, LONGLONG -> integer(Packet.little(bytes, at, width));
                    case YEAR -> Integer.toString(bytes[at] == 0 ? 0 : 1900 + (bytes[at] & 0xff));
                    case FLOAT -> ValueText.real(Float.intBitsToFloat((int) Packet.little(bytes, at, width)));
                    case DOUBLE -> ValueText.real(Double.longBitsToDouble(Packet.little(bytes, at, width)));
                    case DECIMAL ->
                        ValueText.decimal(AbstractRowsEventDataDeserializer.asBigDecimal(
                                size, scale, Arrays.copyOfRange(bytes, at, end)));
                    case BIT -> bits(Packet.big(bytes, at, width));
                    case DATE -> date(Packet.little(bytes, at, width));
                    case TIME -> time(Packet.big(bytes, at, width) - (0x800000L << ((width - 3) * Byte.SIZE)));
                    case DATETIME -> dateTime(Packet.big(bytes, at, 5) - 0x8000000000L, micros(bytes, at + 5));
                    case TIMESTAMP -> timestamp(Packet.big(bytes, at, 4), micros(bytes, at + 4));
                    case ENUM -> label((int) Packet.little(bytes, at, width));
                    case SET -> members(Packet.little(bytes, at, width));
                    case JSON -> StoredJson.print(bytes, start, end);
                    case STRING ->
                        binary
                                ? fixed(Arrays.copyOf(Arrays.copyOfRange(bytes, start, end), size))
                                : text.decode(bytes, start, end - start);
                    default ->
                        binary || type == GEOMETRY
                                ? ValueText.bytes(bytes, start, end)
                                : text.decode(bytes, start, end - start);
                });
    }

    private String integer(long stored) {
        int spare = Long.SIZE - width * Byte.SIZE;
        return unsigned ? Long.toUnsignedString(stored) : Long.toString(stored << spare >> spare);
    }

    private String bits(long stored) {
        String digits = Long.toBinaryString(stored);
        return "0".repeat(size - digits.length()) + digits;
    }

    private String label(int number) {
        return number == 0 ? "" : labels.get(number - 1);
    }

    private String members(long stored) {
        return IntStream.range(0, labels.size())
                .filter(bit -> (stored >>> bit & 1) != 0)
                .mapToObj(labels::get)
                .collect(joining(","));
    }

    /** The log leaves out the zeros that pad a value. */
    private String fixed(byte[] padded) {
        return switch (declared) {
            case "uuid" ->
                new UUID(Packet.big(padded, 0, Long.BYTES), Packet.big(padded, Long.BYTES, Long.BYTES)).toString();
            case "inet4" ->
                IntStream.range(0, 4)
                        .mapToObj(i -> Integer.toString(padded[i] & 0xff))
                        .collect(joining("."));
            case "inet6" -> text.decode(padded, 0, padded.length);
            default -> ValueText.bytes(padded, 0, padded.length);
        };
    }

    private int micros(byte[] bytes, int at) {
        int length = (size + 1) / 2;
        return (int) Packet.big(bytes, at, length) * MICROS_PER_UNIT[length];
    }

    private static StringBuilder digits(StringBuilder out, long value, int least) {
        for (long bound = 10, count = 1; count < least; count++, bound *= 10) {
            out.append(value < bound ? "0" : "");
        }
        return out.append(value);
    }

    private static StringBuilder day(long year, long month, long day) {
        return digits(
                digits(digits(new StringBuilder(32), year, 4).append('-'), month, 2)
                        .append('-'),
                day,
                2);
    }

    private static String clock(StringBuilder out, long hours, long minutes, long seconds, long micros) {
        digits(digits(digits(out, hours, 2).append(':'), minutes, 2).append(':'), seconds, 2);
        return micros == 0
                ? out.toString()
                : ValueText.time(digits(out.append('.'), micros, 6).toString());
    }

    private static String date(long stored) {
        return day(stored >> 9, stored >> 5 & 15, stored & 31).toString();
    }

    private String time(long signed) {
        int fractionBits = (width - 3) * Byte.SIZE;
        long whole = Math.abs(signed) >> fractionBits;
        long micros = (Math.abs(signed) & ((1L << fractionBits) - 1)) * MICROS_PER_UNIT[width - 3];
        return clock(new StringBuilder(signed < 0 ? "-" : ""), whole >> 12 & 1023, whole >> 6 & 63, whole & 63, micros);
    }

    private static String dateTime(long stored, int micros) {
        long months = stored >> 22;
        return clock(
                day(months / 13, months % 13, stored >> 17 & 31).append(' '),
                stored >> 12 & 31,
                stored >> 6 & 63,
                stored & 63,
                micros);
    }

    private static String timestamp(long seconds, int micros) {
        LocalDate date = LocalDate.ofEpochDay(seconds / SECONDS_PER_DAY);
        StringBuilder day = seconds == 0 && micros == 0
                ? day(0, 0, 0)
                : day(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
        return clock(day.append(' '), seconds % SECONDS_PER_DAY / 3600, seconds / 60 % 60, seconds % 60, micros)
                + "+00";
    }
}
