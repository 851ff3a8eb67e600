package dev.tandem.schema.compare;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A column as it is compared. */
final class Column {
    private static final Map<String, String> SERIALS =
            Map.of("smallserial", "smallint", "serial", "integer", "bigserial", "bigint");
    static final String BY_DEFAULT = "BY DEFAULT";

    /** With what its definition only implies. A sequence behind a default counts as an identity. */
    final SchemaObject object;

    final LogicalType logical;
    final Dialect dialect;

    private final SchemaObject table;
    private final SqlType type;

    Column(SchemaObject given, SchemaObject table, boolean inPrimaryKey, Dialect dialect) {
        String serial = dialect == Dialect.POSTGRESQL ? SERIALS.get(given.text(Attribute.TYPE)) : null;
        SchemaObject column = serial == null ? given : given.with(Attribute.TYPE, List.of(serial));
        column = serial != null || given.text(Attribute.DEFAULT).startsWith("nextval(")
                ? column.with(Map.of(Attribute.DEFAULT, List.of(), Attribute.IDENTITY, List.of(BY_DEFAULT)))
                : column;
        this.object = inPrimaryKey || serial != null || (given.has(Attribute.IDENTITY) && dialect != Dialect.TERADATA)
                ? column.with(Attribute.NOT_NULL, List.of("true"))
                : column;
        this.table = table;
        this.dialect = dialect;
        this.type = object.has(Attribute.TYPE)
                ? SqlType.parse(
                        dialect == Dialect.TERADATA ? Spelling.inFull(object) : object.text(Attribute.TYPE), dialect)
                : new SqlType("", List.of(), "", 0);
        this.logical = object.has(Attribute.TYPE) ? Types.of(object.text(Attribute.TYPE), dialect) : Family.OTHER.any();
    }

    String name() {
        return object.name();
    }

    String typeText() {
        return object.text(Attribute.TYPE);
    }

    private boolean isUserDefined() {
        boolean qualifies = dialect == Dialect.POSTGRESQL || dialect == Dialect.MYSQL;
        return logical.family() == Family.OTHER
                && (qualifies ? type.name().contains(".") : !type.name().matches("period|dataset|st_geometry|array"));
    }

    /** Under which name a difference between the two types stands. */
    Trait typeTrait(Column other) {
        return isUserDefined() && other.isUserDefined() ? Trait.UDT_NAME : Trait.TYPE;
    }

    /** Equal for two columns of one dialect that are alike in it. */
    String value(Trait trait) {
        return switch (trait) {
            case TYPE, UDT_NAME -> Spelling.baseType(type, dialect);
            case LENGTH -> length();
            case TOTAL_DIGITS, FRACTION_DIGITS -> digits(trait == Trait.TOTAL_DIGITS);
            case DEFAULT -> Spelling.defaultOf(object.text(Attribute.DEFAULT), logical.family(), dialect);
            case GENERATED_AS -> Spelling.expression(object.text(Attribute.GENERATED_AS), dialect);
            case COMPRESSIBLE -> compressedValues();
            default -> Spelling.expression(shown(trait), dialect).toLowerCase(Locale.ROOT);
        };
    }

    /** Empty if it is not set. */
    String shown(Trait trait) {
        boolean teradata = dialect == Dialect.TERADATA;
        return switch (trait) {
            case TYPE, UDT_NAME, LENGTH, TOTAL_DIGITS, FRACTION_DIGITS -> typeText();
            case NULLABLE -> object.has(Attribute.NOT_NULL) ? "no" : "yes";
            case DEFAULT, IDENTITY, GENERATED_AS -> object.text(trait.attributes.get(0));
            case CHARACTER_TYPE -> characterType();
            case COMPRESSIBLE ->
                dialect == Dialect.MYSQL
                        ? clause(Attribute.PHYSICAL, "COMPRESSED").replaceFirst("\\W.*", "")
                        : object.text(Attribute.COMPRESSION);
            // SHOW TABLE prints a date's usual format.
            case FORMAT ->
                (logical.family() == Family.DATE
                                        && object.text(Attribute.FORMAT).equalsIgnoreCase("YY/MM/DD"))
                                || !object.has(Attribute.FORMAT)
                        ? ""
                        : "'" + object.text(Attribute.FORMAT).replace("'", "''") + "'";
            case UPPER_CASE ->
                !teradata
                        ? ""
                        : object.has(Attribute.UPPERCASE)
                                ? "UPPERCASE"
                                : object.text(Attribute.CASE_SPECIFIC).equals("true") ? "CASESPECIFIC" : "";
            case AUTO_COLUMN -> clause(Attribute.CLAUSES, "AUTO COLUMN");
            case SCHEMA, STORAGE_FORMAT -> teradata ? object.text(trait.attributes.get(0)) : "";
            case TS_COLUMN_TYPE ->
                isTimeColumn()
                        ? "time column"
                        : TimeIndex.seriesColumns(table).contains(name().toLowerCase(Locale.ROOT))
                                ? "series column"
                                : "";
        };
    }

