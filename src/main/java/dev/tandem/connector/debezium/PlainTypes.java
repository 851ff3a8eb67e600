package dev.tandem.connector.debezium;

import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import io.debezium.data.VariableScaleDecimal;
import java.nio.ByteBuffer;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The types of a database without a connector of its own: what each is, and how its values are read from JDBC and from Debezium. */
final class PlainTypes {
    private static final int MICROSECONDS = 6;
    private static final Pattern NOT_CARRIED = Pattern.compile("(?i).*(geo|point|polygon|linestring|interval).*");
    private static final Pattern SIZED_TEXT = Pattern.compile("(?i).*(char|graphic).*");
    private static final Map<JDBCType, Family> STANDARD = Map.ofEntries(
            Map.entry(JDBCType.BOOLEAN, Family.BOOLEAN),
            Map.entry(JDBCType.TINYINT, Family.SMALLINT),
            Map.entry(JDBCType.SMALLINT, Family.SMALLINT),
            Map.entry(JDBCType.INTEGER, Family.INTEGER),
            Map.entry(JDBCType.BIGINT, Family.BIGINT),
            Map.entry(JDBCType.DECIMAL, Family.DECIMAL),
            Map.entry(JDBCType.NUMERIC, Family.DECIMAL),
            Map.entry(JDBCType.REAL, Family.REAL),
            Map.entry(JDBCType.DOUBLE, Family.DOUBLE),
            Map.entry(JDBCType.CHAR, Family.CHAR),
            Map.entry(JDBCType.VARCHAR, Family.VARCHAR),
            Map.entry(JDBCType.CLOB, Family.VARCHAR),
            Map.entry(JDBCType.BINARY, Family.BYTES),
            Map.entry(JDBCType.VARBINARY, Family.BYTES),
            Map.entry(JDBCType.BLOB, Family.BYTES),
            Map.entry(JDBCType.DATE, Family.DATE),
            Map.entry(JDBCType.TIME, Family.TIME),
            Map.entry(JDBCType.TIMESTAMP, Family.TIMESTAMP));

    private PlainTypes() {}

    /** {@link Family#OTHER} for a type whose values Debezium does not give exactly, or in a form of its own. */
    static LogicalType of(int jdbcType, String name, int length, int scale, Optional<Dialect> dialect) {
        LogicalType type = dialect.map(known -> named(name, known))
                .orElseGet(() -> STANDARD.entrySet().stream()
                        .filter(entry -> entry.getKey().getVendorTypeNumber() == jdbcType)
                        .map(entry -> entry.getValue().any())
                        .findFirst()
                        .orElse(Family.OTHER.any()));
        boolean statesDigits = jdbcType == JDBCType.DECIMAL.getVendorTypeNumber()
                || jdbcType == JDBCType.NUMERIC.getVendorTypeNumber();
        return switch (NOT_CARRIED.matcher(name).matches() ? Family.OTHER : type.family()) {
            case DECIMAL ->
                !statesDigits
                        ? type
                        : length > 0 && scale >= 0
                                ? new LogicalType(Family.DECIMAL, length, scale)
                                : Family.DECIMAL.any();
            case CHAR, VARCHAR ->
                SIZED_TEXT.matcher(name).matches() && length > 0
                        ? (name.equalsIgnoreCase("char") ? Family.CHAR : type.family()).of(length)
                        : Family.VARCHAR.any();
            case TIME, TIMESTAMP, INSTANT -> type.family().of(MICROSECONDS);
            case BITS, TIME_WITH_OFFSET, OTHER -> Family.OTHER.any();
            default -> type;
        };
    }

    private static LogicalType named(String name, Dialect dialect) {
        try {
            // SQL Server's driver adds a word to the type of a column that counts.
            return Types.of(name.replaceFirst("(?i)(\\(\\))? identity$", ""), dialect);
        } catch (SyntaxException e) {
            return Family.OTHER.any();
        }
    }

    static @Nullable String read(ResultSet row, int place, Family family) throws SQLException {
        Object value = switch (family) {
            case BOOLEAN -> row.getBoolean(place);
            case SMALLINT, INTEGER, BIGINT -> row.getLong(place);
            case DECIMAL -> row.getBigDecimal(place);
            case REAL -> row.getFloat(place);
            case DOUBLE -> row.getDouble(place);
            case BYTES -> row.getBytes(place);
            case DATE -> row.getObject(place, LocalDate.class);
            case TIME -> row.getObject(place, LocalTime.class);
            case TIMESTAMP -> row.getObject(place, LocalDateTime.class);
            case INSTANT -> row.getObject(place, OffsetDateTime.class);
            default -> row.getString(place);
        };
        return value == null || row.wasNull() ? null : print(value, family);
    }

    /** Null for a value that it cannot read. */
    static @Nullable String read(Object value, Schema schema, Family family) {
        long count = value instanceof Number number ? number.longValue() : 0;
        return print(
                switch (String.valueOf(schema.name()).replace("io.debezium.time.", "")) {
                    case "Date" -> LocalDate.ofEpochDay(count);
                    case "Time" -> Duration.ofMillis(count);
                    case "MicroTime" -> Duration.of(count, ChronoUnit.MICROS);
                    case "NanoTime" -> Duration.ofNanos(count);
                    case "Timestamp" -> moment(count, ChronoUnit.MILLIS);
                    case "MicroTimestamp" -> moment(count, ChronoUnit.MICROS);
                    case "NanoTimestamp" -> moment(count, ChronoUnit.NANOS);
                    case "ZonedTimestamp" -> OffsetDateTime.parse((String) value);
                    case VariableScaleDecimal.LOGICAL_NAME ->
                        VariableScaleDecimal.toLogical((Struct) value).getWrappedValue();
                    default -> value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : value;
                },
                family);
    }

    private static LocalDateTime moment(long count, ChronoUnit unit) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC);
    }

    private static @Nullable String print(Object value, Family family) {
        if (family == Family.REAL && value instanceof Number number) {
            return Printed.of(number.floatValue());
        }
        return Printed.of(family == Family.UUID ? value.toString().toLowerCase(Locale.ROOT) : value);
    }
}
