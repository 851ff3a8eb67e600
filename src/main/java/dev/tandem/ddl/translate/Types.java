package dev.tandem.ddl.translate;

import static dev.tandem.model.LogicalType.ANY;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Maps each dialect's types to logical ones that hold all of their values, and those to PostgreSQL's. */
public final class Types {
    private static final int MICROSECONDS = 6;
    private static final int LONGEST_VARCHAR = 10_485_760;
    private static final int ORACLE_DIGITS = 38;
    private static final Pattern SIZE = Pattern.compile("(-?\\d{1,9})\\s*(?i:BYTE|CHAR)?");

    private Types() {}

    /** The columns among a table's parts. */
    public static List<TableShape.Column> columns(List<SchemaObject> parts, Dialect dialect) {
        return parts.stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .map(column -> new TableShape.Column(column.name(), of(column.text(Attribute.TYPE), dialect)))
                .toList();
    }

    /** What a MySQL enum or set lists. The server drops the spaces at a label's end. */
    public static List<String> labels(SqlType type) {
        return type.arguments().stream()
                .map(label -> Tokens.of(label, Dialect.MYSQL).peek().value().replaceFirst(" +\\z", ""))
                .toList();
    }

    /** Also for a type that has no translation. */
    public static LogicalType of(String text, Dialect dialect) {
        return read(text, dialect).orElse(Family.OTHER.any());
    }

    static Optional<LogicalType> read(String text, Dialect dialect) {
        SqlType type = SqlType.parse(text, dialect);
        if (type.dimensions() > 0) {
            return Optional.empty();
        }
        LogicalType own = switch (dialect) {
            case MYSQL -> mysql(type);
            case ORACLE -> oracle(type);
            case SQLSERVER -> sqlServer(type);
            case TERADATA -> teradata(type);
            case HIVE -> HiveTypes.read(type);
            case POSTGRESQL -> null;
        };
        return Optional.ofNullable(own != null ? own : standard(type));
    }

    /** The argument at this place; {@link LogicalType#ANY} for MAX, an asterisk, or a size with a unit. */
    private static int argument(SqlType type, int place, int fallback) {
        if (type.arguments().size() <= place) {
            return fallback;
        }
        Matcher size = SIZE.matcher(type.arguments().get(place));
        return size.matches() ? Integer.parseInt(size.group(1)) : ANY;
    }

    private static LogicalType decimal(SqlType type, int digits) {
        return new LogicalType(Family.DECIMAL, argument(type, 0, digits), argument(type, 1, 0));
    }

    private static @Nullable LogicalType standard(SqlType type) {
        boolean zoned = type.suffix().startsWith("with ");
        return switch (type.name()) {
            case "boolean" -> Family.BOOLEAN.any();
            case "smallint", "smallserial" -> Family.SMALLINT.any();
            case "int", "integer", "serial" -> Family.INTEGER.any();
            case "bigint", "bigserial" -> Family.BIGINT.any();
            case "numeric", "decimal", "dec", "number" -> decimal(type, ANY);
            case "real" -> Family.REAL.any();
            case "float", "double", "double precision" -> Family.DOUBLE.any();
            case "char", "character", "nchar", "national char", "national character" ->
                Family.CHAR.of(argument(type, 0, 1));
            case "varchar",
                    "nvarchar",
                    "character varying",
                    "char varying",
                    "national character varying",
                    "national char varying",
                    "nchar varying" -> Family.VARCHAR.of(argument(type, 0, ANY));
            case "text", "clob", "nclob", "character large object", "long varchar" -> Family.VARCHAR.any();
            case "binary", "varbinary", "binary varying", "blob", "binary large object", "bytea" -> Family.BYTES.any();
            case "date" -> Family.DATE.any();
            case "time" -> (zoned ? Family.TIME_WITH_OFFSET : Family.TIME).of(argument(type, 0, MICROSECONDS));
            case "timestamp" -> (zoned ? Family.INSTANT : Family.TIMESTAMP).of(argument(type, 0, MICROSECONDS));
            case "uuid" -> Family.UUID.any();
            case "json", "jsonb" -> Family.JSON.any();
            case "xml" -> Family.XML.any();
            default -> type.name().startsWith("interval") ? Family.INTERVAL.any() : null;
        };
    }

    private static @Nullable LogicalType mysql(SqlType type) {
        boolean unsigned = type.suffix().contains("unsigned");
        return switch (type.name()) {
            case "tinyint", "year" -> Family.SMALLINT.any();
            case "smallint" -> (unsigned ? Family.INTEGER : Family.SMALLINT).any();
            case "mediumint" -> Family.INTEGER.any();
            case "int" -> (unsigned ? Family.BIGINT : Family.INTEGER).any();
            case "bigint" -> unsigned ? Family.DECIMAL.of(20) : Family.BIGINT.any();
            case "serial", "unsigned" -> Family.DECIMAL.of(20);
            case "signed" -> Family.BIGINT.any();
            case "decimal" -> decimal(type, 10);
            case "float" -> Family.REAL.any();
            case "bit" -> Family.BITS.of(argument(type, 0, 1));
            case "char" -> type.arguments().isEmpty() ? Family.VARCHAR.any() : null;
            case "tinytext", "mediumtext", "longtext", "enum", "set" -> Family.VARCHAR.any();
            case "tinyblob", "mediumblob", "longblob" -> Family.BYTES.any();
            // A shape is kept as its reference system's number and its well-known binary.
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection" -> Family.BYTES.any();
            case "inet4", "inet6" -> Family.VARCHAR.any();
            case "datetime" -> Family.TIMESTAMP.of(argument(type, 0, 0));
            case "timestamp" -> Family.INSTANT.of(argument(type, 0, 0));
            // It is a signed duration of up to 838 hours.
            case "time" -> Family.INTERVAL.of(argument(type, 0, 0));
            default -> null;
        };
    }

