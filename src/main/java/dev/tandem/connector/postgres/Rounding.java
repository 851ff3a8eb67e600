package dev.tandem.connector.postgres;

import dev.tandem.jdbc.ValueText;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Finds the pairs of types where the target accepts a value and changes it. Other mismatches are errors anyway. */
final class Rounding {
    private static final Pattern FRACTION = Pattern.compile("\\.(\\d*[1-9])");

    private Rounding() {}

    /** A {@code foreign} source keeps as text what it has no type for, and has one type for times and durations. */
    static boolean wouldRound(LogicalType source, LogicalType target, boolean foreign) {
        Family from = source.family();
        // A domain's base type is not in the log; the DDL comparison covers it.
        if (from == Family.OTHER || source.equals(target) || (foreign && from.isText())) {
            return false;
        }
        return switch (target.family()) {
            case REAL -> from != Family.SMALLINT;
            case DOUBLE -> from != Family.SMALLINT && from != Family.INTEGER && from != Family.REAL;
            case DECIMAL -> target.size() != LogicalType.ANY && scale(source) > target.scale();
            case DATE -> true;
            case INTERVAL -> from != Family.INTERVAL || target.size() != LogicalType.ANY;
            case TIME, TIME_WITH_OFFSET, TIMESTAMP, INSTANT ->
                !(from == target.family() || widens(from, target.family(), foreign)) || source.size() > target.size();
            default -> false;
        };
    }

    private static boolean widens(Family from, Family to, boolean foreign) {
        return switch (to) {
            case TIMESTAMP -> from == Family.DATE || (foreign && from == Family.INSTANT);
            case INSTANT -> from.isMoment();
            default -> foreign && from == Family.INTERVAL && to == Family.TIME;
        };
    }

    private static int scale(LogicalType type) {
        if (type.family().isInteger()) {
            return 0;
        }
        return type.family() == Family.DECIMAL && type.size() != LogicalType.ANY ? type.scale() : Integer.MAX_VALUE;
    }

    /** Whether the server would take this value for a column and change it. What it cannot read at all, it refuses by itself. */
    static boolean wouldRound(String value, LogicalType to) {
        try {
            return switch (to.family()) {
                case DECIMAL ->
                    to.size() != LogicalType.ANY
                            && new BigDecimal(value).signum() != 0
                            && new BigDecimal(value).stripTrailingZeros().scale() > to.scale();
                case REAL -> loses(value, Float.parseFloat(value), ValueText.real(Float.parseFloat(value)));
                case DOUBLE -> loses(value, Double.parseDouble(value), ValueText.real(Double.parseDouble(value)));
                case DATE -> Likeness.MOMENT.canonical(value).contains(":");
                case TIME, TIMESTAMP, INSTANT ->
                    FRACTION.matcher(value)
                            .results()
                            .anyMatch(digits -> digits.group(1).length() > to.size());
                case VARCHAR ->
                    to.size() != LogicalType.ANY
                            && value.endsWith(" ")
                            && value.codePointCount(0, value.length()) > to.size();
                default -> false;
            };
        } catch (NumberFormatException e) {
            return false;
        }
    }

    /** A float keeps a number that is its shortest digits, or its exact value to as many digits as the number has. */
    private static boolean loses(String value, double stored, String printed) {
        BigDecimal given = new BigDecimal(value);
        return given.compareTo(new BigDecimal(printed)) != 0
                && given.compareTo(new BigDecimal(stored)
                                .round(new java.math.MathContext(
                                        given.stripTrailingZeros().precision())))
                        != 0;
    }
}
