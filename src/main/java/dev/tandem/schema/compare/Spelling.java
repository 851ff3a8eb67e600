package dev.tandem.schema.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes types, defaults and expressions so that two spellings of one thing are equal. */
final class Spelling {
    static final String NOW = "current_timestamp";

    private static final Pattern CLOCK = Pattern.compile(
            "(now|(statement|transaction)_timestamp|current_timestamp|localtimestamp|getdate|sysdate|systimestamp)( \\( (\\d )?\\))?");
    private static final Map<String, String> ALIASES = Map.of(
            "int", "integer",
            "dec", "decimal",
            "numeric", "decimal",
            "character", "char",
            "character varying", "varchar",
            "char varying", "varchar",
            "varchar2", "varchar",
            "character large object", "clob",
            "binary large object", "blob",
            "double precision", "float");
    private static final Set<String> TYPED_LITERALS = Words.of("DATE TIME TIMESTAMP");
    private static final Pattern NEEDLESS_PARENTHESES = Pattern.compile(
            "(?:(?<![\\w'])|(?<= and| or| not)) \\( ([^ ()]+) \\)|(?<= and| or|^| \\() \\( ((?:(?! and | or )[^()]|\\([^()]*\\))*?) \\)(?= and | or | \\)|$)");

    /** That pattern needs stack for each character. */
    private static final int LONGEST_SIMPLIFIED = 1000;

    private Spelling() {}

    /** A type without its length and its digits, which PostgreSQL's and MySQL's parsers have spelt alike already. */
    static String baseType(SqlType type, Dialect dialect) {
        String name = type.name().replaceFirst("^(public|sysudtlib|dbo)\\.", "");
        if (dialect != Dialect.POSTGRESQL && dialect != Dialect.MYSQL) {
            name = dialect == Dialect.TERADATA && name.equals("real") ? "float" : ALIASES.getOrDefault(name, name);
            name = dialect == Dialect.ORACLE
                            && Set.of("integer", "smallint", "decimal").contains(name)
                    ? "number"
                    : name;
        }
        boolean listsItsValues = type.arguments().stream().anyMatch(argument -> !argument.matches("(?i)[-\\d*].*|max"));
        return new SqlType(
                        name,
                        listsItsValues
                                ? type.arguments().stream()
                                        .map(argument -> expression(argument, dialect))
                                        .toList()
                                : List.of(),
                        type.suffix(),
                        type.dimensions())
                .toString();
    }

    /** A Teradata column's type with the size that it implies, as SHOW TABLE prints it. */
    static String inFull(SchemaObject column) {
        boolean wide = column.text(Attribute.CHARACTER_SET).matches("(?i)UNICODE|GRAPHIC");
        String type = column.text(Attribute.TYPE);
        return switch (type) {
            case "byte" -> "byte(1)";
            case "long varchar" -> wide ? "varchar(32000)" : "varchar(64000)";
            case "blob", "binary large object", "clob", "character large object" ->
                type + (wide ? "(1048544000)" : "(2097088000)");
            default -> type.replaceFirst("(?i)(^period\\(TIME(?:STAMP)?| to second)\\b(?! ?\\()", "$1(6)");
        };
    }

    /** A size such as 64K or 10 BYTE as a plain number. */
    static String size(String written) {
        Matcher parts = Pattern.compile("(?i)(\\d{1,9}) ?(?:([KMG])|BYTE)?").matcher(written);
        return !parts.matches()
                ? written.toLowerCase(Locale.ROOT)
                : Long.toString(Long.parseLong(parts.group(1))
                        << (parts.group(2) == null
                                ? 0
                                : 10 * (1 + "KMG".indexOf(parts.group(2).toUpperCase(Locale.ROOT)))));
    }

