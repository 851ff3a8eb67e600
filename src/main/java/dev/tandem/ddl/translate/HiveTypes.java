package dev.tandem.ddl.translate;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Maps logical types to Hive's and back. What Hive has no type for keeps its text. */
final class HiveTypes {
    private static final int MOST_DIGITS = 38;
    private static final int LONGEST_CHAR = 255;
    private static final int LONGEST_VARCHAR = 65_535;
    private static final int NANOSECONDS = 9;

    private HiveTypes() {}

    static String of(LogicalType type) {
        int size = type.size();
        return switch (type.family()) {
            case BOOLEAN, SMALLINT, BIGINT, DOUBLE, DATE -> type.family().name().toLowerCase(Locale.ROOT);
            case INTEGER -> "int";
            case REAL -> "float";
            case DECIMAL ->
                size > 0 && size <= MOST_DIGITS && type.scale() >= 0 && type.scale() <= size
                        ? "decimal(" + size + "," + type.scale() + ")"
                        : "string";
            case CHAR -> size > 0 && size <= LONGEST_CHAR ? "char(" + size + ")" : of(Family.VARCHAR.of(size));
            case VARCHAR -> size > 0 && size <= LONGEST_VARCHAR ? "varchar(" + size + ")" : "string";
            case BYTES -> "binary";
            case TIMESTAMP, INSTANT -> "timestamp";
            default -> "string";
        };
    }

    static @Nullable LogicalType read(SqlType type) {
        return switch (type.name()) {
            case "tinyint" -> Family.SMALLINT.any();
            case "float" -> Family.REAL.any();
            case "string" -> Family.VARCHAR.any();
            case "timestamp" -> Family.TIMESTAMP.of(NANOSECONDS);
            default -> null;
        };
    }
}
