package dev.tandem.schema.cross;

import dev.tandem.ddl.translate.MySqlTypes;
import dev.tandem.ddl.translate.PostgresExpression;
import dev.tandem.model.Attribute;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much room MySQL gives a column of a type, and how it wants its default written. */
final class MySqlColumns {
    /** The most that a number, a time or an enum takes in a key. */
    static final int FIXED_KEY_BYTES = 8;

    private static final Pattern NOW = Pattern.compile(
            "(?i)(now|(statement|transaction|clock)_timestamp)\\(\\)|(CURRENT_TIMESTAMP|LOCALTIMESTAMP)(\\(\\d\\))?");
    private static final Pattern STRING = Pattern.compile("(?:var)?(char|binary)\\((\\d+)\\)|\\w*(text|blob)");

    private MySqlColumns() {}

    /** What a value takes in a row or a key; -1 if there is no bound. */
    static int bytes(String type) {
        Matcher string = STRING.matcher(type);
        return !string.matches()
                ? type.startsWith("decimal") ? 4 * FIXED_KEY_BYTES : FIXED_KEY_BYTES
                : string.group(2) == null ? -1 : Integer.parseInt(string.group(2)) * unit(type);
    }

    static int unit(String type) {
        return type.matches(".*(binary|blob).*") ? 1 : MySqlTypes.BYTES_PER_CHARACTER;
    }

    static SchemaObject withType(SchemaObject column, String type) {
        return column.with(Attribute.TYPE, List.of(type))
                .with(
                        Attribute.DEFAULT,
                        column.list(Attribute.DEFAULT).stream()
                                .map(value -> value.replaceFirst("(?s)^\\((x?'.*')\\)$", "$1"))
                                .toList());
    }

    static String defaultOf(String expression, String type, Family family) {
        if (NOW.matcher(expression).matches() && type.matches("(datetime|timestamp).*")) {
            return "CURRENT_TIMESTAMP" + type.replaceAll("[a-z]", "");
        }
        return PostgresExpression.constant(expression)
                .map(value -> constant(value, type, family))
                .orElseGet(() ->
                        "(" + (expression.equals("CURRENT_DATE") ? "curdate()" : PostgresExpression.inMySql(expression))
                                + ")");
    }

    /** MySQL takes a default for a long text or a blob only as an expression. */
    static String constant(String value, String type, Family family) {
        String literal = switch (family) {
            case BOOLEAN -> value.startsWith("t") ? "1" : "0";
            case BYTES -> "x'" + value.replaceFirst("^\\\\x", "").replaceAll("[^\\da-f]", "") + "'";
            case BITS ->
                type.startsWith("bit") ? "b'" + value.replaceAll("[^01]", "") + "'" : PostgresExpression.literal(value);
            case INSTANT -> PostgresExpression.literal(value.replaceFirst("\\+00$", ""));
            default -> PostgresExpression.literal(value);
        };
        return bytes(type) < 0 || type.equals("json") ? "(" + literal + ")" : literal;
    }
}
