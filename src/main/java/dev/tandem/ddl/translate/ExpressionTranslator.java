package dev.tandem.ddl.translate;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.ddl.translate.Term.Sort;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts one expression or query into PostgreSQL's words, or says what stands in the way. */
final class ExpressionTranslator {
    /** A translation that repeats its input could otherwise double at each level. */
    static final int MOST_GROWTH = 1_000_000;

    private static final int MOST_NESTING = 250;

    private static final Set<String> KEYWORDS = Words.of("""
            SELECT DISTINCT ALL FROM WHERE GROUP BY HAVING ORDER ASC DESC AS ON USING JOIN INNER LEFT RIGHT FULL OUTER CROSS NATURAL
            UNION INTERSECT EXCEPT WITH RECURSIVE AND OR NOT IS IN EXISTS ANY SOME BETWEEN LIKE ESCAPE WHEN THEN ELSE OVER PARTITION
            UNBOUNDED PRECEDING FOLLOWING BOTH LEADING TRAILING FOR CHECK OPTION""");
    private static final Set<String> OTHER_SYNTAX = Words.of("""
            CONNECT PRIOR ROWNUM ROWID DUAL PIVOT UNPIVOT APPLY TOP QUALIFY SAMPLE LOCKING LOCK REGEXP RLIKE XOR DIV COLLATE BINARY
            SEPARATOR STRAIGHT_JOIN FETCH OFFSET LIMIT ROWS NULLS NOLOCK ROLLUP CUBE ONLY WITHIN KEEP XML BROWSE CONSTRAINT""");
    private static final Map<String, String> SYMBOLS = Map.of("!=", "<>", "^=", "<>", "<=>", "IS NOT DISTINCT FROM");
    private static final Set<String> PLAIN_SYMBOLS = Words.of("+ - * / % || = <> < > <= >= ,");
    private static final Set<String> UNITS = Words.of("YEAR MONTH DAY HOUR MINUTE SECOND");

    /** What an expression needs to know of its surroundings. */
    interface Scope {
        /** The translation of a name with dots. */
        String name(List<String> path);

        Sort sortOf(String column);
    }

    private final Tokens in;
    private final Dialect dialect;
    private final Functions functions;
    private final Operators operators;
    private final Scope scope;
    private int depth;

    ExpressionTranslator(Tokens in, Functions functions, Scope scope, boolean immutable) {
        this.in = in;
        this.dialect = in.dialect();
        this.functions = functions;
        this.operators = new Operators(dialect, immutable);
        this.scope = scope;
    }

    Term translate() {
        try {
            return Term.join(sequence(""));
        } catch (SyntaxException e) {
            throw new Untranslatable("this expression (" + e.reason() + ")");
        }
    }

    /** Reads up to a closing keyword, which is left to read; the empty one stands for the end. */
    private List<Term> sequence(String closing) {
        if (++depth > MOST_NESTING) {
            throw new Untranslatable("an expression nested more than " + MOST_NESTING + " deep");
        }
        List<Term> terms = new ArrayList<>();
        while (closing.isEmpty() ? !in.atEnd() : !in.is(closing)) {
            if (!in.accept("FROM", "DUAL")) {
                terms.add(term(terms));
            }
        }
        depth--;
        return Queries.adapt(operators.rewrite(terms), dialect);
    }

    private Term term(List<Term> before) {
        Token token = in.peek();
        Term previous = before.isEmpty() ? Term.syntax("") : before.get(before.size() - 1);
        if ((previous.is("IS") && !token.is("NOT") && !token.is("NULL"))
                || (previous.isValue() && token.kind() == Token.Kind.STRING)) {
            throw new Untranslatable(previous.text() + " " + token.text());
        } else if (token.is("OVER")
                && dialect == Dialect.TERADATA
                && !previous.text().matches("(row_number|rank|dense_rank)\\(.*")) {
            throw new Untranslatable("a window, whose default frame differs,");
        } else if (token.is("MOD") && previous.isValue()) {
            in.next();
            return Term.syntax("%");
        } else if (token.is("LIMIT")
                && in.peek(1).kind() == Token.Kind.NUMBER
                && !in.peek(2).is(",")
                && !before.contains(Term.syntax("ORDER"))) {
            return Term.syntax(in.next().key());
        }
        return switch (token.kind()) {
            case STRING ->
                previous.is("AS") ? new Term(scope.name(List.of(in.next().value())), Sort.UNKNOWN) : string(previous);
            case NUMBER -> number(in.next().text());
            case WORD -> word();
            case QUOTED_NAME -> name();
            default ->
                in.is("(")
                        ? group(previous.is("IN") && before.size() > 1 ? before.get(before.size() - 2) : previous)
                        : symbol(previous);
        };
    }

