package dev.tandem.connector.postgres;

import dev.tandem.model.LogicalType;

/** The logical types behind PostgreSQL's type numbers and modifiers. */
final class TypeOids {
    /** A length's modifier counts the four bytes of a value's header too. */
    private static final int HEADER = 4;

    private static final int MICROSECONDS = 6;

    private TypeOids() {}

    static LogicalType read(int oid, int modifier) {
        int digits = modifier < 0 ? MICROSECONDS : modifier;
        int length = modifier < 0 ? LogicalType.ANY : modifier - HEADER;
        return switch (oid) {
            case 16 -> LogicalType.Family.BOOLEAN.any();
            case 17 -> LogicalType.Family.BYTES.any();
            case 20 -> LogicalType.Family.BIGINT.any();
            case 21 -> LogicalType.Family.SMALLINT.any();
            case 23 -> LogicalType.Family.INTEGER.any();
            case 25, 1043 -> LogicalType.Family.VARCHAR.of(length);
            case 114, 3802 -> LogicalType.Family.JSON.any();
            case 700 -> LogicalType.Family.REAL.any();
            case 701 -> LogicalType.Family.DOUBLE.any();
            case 1042 -> LogicalType.Family.CHAR.of(length);
            case 1082 -> LogicalType.Family.DATE.any();
            case 1083 -> LogicalType.Family.TIME.of(digits);
            case 1114 -> LogicalType.Family.TIMESTAMP.of(digits);
            case 1184 -> LogicalType.Family.INSTANT.of(digits);
            case 1186 -> LogicalType.Family.INTERVAL.of(modifier);
            case 1266 -> LogicalType.Family.TIME_WITH_OFFSET.of(digits);
            case 1560 -> LogicalType.Family.BITS.of(modifier);
            // The scale is the low eleven bits, signed.
            case 1700 ->
                modifier < 0
                        ? LogicalType.Family.DECIMAL.any()
                        : new LogicalType(LogicalType.Family.DECIMAL, length >> 16, ((length & 0x7ff) ^ 1024) - 1024);
            case 2950 -> LogicalType.Family.UUID.any();
            default -> LogicalType.Family.OTHER.any();
        };
    }
}
