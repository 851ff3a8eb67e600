package dev.tandem.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.ValueSettings;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.TableShape;
import dev.tandem.spi.MisfitException;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of a database without a connector of its own: what each is, and how its values are read. */
public final class JdbcTypes {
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
            Map.entry(JDBCType.FLOAT, Family.DOUBLE),
            Map.entry(JDBCType.DOUBLE, Family.DOUBLE),
            Map.entry(JDBCType.CHAR, Family.CHAR),
            Map.entry(JDBCType.VARCHAR, Family.VARCHAR),
            Map.entry(JDBCType.CLOB, Family.VARCHAR),
            Map.entry(JDBCType.BINARY, Family.BYTES),
            Map.entry(JDBCType.VARBINARY, Family.BYTES),
            Map.entry(JDBCType.LONGVARBINARY, Family.BYTES),
            Map.entry(JDBCType.BLOB, Family.BYTES),
            Map.entry(JDBCType.DATE, Family.DATE),
            Map.entry(JDBCType.TIME, Family.TIME),
            Map.entry(JDBCType.TIMESTAMP, Family.TIMESTAMP),
            Map.entry(JDBCType.TIMESTAMP_WITH_TIMEZONE, Family.INSTANT));

    private JdbcTypes() {}

    /** {@link Family#OTHER} for a type that is only known by its text. */
    public static LogicalType of(int jdbcType, String name, int length, int scale, Optional<Dialect> dialect) {
        LogicalType type = dialect.map(known -> named(name, known))
                .orElseGet(() -> name.equalsIgnoreCase("uuid")
                        ? Family.UUID.any()
                        : STANDARD.entrySet().stream()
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
                        : length > 0 && length <= 1000 && scale >= 0 && !name.equalsIgnoreCase("decfloat")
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

    /** SQLite holds neither lengths nor widths, and keeps times as the application wrote them. */
    static LogicalType byAffinity(String declared) {
        String name = declared.toUpperCase(Locale.ROOT);
        return (name.contains("INT")
                        ? Family.BIGINT
                        : name.contains("BLOB")
                                ? Family.BYTES
                                : name.matches(".*(REAL|FLOA|DOUB).*")
                                        ? Family.DOUBLE
                                        : name.matches("(DEC|NUM).*") ? Family.DECIMAL : Family.VARCHAR)
                .any();
    }

    private static LogicalType named(String name, Dialect dialect) {
        try {
            // SQL Server's driver adds a word to the type of a column that counts.
            return Types.of(name.replaceFirst("(?i)(\\(\\))? identity$", ""), dialect);
        } catch (SyntaxException e) {
            return Family.OTHER.any();
        }
    }

    /** A number is taken as the driver has it, since asking for one turns any text into 0. */
    static @Nullable String read(ResultSet row, int place, TableShape.Column column, ValueSettings values)
            throws SQLException {
        Family family = column.type().family();
        Object value = switch (family) {
            case BOOLEAN -> row.getBoolean(place);
            case SMALLINT, INTEGER, BIGINT, DECIMAL -> {
                Object given = row.getObject(place);
                yield given instanceof Number || isNoNumber(given) ? given : (Object) row.getLong(place);
            }
            case REAL -> row.getFloat(place);
            case DOUBLE -> {
                Object given = row.getObject(place);
                yield isNoNumber(given) ? given : (Object) row.getDouble(place);
            }
            case BYTES -> row.getBytes(place);
            case DATE -> row.getObject(place, LocalDate.class);
            case TIME -> row.getObject(place, LocalTime.class);
            case TIMESTAMP -> row.getObject(place, LocalDateTime.class);
            case INSTANT -> row.getObject(place, OffsetDateTime.class);
            default -> row.getString(place);
        };
        return value == null || row.wasNull()
                ? null
                : requireNonNullElse(print(value, column, values), value.toString());
    }

    /** SQLite keeps these in a column of any type. */
    private static boolean isNoNumber(@Nullable Object given) {
        return given instanceof String || given instanceof byte[];
    }

    /** Null for a kind of value that it does not know. Throws {@link MisfitException} for one that would lose digits. */
    public static @Nullable String print(Object value, TableShape.Column column, ValueSettings values) {
        Family family = column.type().family();
        if (family == Family.REAL && value instanceof Number number) {
            return Printed.of(number.floatValue());
        } else if (Printed.wouldRound(value) && !values.roundNanoseconds()) {
            throw new MisfitException("column " + column.name()
                    + " has a time that is finer than a microsecond (see unfit-values.nanoseconds)");
        }
        return Printed.of(family == Family.UUID ? value.toString().toLowerCase(Locale.ROOT) : value);
    }
}
