package dev.tandem.ddl.translate;

import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts an expression, as PostgreSQL's catalog prints it, into MySQL's words. It only knows those that mean the same there. */
public final class PostgresExpression {
    private static final Set<String> SAME_WORDS = Words.of("AND OR NOT IS NULL TRUE FALSE CASE WHEN THEN ELSE END");
    private static final Set<String> SAME_SYMBOLS = Words.of("+ - * = <> < > <= >= , ( )");
    private static final Map<String, String> FUNCTIONS = Map.of(
            "ABS",
            "abs",
            "COALESCE",
            "coalesce",
            "NULLIF",
            "nullif",
            "LENGTH",
            "char_length",
            "CHAR_LENGTH",
            "char_length",
            "LOWER",
            "lower",
            "UPPER",
            "upper",
            "GEN_RANDOM_UUID",
            "uuid",
            "RANDOM",
            "rand");
    private static final Set<String> HARMLESS_CASTS = Set.of("text", "character varying", "bpchar", "numeric");

    private final Tokens in;
    private final StringBuilder text = new StringBuilder();

    private PostgresExpression(String expression) {
        this.in = Tokens.of(expression, Dialect.POSTGRESQL);
    }

    public static String inMySql(String expression) {
        try {
            PostgresExpression reader = new PostgresExpression(expression);
            while (!reader.in.atEnd()) {
                reader.next();
            }
            return reader.text.toString().strip();
        } catch (SyntaxException e) {
            throw new Untranslatable("this expression (" + e.reason() + ")");
        }
    }

    /** The value of an expression that is one constant, perhaps with casts. */
    public static Optional<String> constant(String expression) {
        Tokens in = Tokens.of(expression.replaceFirst("^\\((-?[\\d.]+)\\)", "$1"), Dialect.POSTGRESQL);
        String sign = in.accept("-") ? "-" : "";
        Token value = in.next();
        while (in.accept("::")) {
            SqlType.read(in);
        }
        boolean literal = value.kind() == Token.Kind.STRING
                || value.kind() == Token.Kind.NUMBER
                || value.is("TRUE")
                || value.is("FALSE");
        return literal && in.atEnd()
                ? Optional.of(sign + (value.kind() == Token.Kind.STRING ? value.value() : value.text()))
                : Optional.empty();
    }

    public static String literal(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private void next() {
        if (in.accept("=", "ANY") || in.is("<>", "ALL")) {
            text.append(in.accept("<>", "ALL") ? " NOT IN " : " IN ");
            list(Tokens.of(in.group(), Dialect.POSTGRESQL));
            return;
        } else if (in.accept("::")) {
            SqlType type = SqlType.read(in);
            if (!HARMLESS_CASTS.contains(type.toString())) {
                throw new Untranslatable("a cast to " + type);
            }
            return;
        }
        Token token = in.next();
        text.append(token.gap() == Token.Gap.NONE ? "" : " ")
                .append(
                        switch (token.kind()) {
                            case STRING -> string(token.value());
                            case NUMBER -> token.text();
                            case QUOTED_NAME -> Names.quoted(token.value(), Dialect.MYSQL);
                            case WORD -> word(token);
                            default ->
                                allowed(
                                        SAME_SYMBOLS.contains(token.text()) ? token.text() : null,
                                        "the operator " + token.text());
                        });
    }

    private String string(String value) {
        LogicalType.Family type = in.accept("::")
                ? Types.of(SqlType.read(in).toString(), Dialect.POSTGRESQL).family()
                : LogicalType.Family.VARCHAR;
        if (type.isNumber() && value.matches("-?[\\d.]+")) {
            return value;
        }
        return allowed(
                type.isText()
                                || type == LogicalType.Family.OTHER
                                || type == LogicalType.Family.DATE
                                || type == LogicalType.Family.TIMESTAMP
                        ? literal(value)
                        : null,
                "this constant");
    }

    private String word(Token token) {
        if (SAME_WORDS.contains(token.key())) {
            return token.key();
        } else if (in.is("(")) {
            return allowed(FUNCTIONS.get(token.key()), "the function " + token.text());
        }
        // The catalog prints keywords in capitals, and puts a name that has any in quotes.
        return allowed(
                token.text().equals(token.value()) ? Names.quoted(token.value(), Dialect.MYSQL) : null, token.text());
    }

    private void list(Tokens array) {
        while (array.is("(")) {
            array.next();
        }
        array.expect("ARRAY", "[");
        int start = array.place();
        while (!array.is("]")) {
            array.skip();
        }
        text.append('(').append(inMySql(array.textFrom(start))).append(')');
    }

    private static String allowed(@Nullable String translation, String what) {
        if (translation == null) {
            throw new Untranslatable(what);
        }
        return translation;
    }
}
