package dev.tandem.ddl.translate;

import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import java.util.UUID;

/** Maps logical types to MySQL's, so that every value either arrives as it is or is refused. */
public final class MySqlTypes {
    /** Tells all different strings apart, also by case, accents and spaces at the end. */
    public static final String EXACT_COLLATION = "utf8mb4_0900_bin";

    public static final int BYTES_PER_CHARACTER = 4;

    private static final int MOST_DIGITS = 65;
    private static final int MOST_SCALE = 30;
    private static final int LONGEST_CHAR = 255;
    private static final int LONGEST_VARCHAR = 16_383;
    private static final int MOST_BITS = 64;

    private MySqlTypes() {}

    public static String of(LogicalType type) {
        int size = type.size();
        String digits = size <= 0 ? "" : "(" + size + ")";
        return switch (type.family()) {
            case BOOLEAN -> "tinyint(1)";
            case SMALLINT -> "smallint";
            case INTEGER -> "int";
            case BIGINT -> "bigint";
            case DECIMAL -> decimal(type);
            case REAL -> "float";
            case DOUBLE -> "double";
            case CHAR -> size > 0 && size <= LONGEST_CHAR ? "char" + digits : of(Family.VARCHAR.of(size));
            case VARCHAR -> size > 0 && size <= LONGEST_VARCHAR ? "varchar" + digits : "longtext";
            case BYTES -> "longblob";
            case BITS -> size > 0 && size <= MOST_BITS ? "bit" + digits : "longtext";
            case DATE -> "date";
            case TIME -> "time" + digits;
            // MySQL's TIMESTAMP ends in 2038, so an instant is kept as a time in UTC.
            case TIMESTAMP, INSTANT -> "datetime" + digits;
            case UUID -> "char(36)";
            case TIME_WITH_OFFSET, INTERVAL -> "varchar(100)";
            // MySQL's JSON rounds a number that does not fit 64 bits. Its JSON functions work on text too.
            case JSON, XML, OTHER -> "longtext";
        };
    }

    private static String decimal(LogicalType type) {
        if (type.size() == LogicalType.ANY) {
            return "decimal(" + MOST_DIGITS + "," + MOST_SCALE + ")";
        }
        int scale = Math.max(0, type.scale());
        int digits = Math.max(scale, type.size() - Math.min(0, type.scale()));
        return scale > MOST_SCALE ? "longtext" : "decimal(" + Math.min(MOST_DIGITS, digits) + "," + scale + ")";
    }
}