    /** Whether Teradata adds it to a table with a primary time index. */
    boolean isTimeColumn() {
        return clause(Attribute.CLAUSES, "GENERATED").endsWith("TIMECOLUMN");
    }

    private String clause(Attribute attribute, String start) {
        return object.list(attribute).stream()
                .map(clause -> clause.toUpperCase(Locale.ROOT))
                .filter(clause -> clause.startsWith(start))
                .findFirst()
                .orElse("");
    }

    private boolean hasDigits() {
        return switch (logical.family()) {
            case DECIMAL, REAL, DOUBLE, TIME, TIME_WITH_OFFSET, TIMESTAMP, INSTANT, INTERVAL -> true;
            default -> false;
        };
    }

    /** A whole number's width is only for show. */
    private String length() {
        if (hasDigits() || logical.family().isInteger() || type.name().matches("enum|set")) {
            return "";
        }
        return type.arguments().isEmpty() && logical.size() != LogicalType.ANY
                ? Integer.toString(logical.size())
                : type.arguments().stream().map(Spelling::size).collect(joining(","));
    }

    private String digits(boolean total) {
        Family family = logical.family();
        if (family == Family.DECIMAL) {
            return logical.size() == LogicalType.ANY ? "" : Integer.toString(total ? logical.size() : logical.scale());
        } else if (type.name().startsWith("interval ") && dialect != Dialect.POSTGRESQL) {
            int place = total ? 0 : 1;
            return place < type.arguments().size() ? type.arguments().get(place) : total ? "2" : "6";
        }
        return !hasDigits() || total
                ? ""
                : logical.size() != LogicalType.ANY
                        ? Integer.toString(logical.size())
                        : String.join(",", type.arguments());
    }

    private String characterType() {
        if (dialect == Dialect.TERADATA) {
            return !logical.family().isText()
                    ? object.text(Attribute.CHARACTER_SET)
                    : object.has(Attribute.CHARACTER_SET) ? object.text(Attribute.CHARACTER_SET) : "LATIN";
        } else if (dialect != Dialect.MYSQL
                || object.has(Attribute.COLLATION)
                || object.has(Attribute.CHARACTER_SET)
                || !logical.family().isText()) {
            return characterTypeOf(object);
        }
        return characterTypeOf(table);
    }

    private static String characterTypeOf(SchemaObject object) {
        return object.text(object.has(Attribute.COLLATION) ? Attribute.COLLATION : Attribute.CHARACTER_SET)
                .replaceFirst("^pg_catalog\\.", "")
                .replaceFirst("(?i)^utf8(?=_|$)", "utf8mb3");
    }

    /** Their order does not count, and NULL is always one of them. */
    private String compressedValues() {
        String written = shown(Trait.COMPRESSIBLE);
        if (dialect != Dialect.TERADATA || written.isEmpty()) {
            return written.toLowerCase(Locale.ROOT).replaceFirst("^default$", "");
        }
        Tokens in = Tokens.of(written.startsWith("(") ? written : "(" + written + ")", dialect);
        return in.list(in::restOfItem).stream()
                .map(value -> Spelling.defaultOf(value, logical.family(), dialect))
                .filter(value -> !value.isEmpty())
                .sorted()
                .distinct()
                .collect(joining(",", "(", ")"));
    }
}