    /** Empty for a default that is no constant. Otherwise it starts with a quote. */
    static Optional<String> constant(String expression, LogicalType.Family family, Dialect dialect) {
        String text = expression(expression, dialect).replaceFirst("^([-+]) ", "$1");
        if (!text.matches("'[^']*'|[-+]?[\\d.]+(e[-+]?\\d+)?|true|false|null")) {
            return Optional.empty();
        } else if (text.equals("null")) {
            return Optional.of("");
        }
        String value = text.replace("'", "");
        if (family.isNumber() || family == LogicalType.Family.BOOLEAN) {
            value = value.matches("(?i)t|true") ? "1" : value.matches("(?i)f|false") ? "0" : value;
            value = value.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,3})?")
                    ? new BigDecimal(value).stripTrailingZeros().toPlainString()
                    : value;
        } else if (family.isMoment()) {
            value = value.replaceFirst("%2B00$", "")
                    .replaceFirst("(\\.\\d*?)0+$", "$1")
                    .replaceFirst("\\.$", "")
                    .replaceFirst("\\+00%3A00%3A00$", "");
        }
        return Optional.of("'" + (family == LogicalType.Family.CHAR ? value.replaceFirst("\\++$", "") : value));
    }

    static String defaultOf(String expression, LogicalType.Family family, Dialect dialect) {
        return expression.isEmpty()
                ? ""
                : constant(expression, family, dialect).orElseGet(() -> {
                    String text = expression(expression, dialect);
                    return CLOCK.matcher(text).matches()
                            ? NOW
                            : text.replaceFirst("^(curdate \\( \\)|date)$", "current_date");
                });
    }

    /** Tokens in lower case with one space between them, without quotes around names, and without what PostgreSQL adds when it prints. */
    static String expression(String expression, Dialect dialect) {
        StringBuilder words = new StringBuilder();
        for (Tokens in = Tokens.of(expression, dialect); !in.atEnd(); ) {
            if (in.is("=", "ANY", "(") || in.is("<>", "ALL", "(")) {
                words.append(in.next().is("=") ? " in ( " : " not in ( ");
                in.next();
                words.append(expression(in.group(), dialect).replaceFirst("^array \\[ (.*) ]$", "$1"))
                        .append(" )");
                continue;
            }
            Token token = in.next();
            boolean introduces = in.peek().kind() == Token.Kind.STRING
                    && (TYPED_LITERALS.contains(token.key()) || token.key().matches("_\\w+|N"));
            if (token.kind() == Token.Kind.STRING) {
                // Nothing inside a string may look like a word or a parenthesis.
                words.append(" '")
                        .append(
                                token.value().matches("[-+]?[\\d.]+")
                                        ? token.value()
                                        : URLEncoder.encode(token.value(), UTF_8))
                        .append('\'');
                while (in.accept("::")) {
                    SqlType.read(in);
                }
            } else if (token.is("::")) {
                String type = SqlType.read(in).toString();
                words.append(
                        type.matches("(text|character varying|bpchar|numeric|bigint|double precision)(\\[])?")
                                        || words.toString().endsWith(" null")
                                ? ""
                                : " :: " + type);
            } else if (!introduces
                    && !(token.isName() && token.value().equals(TableName.USUAL_SCHEMA) && in.accept("."))) {
                words.append(' ')
                        .append(
                                token.is("!=")
                                        ? "<>"
                                        : (token.isName() ? token.value() : token.text()).toLowerCase(Locale.ROOT));
            }
        }
        String text = words.toString();
        for (String before = ""; !before.equals(text) && text.length() < LONGEST_SIMPLIFIED; ) {
            before = text;
            text = withoutOuterParentheses(NEEDLESS_PARENTHESES.matcher(text).replaceAll(" $1$2"));
        }
        return text.strip();
    }

    private static String withoutOuterParentheses(String text) {
        int depth = 0;
        for (int at = 1; at < text.length() - 1; at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
            if (depth <= 0) {
                return text;
            }
        }
        return text.startsWith(" ( ") && text.endsWith(" )") ? text.substring(2, text.length() - 2) : text;
    }
}
