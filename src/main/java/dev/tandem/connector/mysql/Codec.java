package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.translate.Types;
import dev.tandem.jdbc.ValueText;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.SchemaObject;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes one column's values. It refuses each value that the server would take and change, as even its strict mode does with many. */
final class Codec {
    /** Why a value cannot be written. It never holds the value. */
    static final class Unfit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unfit(String reason) {
            super(reason, null, false, false);
        }
    }

    private enum Kind {
        INTEGER,
        YEAR,
        DECIMAL,
        FLOAT,
        DOUBLE,
        BITS,
        BYTES,
        TEXT,
        ENUM,
        SET,
        JSON,
        DATE,
        DATETIME,
        TIMESTAMP,
        TIME
    }

    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)( \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?)?(\\+00)?");
    private static final Pattern DURATION = Pattern.compile("-?\\d{2,3}:\\d\\d:\\d\\d(\\.\\d+)?");
    private static final Map<String, Integer> TEXT_BYTES =
            Map.of("tinytext", 0xff, "text", 0xffff, "mediumtext", 0xffffff);
    private static final String MIDNIGHT = " 00:00:00";

    private final SchemaObject column;
    private final String quoted;
    private final SqlType type;
    private final Kind kind;
    private final int size;
    private final int scale;
    private final List<String> labels;

    Codec(SchemaObject column) {
        this.column = column;
        this.quoted = Quote.name(column.name());
        this.type = SqlType.parse(column.text(Attribute.TYPE), Dialect.MYSQL);
        this.kind = switch (type.name()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> Kind.INTEGER;
            case "year", "decimal", "float", "double", "enum", "set", "json", "date", "datetime", "timestamp", "time" ->
                Kind.valueOf(type.name().toUpperCase(Locale.ROOT));
            case "bit" -> Kind.BITS;
            default ->
                Types.of(type.toString(), Dialect.MYSQL).family() == LogicalType.Family.BYTES ? Kind.BYTES : Kind.TEXT;
        };
        this.labels = kind == Kind.ENUM || kind == Kind.SET ? Types.labels(type) : List.of();
        this.size = !labels.isEmpty() || type.arguments().isEmpty()
                ? 0
                : Integer.parseInt(type.arguments().get(0));
        this.scale = !labels.isEmpty() || type.arguments().size() < 2
                ? -1
                : Integer.parseInt(type.arguments().get(1));
    }

    String name() {
        return column.name();
    }

    String quoted() {
        return quoted;
    }

    /** Whether the server may take two different values for equal. */
    boolean isCollated() {
        return kind == Kind.TEXT;
    }

    /** An enum sorts by its labels' places, and compares by their text. */
    boolean sortsAsItCompares() {
        return kind != Kind.ENUM && kind != Kind.SET && kind != Kind.FLOAT && kind != Kind.DOUBLE && kind != Kind.BITS;
    }

    /** Whether this is what an enum holds in the place of a label that it lacks. Strict mode does not let it be written. */
    boolean isErrorValue(String value) {
        return kind == Kind.ENUM && value.isEmpty() && !labels.contains(value);
    }

    /** The expression for {@link #read}. It gives every digit, and no padding. */
    String selected() {
        return switch (kind) {
            case INTEGER, YEAR, DECIMAL -> quoted + " + 0";
            case FLOAT, DOUBLE -> quoted + " * 1e0";
            case BITS -> "lpad(bin(" + quoted + "), " + size + ", '0')";
            case BYTES -> "CAST(" + quoted + " AS BINARY)";
            default -> "CONVERT(" + quoted + " USING utf8mb4)";
        };
    }

    @Nullable
    String read(ResultSet row, int place) throws SQLException {
        if (kind == Kind.BYTES) {
            byte[] bytes = row.getBytes(place);
            return bytes == null ? null : ValueText.bytes(bytes, 0, bytes.length);
        }
        String text = row.getString(place);
        return text == null
                ? null
                : switch (kind) {
                    case DECIMAL -> scale == ValueText.UNBOUNDED_SCALE ? ValueText.decimal(new BigDecimal(text)) : text;
                    case FLOAT -> ValueText.real((float) Double.parseDouble(text));
                    case DOUBLE -> ValueText.real(Double.parseDouble(text));
                    case DATETIME, TIME -> ValueText.time(text);
                    case TIMESTAMP -> ValueText.time(text) + "+00";
                    default -> text;
                };
    }

    /** As {@link #read}, in UTF-8. */
    byte @Nullable [] bytes(ResultSet row, int place) throws SQLException {
        if (kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.DATE || (kind == Kind.DATETIME && size == 0)) {
            return row.getBytes(place);
        }
        String text = read(row, place);
        return text == null ? null : text.getBytes(UTF_8);
    }

    boolean isInteger() {
        return kind == Kind.INTEGER;
    }

    /** Whether LOAD DATA keeps every value of a type as it is printed, or else warns. */
    boolean takesAsItIs(LogicalType given) {
        return switch (kind) {
            case INTEGER -> given.family().isInteger();
            case DECIMAL ->
                given.family().isInteger()
                        || (given.family() == LogicalType.Family.DECIMAL
                                && given.size() != LogicalType.ANY
                                && given.scale() <= scale);
            case TEXT ->
                type.name().equals("longtext")
                        || given.family() == LogicalType.Family.UUID
                        || (size > 0 && given.family().isText() && given.size() > 0 && given.size() <= size);
            case DATE -> given.family() == LogicalType.Family.DATE;
            case DATETIME -> given.family() == LogicalType.Family.TIMESTAMP && given.size() <= size;
            default -> false;
        };
    }

    /** The text that LOAD DATA is given for a value. */
    String loadable(String value) {
        String literal = literal(value);
        return switch (kind) {
            case TEXT, ENUM, SET, JSON -> value;
            default ->
                literal.endsWith("'") ? literal.substring(literal.indexOf('\'') + 1, literal.length() - 1) : literal;
        };
    }

    /** What makes the column's value of that text, where the server does not by itself. */
    Optional<String> loadedThrough(String variable) {
        return kind == Kind.BYTES
                ? Optional.of("unhex(" + variable + ")")
                : kind == Kind.BITS ? Optional.of("CAST(conv(" + variable + ", 2, 10) AS UNSIGNED)") : Optional.empty();
    }

    /** The condition that the column has exactly this literal. */
    String is(String literal) {
        return switch (kind) {
            case TEXT, ENUM, SET -> "CAST(" + selected() + " AS BINARY) <=> CAST(" + literal + " AS BINARY)";
            case JSON ->
                "(" + quoted + " <=> " + literal + " OR json_extract(" + quoted + ", '$') = json_extract(" + literal
                        + ", '$'))";
            default -> quoted + " <=> " + literal;
        };
    }

    /** Equal values give equal literals. */
    String literal(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        try {
            return switch (kind) {
                case INTEGER -> integer(value);
                case YEAR -> checked(integer(value), !integer(value).matches("[1-9]\\d?"), "a year of two digits");
                case DECIMAL -> decimal(value, scale);
                case FLOAT, DOUBLE -> floating(value);
                case BITS -> checked("b'" + bits(value) + "'", bits(value).length() == size, "another number of bits");
                case BYTES -> bytes(value);
                case TEXT -> text(value);
                case ENUM ->
                    checked(
                            Quote.text(value),
                            labels.contains(value) || value.isEmpty(),
                            "a label that its enum lacks");
                case SET ->
                    checked(Quote.text(value), isSet(value), "labels that its set lacks, or has in another order");
                case JSON ->
                    checked(Quote.text(value), JsonNumbers.survive(value), "a number that MySQL's JSON would round");
                case DATE, DATETIME, TIMESTAMP -> moment(value);
                case TIME ->
                    fraction(checked(value, DURATION.matcher(value).matches(), "a duration with days or months"));
            };
        } catch (NumberFormatException e) {
            throw unfit(
                    value.matches("NaN|-?Infinity")
                            ? "an infinite number or NaN (see unfit-values.infinity)"
                            : "a value of another type");
        }
    }

    private Unfit unfit(String what) {
        return new Unfit("column " + name() + " has " + what + ", which " + type.name() + " cannot hold");
    }

    private String checked(String literal, boolean fits, String otherwise) {
        if (!fits) {
            throw unfit(otherwise);
        }
        return literal;
    }

    private String integer(String value) {
        for (int at = value.startsWith("-") ? 1 : 0; at < value.length(); at++) {
            if (value.charAt(at) < '0' || value.charAt(at) > '9') {
                return value.equals("t") ? "1" : value.equals("f") ? "0" : decimal(value, 0);
            }
        }
        return checked(value, !value.isEmpty() && !value.equals("-"), "a value of another type");
    }

    private String decimal(String value, int digits) {
        BigDecimal number = new BigDecimal(value).stripTrailingZeros();
        checked(value, number.precision() - number.scale() <= 65, "a number of more than 65 digits");
        return checked(number.toPlainString(), number.scale() <= digits, "more digits behind the point");
    }

    private String floating(String value) {
        BigDecimal exact = new BigDecimal(value);
        double number = kind == Kind.FLOAT ? Float.parseFloat(value) : Double.parseDouble(value);
        checked(value, Double.isFinite(number), "too large a number");
        // Where the type has a scale, the server rounds to it and then takes the nearest binary number.
        boolean same = new BigDecimal(kind == Kind.FLOAT ? ValueText.real((float) number) : ValueText.real(number))
                                .compareTo(exact)
                        == 0
                || exact.doubleValue() == number;
        checked(value, same && (scale < 0 || exact.stripTrailingZeros().scale() <= scale), "more digits");
        String digits = ValueText.real(number);
        return digits.contains("e") ? digits : digits + "e0";
    }

    private static String bits(String value) {
        String bits = value.equals("t") ? "1" : value.equals("f") ? "0" : value;
        if (!bits.chars().allMatch(digit -> digit == '0' || digit == '1')) {
            throw new NumberFormatException();
        }
        return bits;
    }

    private String bytes(String value) {
        if (!value.startsWith("\\x") || !value.chars().skip(2).allMatch(HexFormat::isHexDigit)) {
            throw new NumberFormatException();
        }
        return checked(
                "x'" + value.substring(2) + "'",
                !type.name().equals("binary") || value.length() - 2 == 2 * size,
                "another number of bytes");
    }

    /** Strict mode cuts off white space at the end without a word. */
    private String text(String value) {
        if (value.isEmpty() || !Character.isWhitespace(value.charAt(value.length() - 1))) {
            return Quote.text(value);
        }
        String kept = type.name().equals("char") ? value.replaceFirst("(?<! ) +\\z", "") : value;
        boolean inBytes = size == 0 && column.text(Attribute.COLLATION).startsWith("utf8");
        long length = inBytes
                ? kept.getBytes(UTF_8).length
                : (long) kept.codePointCount(0, kept.length())
                        * (size == 0 && column.text(Attribute.COLLATION).matches("(utf|ucs).*") ? 2 : 1);
        return checked(
                Quote.text(kept),
                length <= (size > 0 ? size : TEXT_BYTES.getOrDefault(type.name(), Integer.MAX_VALUE)),
                "too long a text");
    }

    private boolean isSet(String value) {
        return value.isEmpty()
                || labels.stream()
                        .filter(List.of(value.split(",", -1))::contains)
                        .collect(joining(","))
                        .equals(value);
    }

    private String moment(String value) {
        Matcher parts = MOMENT.matcher(value);
        checked(
                value,
                parts.matches(),
                value.endsWith("infinity")
                        ? "an infinite date (see unfit-values.infinity)"
                        : "a date outside the years 1 to 9999");
        String time = requireNonNullElse(parts.group(2), MIDNIGHT);
        return kind == Kind.DATE
                ? checked("'" + parts.group(1) + "'", time.equals(MIDNIGHT), "a time of day")
                : fraction(parts.group(1) + time);
    }

    private String fraction(String value) {
        String time = ValueText.time(value);
        return checked(
                "'" + time + "'",
                time.indexOf('.') < 0 || time.length() - time.indexOf('.') - 1 <= size,
                "a finer fraction of a second");
    }
}