    private static @Nullable LogicalType oracle(SqlType type) {
        return switch (type.name()) {
            case "int", "integer", "smallint" -> Family.DECIMAL.of(ORACLE_DIGITS);
            case "decimal", "dec", "numeric" -> decimal(type, ORACLE_DIGITS);
            case "number" ->
                type.arguments().size() == 2 && argument(type, 0, ANY) == ANY
                        ? new LogicalType(Family.DECIMAL, ORACLE_DIGITS, argument(type, 1, 0))
                        : null;
            case "float", "real", "double precision" -> Family.DECIMAL.any();
            case "binary_float" -> Family.REAL.any();
            case "binary_double" -> Family.DOUBLE.any();
            case "varchar2", "nvarchar2" -> Family.VARCHAR.of(argument(type, 0, ANY));
            case "long", "rowid", "urowid" -> Family.VARCHAR.any();
            case "raw", "long raw" -> Family.BYTES.any();
            case "date" -> Family.TIMESTAMP.of(0);
            case "xmltype", "sys.xmltype" -> Family.XML.any();
            default -> null;
        };
    }

    private static @Nullable LogicalType sqlServer(SqlType type) {
        return switch (type.name()) {
            case "bit" -> Family.BOOLEAN.any();
            case "tinyint" -> Family.SMALLINT.any();
            case "decimal", "dec", "numeric" -> decimal(type, 18);
            case "money" -> new LogicalType(Family.DECIMAL, 19, 4);
            case "smallmoney" -> new LogicalType(Family.DECIMAL, 10, 4);
            case "ntext" -> Family.VARCHAR.any();
            case "sysname" -> Family.VARCHAR.of(128);
            case "image", "rowversion", "timestamp" -> Family.BYTES.any();
            case "datetime" -> Family.TIMESTAMP.of(3);
            case "smalldatetime" -> Family.TIMESTAMP.of(0);
            case "datetime2" -> Family.TIMESTAMP.of(argument(type, 0, 7));
            case "datetimeoffset" -> Family.INSTANT.of(argument(type, 0, 7));
            case "time" -> Family.TIME.of(argument(type, 0, 7));
            case "uniqueidentifier" -> Family.UUID.any();
            default -> null;
        };
    }

    private static @Nullable LogicalType teradata(SqlType type) {
        return switch (type.name()) {
            case "byteint" -> Family.SMALLINT.any();
            case "decimal", "dec", "numeric" -> decimal(type, 5);
            case "real" -> Family.DOUBLE.any();
            case "byte", "varbyte" -> Family.BYTES.any();
            case "graphic" -> Family.CHAR.of(argument(type, 0, 1));
            case "vargraphic", "long vargraphic" -> Family.VARCHAR.of(argument(type, 0, ANY));
            default -> null;
        };
    }

    /** What the values of a type lose in its translation, if anything. */
    static Optional<String> loss(String text, LogicalType type, Dialect dialect) {
        String name = SqlType.parse(text, dialect).name();
        if (name.equals("enum") || name.equals("set")) {
            return Optional.of("the values of its " + name + " are not enforced");
        } else if (dialect == Dialect.SQLSERVER && (name.equals("rowversion") || name.equals("timestamp"))) {
            return Optional.of("nothing fills its " + name);
        }
        boolean timed =
                type.family().isMoment() || type.family() == Family.TIME || type.family() == Family.TIME_WITH_OFFSET;
        return timed && type.size() > MICROSECONDS
                ? Optional.of("its times are rounded to microseconds")
                : Optional.empty();
    }

    /** Empty for a dialect that Tandem does not write. */
    public static Optional<String> in(Dialect dialect, LogicalType type) {
        return switch (dialect) {
            case POSTGRESQL -> Optional.of(postgresql(type));
            case MYSQL -> Optional.of(MySqlTypes.of(type));
            case HIVE -> Optional.of(HiveTypes.of(type));
            case ORACLE, SQLSERVER, TERADATA -> Optional.empty();
        };
    }

    public static String postgresql(LogicalType type) {
        int size = type.size();
        String digits = size >= MICROSECONDS ? "" : "(" + size + ")";
        return switch (type.family()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DATE, INTERVAL, UUID, XML ->
                type.family().name().toLowerCase(Locale.ROOT);
            case DECIMAL ->
                size == ANY || type.scale() < 0 || type.scale() > size
                        ? "numeric"
                        : "numeric(" + size + "," + type.scale() + ")";
            case DOUBLE -> "double precision";
            case CHAR -> size < 1 ? "text" : "character(" + size + ")";
            case VARCHAR -> size < 1 || size > LONGEST_VARCHAR ? "text" : "character varying(" + size + ")";
            case BYTES -> "bytea";
            case BITS -> "bit(" + size + ")";
            case TIME -> "time" + digits + " without time zone";
            case TIME_WITH_OFFSET -> "time" + digits + " with time zone";
            case TIMESTAMP -> "timestamp" + digits + " without time zone";
            case INSTANT -> "timestamp" + digits + " with time zone";
            case JSON -> "jsonb";
            case OTHER -> "text";
        };
    }
}
