package dev.tandem.connector.postgres;

/** Finds the pairs of types where the target accepts a value and changes it. Other mismatches are errors anyway. */
final class Rounding {
    private static final int INT2 = 21;
    private static final int INT4 = 23;
    private static final int INT8 = 20;
    private static final int FLOAT4 = 700;
    private static final int FLOAT8 = 701;
    private static final int NUMERIC = 1700;
    private static final int DATE = 1082;
    private static final int TIME = 1083;
    private static final int TIMESTAMP = 1114;
    private static final int TIMESTAMPTZ = 1184;
    private static final int INTERVAL = 1186;
    private static final int TIMETZ = 1266;
    private static final int FIRST_USER_TYPE = 16384;
    private static final int MICROSECONDS = 6;

    private Rounding() {}

    static boolean wouldRound(int source, int sourceModifier, int target, int targetModifier) {
        // A domain's base type is not in the log; the DDL comparison covers it.
        if (Integer.compareUnsigned(source, FIRST_USER_TYPE) >= 0
                || (source == target && sourceModifier == targetModifier)) {
            return false;
        }
        return switch (target) {
            case FLOAT4 -> source != INT2;
            case FLOAT8 -> source != INT2 && source != INT4 && source != FLOAT4;
            case NUMERIC -> targetModifier >= 0 && scale(source, sourceModifier) > scale(NUMERIC, targetModifier);
            case DATE -> true;
            case INTERVAL -> source != target || targetModifier >= 0;
            case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ ->
                !(source == target || widens(source, target))
                        || (source != DATE && precision(sourceModifier) > precision(targetModifier));
            default -> false;
        };
    }

    private static boolean widens(int source, int target) {
        return (source == DATE && target == TIMESTAMP)
                || ((source == DATE || source == TIMESTAMP) && target == TIMESTAMPTZ);
    }

    private static int precision(int modifier) {
        return modifier < 0 ? MICROSECONDS : modifier;
    }

    private static int scale(int type, int modifier) {
        if (type == INT2 || type == INT4 || type == INT8) {
            return 0;
        }
        // The scale is the low eleven bits, signed, after a four-byte header.
        return type == NUMERIC && modifier >= 0 ? (((modifier - 4) & 0x7ff) ^ 1024) - 1024 : Integer.MAX_VALUE;
    }
}
