package dev.tandem.connector.postgres;

import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;

/** Finds the pairs of types where the target accepts a value and changes it. Other mismatches are errors anyway. */
final class Rounding {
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
}