    private Term string(Term previous) {
        String value = in.next().value();
        if (value.indexOf('\0') >= 0) {
            throw new Untranslatable("a string with a NUL character");
        } else if (previous.is("LIKE")
                && dialect != Dialect.MYSQL
                && (value.contains("\\") || (dialect == Dialect.SQLSERVER && value.contains("[")))) {
            throw new Untranslatable("this LIKE pattern");
        }
        return value.isEmpty() && dialect == Dialect.ORACLE
                ? new Term("NULL", Sort.UNKNOWN)
                : new Term(literal(value), Sort.TEXT);
    }

    static String literal(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    private static Term number(String text) {
        if (text.length() > 2 && Character.toLowerCase(text.charAt(1)) == 'x') {
            return new Term("'\\x" + (text.length() % 2 == 0 ? "" : "0") + text.substring(2) + "'", Sort.UNKNOWN);
        }
        return new Term(text, text.chars().allMatch(Character::isDigit) ? Sort.DIGITS : Sort.NUMBER);
    }

    private Term symbol(Term previous) {
        String symbol = in.next().text();
        if (symbol.equals("-") && !previous.isValue() && in.peek().kind() == Token.Kind.NUMBER) {
            Term number = number(in.next().text());
            return new Term("-" + number.text(), number.sort());
        } else if (!PLAIN_SYMBOLS.contains(symbol) && !SYMBOLS.containsKey(symbol)) {
            throw new Untranslatable("the operator " + symbol);
        }
        return Term.syntax(
                dialect == Dialect.MYSQL && symbol.equals("||") ? "OR" : SYMBOLS.getOrDefault(symbol, symbol));
    }

    /** {@code compared} is the term that a list's values are held against. */
    private Term group(Term compared) {
        if (in.is("(", "+", ")")) {
            throw new Untranslatable("the outer join (+)");
        }
        in.expect("(");
        Term inner = Term.join(
                sequence(")").stream().map(term -> term.against(compared)).toList());
        in.expect(")");
        return inner.sort() == Sort.DIGITS && compared.sort() == Sort.SYNTAX && !compared.is("IN")
                ? inner
                : new Term(
                        "(" + inner.text() + ")",
                        inner.sort() == Sort.DIGITS ? Sort.NUMBER : inner.isValue() ? inner.sort() : Sort.UNKNOWN);
    }

    private Term word() {
        String key = in.peek().key();
        Token next = in.peek(1);
        if (in.accept("CASE")) {
            String body = Term.join(sequence("END")).text();
            in.expect("END");
            return new Term("CASE " + body + " END", Sort.UNKNOWN);
        } else if (in.accept("NEXT", "VALUE", "FOR")) {
            return nextValue(in.path());
        } else if (in.is("INTERVAL")
                && !next.isName()
                && UNITS.contains(in.peek(2).key())
                && !in.peek(3).is("TO")) {
            in.next();
            Token amount = in.next();
            return new Term(
                    "INTERVAL " + literal(amount.kind() == Token.Kind.STRING ? amount.value() : amount.text()) + " "
                            + in.next().key(),
                    Sort.UNKNOWN);
        } else if (next.kind() == Token.Kind.STRING
                && (key.matches("DATE|TIME|TIMESTAMP") || (next.gap() == Token.Gap.NONE && key.matches("B|X|_\\w+")))) {
            return typedLiteral(in.next().key());
        } else if (next.is("(") && (!KEYWORDS.contains(key) || functions.has(key))) {
            return call(in.next().key());
        } else if (KEYWORDS.contains(key)
                || (key.equals("MINUS") && dialect != Dialect.SQLSERVER)
                || (key.equals("SEL") && dialect == Dialect.TERADATA)) {
            in.next();
            return Term.syntax(key.equals("MINUS") ? "EXCEPT" : key.equals("SEL") ? "SELECT" : key);
        } else if (OTHER_SYNTAX.contains(key) || key.startsWith("@")) {
            throw new Untranslatable(key);
        }
        Optional<Term> constant = functions.constant(key).filter(unused -> !next.is("."));
        constant.ifPresent(unused -> in.next());
        return constant.orElseGet(this::name);
    }

    private Term typedLiteral(String type) {
        String value = in.next().value();
        return switch (type) {
            case "B" -> new Term("B" + literal(value), Sort.UNKNOWN);
            case "X" -> new Term(literal("\\x" + value), Sort.UNKNOWN);
            case "DATE", "TIME", "TIMESTAMP" -> new Term(type + " " + literal(value), Sort.MOMENT);
            default -> new Term(literal(value), Sort.TEXT);
        };
    }

    private Term name() {
        List<String> path = new ArrayList<>(List.of(in.name()));
        while (in.is(".") && in.peek(1).isName()) {
            in.next();
            path.add(in.name());
        }
        String last = path.get(path.size() - 1);
        if (in.accept(".", "*")) {
            return new Term(scope.name(path) + ".*", Sort.UNKNOWN);
        } else if (in.is("(")) {
            throw new Untranslatable("the function " + String.join(".", path));
        } else if (dialect == Dialect.ORACLE && path.size() > 1 && last.equalsIgnoreCase("NEXTVAL")) {
            return nextValue(path.subList(0, path.size() - 1));
        }
        return new Term(scope.name(path), scope.sortOf(last));
    }

    private Term nextValue(List<String> sequence) {
        return new Term("nextval(" + literal(scope.name(sequence)) + ")", Sort.NUMBER);
    }

    private Term call(String name) {
        in.expect("(");
        Term result;
        if (name.equals("CAST")) {
            Term value = Term.join(sequence("AS"));
            in.expect("AS");
            result = cast(value, SqlType.read(in));
        } else if (name.equals("CONVERT") && dialect == Dialect.SQLSERVER) {
            SqlType type = SqlType.read(in);
            in.expect(",");
            List<Term> arguments = arguments();
            if (arguments.size() != 1) {
                throw new Untranslatable("CONVERT with a style");
            }
            result = cast(arguments.get(0), type);
        } else if (name.equals("EXTRACT") && in.isAny(UNITS)) {
            result = new Term(
                    "extract(" + in.next().key() + " "
                            + Term.join(sequence(")")).text() + ")",
                    Sort.NUMBER);
        } else {
            result = functions.call(name, arguments());
        }
        in.expect(")");
        return result;
    }

    private List<Term> arguments() {
        List<Term> terms = sequence(")");
        List<Term> arguments = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= terms.size() && !terms.isEmpty(); i++) {
            if (i == terms.size() || terms.get(i).is(",")) {
                arguments.add(Term.join(terms.subList(start, i)));
                start = i + 1;
            }
        }
        return arguments;
    }

    private Term cast(Term value, SqlType type) {
        LogicalType logical =
                Types.read(type.toString(), dialect).orElseThrow(() -> new Untranslatable("the type " + type));
        boolean truncates = logical.family().isInteger()
                && value.sort() == Sort.NUMBER
                && (dialect == Dialect.SQLSERVER || dialect == Dialect.TERADATA);
        String operand = truncates
                ? "trunc(CAST(" + value.text() + " AS numeric))"
                : (logical.family().isText() ? value.printable() : value).text();
        return new Term("CAST(" + operand + " AS " + Types.postgresql(logical) + ")", Sort.of(logical.family()));
    }
}
