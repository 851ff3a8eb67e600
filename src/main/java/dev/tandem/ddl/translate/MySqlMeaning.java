package dev.tandem.ddl.translate;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which of a MySQL column's or check's expressions give the very same values in PostgreSQL. */
public final class MySqlMeaning {
    private static final Pattern LITERAL =
            Pattern.compile("(?is)(_\\w+ ?|[bxn])?'.*'|\".*\"|[-+]? ?[\\d.]\\S*|TRUE|FALSE");
    private static final Set<String> SAME_FUNCTIONS = Words.of(
            "CONCAT CONCAT_WS COALESCE IFNULL IF ABS CHAR_LENGTH LOWER UPPER MD5 YEAR MONTH DAY AND OR NOT IN WHEN THEN ELSE");

    private MySqlMeaning() {}

    public static boolean isLiteral(String expression) {
        return LITERAL.matcher(expression).matches();
    }

    /** Whether a default is a literal that the server stores as it is written. It reads 99 as a year and 100 as a time, and pads bytes. */
    public static boolean hasExactDefault(SchemaObject column) {
        String value = column.text(Attribute.DEFAULT);
        SqlType type = SqlType.parse(column.text(Attribute.TYPE), Dialect.MYSQL);
        Token token =
                Tokens.of(value.replaceFirst("^_\\w+ ?", ""), Dialect.MYSQL).peek();
        boolean quoted = token.kind() == Token.Kind.STRING;
        return isLiteral(value)
                && switch (type.name()) {
                    case "enum", "set" ->
                        quoted
                                && (Types.labels(type).contains(token.value())
                                        || token.value().isEmpty()
                                        || Types.labels(type).stream()
                                                .filter(List.of(token.value().split(",", -1))::contains)
                                                .collect(joining(","))
                                                .equals(token.value()));
                    case "year" -> value.matches("'?\\d{4}'?");
                    case "time" -> value.matches("'-?\\d+:\\d\\d:\\d\\d(\\.\\d+)?'");
                    case "date", "datetime", "timestamp" ->
                        value.matches("'\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.0*)?)?'");
                    case "binary" ->
                        value.matches(
                                "0x\\w{" + 2 * Integer.parseInt(type.arguments().get(0)) + "}");
                    case "bit" -> value.matches("(?i)b'[01]+'|\\d+|TRUE|FALSE");
                    default ->
                        switch (Types.of(type.toString(), Dialect.MYSQL).family()) {
                            case CHAR, VARCHAR, UUID, JSON -> quoted || value.matches("-?(0|[1-9]\\d*)");
                            case BYTES -> quoted || value.matches("(?i)0x.*|x'.*");
                            default -> value.matches("(?i)'?[-+]? ?\\d+(\\.\\d+)?'?|TRUE|FALSE");
                        };
                };
    }

    /** Division rounds in its own way, as do binary fractions when they are printed or mixed with others. */
    public static boolean computesAlike(String expression, List<SchemaObject> columns) {
        Tokens in = Tokens.of(expression, Dialect.MYSQL);
        while (!in.atEnd()) {
            Token token = in.next();
            if (token.is("/")
                    || (token.kind() == Token.Kind.WORD && in.is("(") && !SAME_FUNCTIONS.contains(token.key()))) {
                return false;
            }
        }
        return comparesAlike(expression, columns)
                && named(expression, columns)
                        .noneMatch(column -> column.text(Attribute.TYPE).startsWith("float"));
    }

    /** False if it may hold text against other text under a collation that takes different ones for equal. */
    public static boolean comparesAlike(String expression, List<SchemaObject> columns) {
        boolean compares = false;
        boolean hasText = false;
        for (Tokens in = Tokens.of(expression, Dialect.MYSQL); !in.atEnd(); ) {
            Token token = in.next();
            compares |= token.key().matches("[<>=!]+|IN|LIKE|BETWEEN|CASE");
            hasText |= token.kind() == Token.Kind.STRING && !token.value().isEmpty();
        }
        long lenient = named(expression, columns)
                .filter(column -> column.text(Attribute.COLLATION).endsWith("_ci")
                        && !column.text(Attribute.TYPE).startsWith("enum"))
                .count();
        return !compares || lenient + (hasText ? 1 : 0) < 2 || lenient == 0;
    }

    private static Stream<SchemaObject> named(String expression, List<SchemaObject> columns) {
        List<String> names = Mentions.names(expression, Dialect.MYSQL).toList();
        return columns.stream().filter(column -> names.stream().anyMatch(column.name()::equalsIgnoreCase));
    }
}
