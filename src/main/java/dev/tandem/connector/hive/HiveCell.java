package dev.tandem.connector.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.translate.Types;
import dev.tandem.jdbc.ValueText;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dates;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Target;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One column's values on their way through a stage, where a row is one line of text. Hive turns a value that does not fit into NULL
 * or cuts it, so each is checked here.
 */
final class HiveCell {
    private static final String NULL = "!";
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?)?)(\\+00)?");
    private static final Map<String, Integer> BITS =
            Map.of("tinyint", Byte.SIZE, "smallint", Short.SIZE, "int", Integer.SIZE, "bigint", Long.SIZE);

    private final String name;
    private final String type;
    private final LogicalType logical;
    private final String separators;
    private final boolean partitions;

    HiveCell(SchemaObject column, Target target) {
        this.name = column.name();
        this.type = column.text(Attribute.TYPE);
        this.logical = Types.of(type, Dialect.HIVE);
        this.separators =
                target.fate() == Target.Fate.FILL ? target.table().object().text(Attribute.FORMAT) : "";
        this.partitions = Stream.concat(
                        target.table().object().list(Attribute.PARTITION_BY).stream(),
                        target.settings().layout().partitionedBy().stream())
                .anyMatch(name::equalsIgnoreCase);
    }

    String encoded(@Nullable String value) {
        try {
            return value == null
                    ? NULL
                    : switch (logical.family()) {
                        case CHAR, VARCHAR ->
                            Base64.getEncoder().encodeToString(text(value).getBytes(UTF_8));
                        case BYTES ->
                            Base64.getEncoder()
                                    .encodeToString(HexFormat.of()
                                            .parseHex(fitting(value, value.startsWith("\\x"))
                                                    .substring(2)));
                        case BOOLEAN ->
                            Boolean.toString(
                                    fitting(value, value.matches("[tf01]")).matches("[t1]"));
                        case SMALLINT, INTEGER, BIGINT -> {
                            BigInteger number = new BigDecimal(
                                            value.equals("t") ? "1" : value.equals("f") ? "0" : value)
                                    .toBigIntegerExact();
                            yield fitting(number.toString(), number.bitLength() < requireNonNull(BITS.get(type)));
                        }
                        case DECIMAL -> {
                            BigDecimal number =
                                    new BigDecimal(value).setScale(logical.scale(), RoundingMode.UNNECESSARY);
                            yield fitting(number.toPlainString(), number.precision() <= logical.size());
                        }
                        case REAL, DOUBLE ->
                            fitting(
                                    value,
                                    value.matches("NaN|-?Infinity")
                                            || new BigDecimal(value)
                                                            .compareTo(new BigDecimal(
                                                                    logical.family() == LogicalType.Family.REAL
                                                                            ? ValueText.real(Float.parseFloat(value))
                                                                            : ValueText.real(
                                                                                    Double.parseDouble(value))))
                                                    == 0);
                        case DATE, TIMESTAMP -> {
                            Matcher moment = MOMENT.matcher(value);
                            fitting(
                                    value,
                                    moment.matches()
                                            && !Dates.isNoDay(value)
                                            && (logical.family() != LogicalType.Family.DATE
                                                    || moment.group(2) == null));
                            yield moment.group(1);
                        }
                        default -> fitting(value, false);
                    };
        } catch (IllegalArgumentException | ArithmeticException e) {
            return fitting("", false);
        }
    }

    private String text(String value) {
        if (!separators.isEmpty() && (value.equals("\\N") || StringUtils.containsAny(value, separators))) {
            throw new MisfitException("column " + name
                    + " has a line break or the delimiter of Hive's text file in a value; store the table as ORC");
        }
        String kept = logical.family() == LogicalType.Family.CHAR ? StringUtils.stripEnd(value, " ") : value;
        return fitting(
                kept,
                (logical.size() == LogicalType.ANY || kept.codePointCount(0, kept.length()) <= logical.size())
                        && !(partitions && kept.isEmpty()));
    }

    private String fitting(String value, boolean fits) {
        if (!fits) {
            throw new MisfitException("column " + name + " has a value that Hive's " + type
                    + " cannot hold as it is; give it another type there, or exclude it");
        }
        return value;
    }

    /** The column's value, from the expression for its encoded text. */
    static String decoded(SchemaObject column, String cell) {
        String type = column.text(Attribute.TYPE);
        String value = switch (Types.of(type, Dialect.HIVE).family()) {
            case CHAR, VARCHAR -> "decode(unbase64(" + cell + "), 'UTF-8')";
            case BYTES -> "unbase64(" + cell + ")";
            case BOOLEAN -> cell + " = 'true'";
            default -> cell;
        };
        return "CAST(CASE WHEN " + cell + " <> '" + NULL + "' THEN " + value + " END AS " + type + ")";
    }
}
