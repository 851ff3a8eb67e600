package dev.tandem.ddl.text;

import dev.tandem.model.Dialect;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A data type as a dialect writes it.
 *
 * @param name its words in lower case, without the arguments; a quoted name keeps its quotes
 * @param suffix what stands behind the arguments: a time zone, a sign, or an interval's last field
 * @param dimensions how many pairs of brackets make it an array
 */
public record SqlType(String name, List<String> arguments, String suffix, int dimensions) {
    private static final Set<String> FIELDS = Words.of("YEAR MONTH DAY HOUR MINUTE SECOND");
    private static final Set<String> SIGNS = Words.of("UNSIGNED SIGNED ZEROFILL");
    private static final Set<String> TEXT = Words.of("CHAR CHARACTER VARCHAR VARCHARACTER TEXT");
    private static final Set<String> VARYING = Words.of("VARYING");
    private static final Map<String, Set<String>> NEXT_WORDS = Map.of(
            "DOUBLE", Set.of("PRECISION"),
            "NATIONAL", TEXT,
            "NCHAR", Words.of("VARYING VARCHAR"),
            "CHAR", VARYING,
            "BIT", VARYING,
            "CHARACTER", Words.of("VARYING LARGE"),
            "BINARY", Words.of("VARYING LARGE"),
            "LARGE", Set.of("OBJECT"),
            "LONG", Words.of("RAW VARCHAR VARBINARY VARGRAPHIC"),
            "INTERVAL", FIELDS);

    public static SqlType parse(String text, Dialect dialect) {
        return read(Tokens.of(text, dialect));
    }

    public static SqlType read(Tokens in) {
        if (!in.peek().isName()) {
            throw in.expected("a data type");
        }
        String name = name(in);
        List<String> arguments = in.is("(") ? in.list(in::restOfItem) : List.of();
        String suffix = suffix(in, name);
        int dimensions = 0;
        while (in.in(Dialect.POSTGRESQL) && (in.is("[") || in.is("ARRAY"))) {
            in.accept("ARRAY");
            if (in.is("[")) {
                in.skip();
            }
            dimensions++;
        }
        return new SqlType(name, arguments, suffix, dimensions);
    }

    private static String name(Tokens in) {
        Token word = in.next();
        StringBuilder name = new StringBuilder(spelling(in, word));
        while (in.isAny(NEXT_WORDS.getOrDefault(word.key(), Set.of()))
                || (in.is(".") && in.peek(1).isName())) {
            name.append(in.accept(".") ? '.' : ' ');
            word = in.next();
            name.append(spelling(in, word));
        }
        return name.toString();
    }

    /** SQL Server's tools put even the built-in types in brackets. */
    private static String spelling(Tokens in, Token word) {
        return word.kind() == Token.Kind.QUOTED_NAME
                        && (in.in(Dialect.POSTGRESQL) || !word.value().matches("[A-Za-z]\\w*"))
                ? word.text()
                : word.value().toLowerCase(Locale.ROOT);
    }

    private static String suffix(Tokens in, String name) {
        int start = in.place();
        if (name.startsWith("interval ")
                && in.is("TO")
                && FIELDS.contains(in.peek(1).key())) {
            in.moveTo(start + 2);
            if (in.is("(")) {
                in.skip();
            }
        } else if (!(in.accept("WITH", "TIME", "ZONE")
                || in.accept("WITHOUT", "TIME", "ZONE")
                || in.accept("WITH", "LOCAL", "TIME", "ZONE"))) {
            while (in.in(Dialect.MYSQL) && in.isAny(SIGNS)) {
                in.next();
            }
        }
        return in.textFrom(start).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return name
                + (arguments.isEmpty() ? "" : "(" + String.join(",", arguments) + ")")
                + (suffix.isEmpty() ? "" : " " + suffix)
                + "[]".repeat(dimensions);
    }
}
