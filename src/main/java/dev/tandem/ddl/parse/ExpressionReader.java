package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.Set;

/** Finds where an expression ends that has no parentheses around it. The expression itself stays text. */
final class ExpressionReader {
    private static final Set<String> NO_OPERATORS = Words.of(", ( ) [ ] ;");
    private static final Set<String> WORD_OPERATORS = Words.of("MOD DIV AND OR");
    private static final Set<String> UNITS = Words.of("YEAR MONTH WEEK DAY HOUR MINUTE SECOND MICROSECOND TO");
    /** These start the column's next clause, and are a mistake where a value should be. */
    private static final Set<String> NO_VALUES = Words.of("NOT CONSTRAINT PRIMARY UNIQUE CHECK REFERENCES DEFAULT");

    private ExpressionReader() {}

    static String read(Tokens in) {
        int start = in.place();
        do {
            while (isOperator(in)) {
                in.next();
            }
            operand(in);
            suffixes(in);
        } while (isOperator(in)
                || in.acceptAny(WORD_OPERATORS)
                || in.accept("AT", "TIME", "ZONE")
                || in.accept("IS", "NOT")
                || in.accept("IS"));
        return in.textFrom(start);
    }

    private static boolean isOperator(Tokens in) {
        return in.peek().kind() == Token.Kind.SYMBOL && !in.isAny(NO_OPERATORS);
    }

    private static void operand(Tokens in) {
        if (in.atItemEnd() || in.isAny(NO_VALUES)) {
            throw in.expected("a value");
        } else if (in.is("CASE")) {
            caseExpression(in);
        } else if (in.accept("NEXT", "VALUE", "FOR")) {
            in.path();
        } else if (in.accept("INTERVAL")) {
            in.accept("-");
            in.skip();
            while (in.acceptAny(UNITS)) {
                arguments(in);
            }
        } else if (in.peek().isName()) {
            in.path();
            arguments(in);
            if (in.peek(1).is("TIME") && in.peek(2).is("ZONE") && !in.is("AT")) {
                in.moveTo(in.place() + 3);
            }
        } else {
            in.skip();
        }
        // The text of a typed literal, or more of a string.
        while (in.peek().kind() == Token.Kind.STRING) {
            in.next();
        }
        if (in.in(Dialect.TERADATA)
                && in.peek().gap() == Token.Gap.NONE
                && in.peek().key().startsWith("X")) {
            in.next();
        }
    }

    private static void arguments(Tokens in) {
        if (in.is("(")) {
            in.skip();
        }
    }

    private static void caseExpression(Tokens in) {
        int depth = 0;
        do {
            if (in.atItemEnd()) {
                throw in.expected("END");
            }
            depth += in.is("CASE") ? 1 : in.is("END") ? -1 : 0;
            in.skip();
        } while (depth > 0);
    }

    private static void suffixes(Tokens in) {
        while (in.is("[") || in.is("::")) {
            if (in.accept("::")) {
                SqlType.read(in);
            } else {
                in.skip();
            }
        }
    }
}
