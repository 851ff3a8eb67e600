package dev.tandem.ddl.text;

import dev.tandem.model.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A place in one statement's tokens. */
public final class Tokens {
    private static final int LONGEST_QUOTATION = 40;

    private final List<Token> tokens;
    private final Dialect dialect;
    private final Token end;
    private int at;

    public Tokens(List<Token> tokens, Dialect dialect) {
        this.tokens = tokens;
        this.dialect = dialect;
        this.end = new Token(
                Token.Kind.END,
                "",
                "",
                "",
                tokens.isEmpty() ? 0 : tokens.get(tokens.size() - 1).end(),
                Token.Gap.SPACE);
    }

    /** For a piece of a statement, such as an expression. */
    public static Tokens of(String text, Dialect dialect) {
        Lexer lexer = new Lexer(text, dialect);
        return new Tokens(
                Stream.generate(lexer::next)
                        .takeWhile(token -> token.kind() != Token.Kind.END)
                        .toList(),
                dialect);
    }

    public Dialect dialect() {
        return dialect;
    }

    public boolean in(Dialect wanted) {
        return dialect == wanted;
    }

    public int place() {
        return at;
    }

    public void moveTo(int place) {
        at = place;
    }

    public boolean atEnd() {
        return at >= tokens.size();
    }

    /** Whether an item of a list ends here. */
    public boolean atItemEnd() {
        return atEnd() || is(",") || is(")");
    }

    public Token peek() {
        return peek(0);
    }

    public Token peek(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead) : end;
    }

    public Token next() {
        if (atEnd()) {
            throw expected("more");
        }
        return tokens.get(at++);
    }

    public boolean is(String keyword) {
        return peek().is(keyword);
    }

    /** Whether these keywords come next, in this order. */
    public boolean is(String... keywords) {
        for (int i = 0; i < keywords.length; i++) {
            if (!peek(i).is(keywords[i])) {
                return false;
            }
        }
        return true;
    }

    public boolean isAny(Set<String> keywords) {
        return keywords.contains(peek().key());
    }

    public boolean accept(String... keywords) {
        boolean found = is(keywords);
        at += found ? keywords.length : 0;
        return found;
    }

    public boolean acceptAny(Set<String> keywords) {
        boolean found = isAny(keywords);
        at += found ? 1 : 0;
        return found;
    }

    public void expect(String... keywords) {
        if (!accept(keywords)) {
            throw expected(String.join(" ", keywords));
        }
    }

    public SyntaxException expected(String what) {
        String text = peek().text();
        String found = atEnd()
                ? "the statement ends"
                : peek().kind() == Token.Kind.STRING
                        ? "found a string"
                        : "found "
                                + (text.length() > LONGEST_QUOTATION
                                        ? text.substring(0, LONGEST_QUOTATION) + "..."
                                        : text);
        return new SyntaxException(peek().offset(), "expected " + what + ", but " + found);
    }

    public String name() {
        if (!peek().isName() || peek().value().isEmpty()) {
            throw expected("a name");
        }
        return next().value();
    }

    /** The parts of a name with dots. SQL Server leaves out a default schema between two dots. */
    public List<String> path() {
        List<String> parts = new ArrayList<>(3);
        do {
            parts.add(!parts.isEmpty() && is(".") ? "" : name());
        } while (accept("."));
        return parts;
    }

    /** A list in parentheses. */
    public <T> List<T> list(Supplier<T> item) {
        expect("(");
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        closeList();
        return items;
    }

    public void closeList() {
        if (!accept(")")) {
            throw expected("a comma, a closing parenthesis or a clause that " + dialect.label() + " has");
        }
    }

    /** Passes over parentheses, and returns what is between them. */
    public String group() {
        if (!is("(")) {
            throw expected("(");
        }
        int start = at;
        skip();
        return text(start + 1, at - 1);
    }

    /** Passes over one token, or all that it opens. */
    public void skip() {
        Token first = peek();
        int depth = 0;
        do {
            if (atEnd() && depth > 0) {
                throw new SyntaxException(first.offset(), "this " + first.text() + " is never closed");
            }
            Token token = next();
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
        } while (depth > 0);
    }

    /** Passes over the rest of a list's item, and returns it. */
    public String restOfItem() {
        int start = at;
        while (!atItemEnd()) {
            skip();
        }
        return textFrom(start);
    }

    public String rest() {
        int start = at;
        while (!atEnd() && !is(")")) {
            skip();
        }
        return textFrom(start);
    }

    public String textFrom(int start) {
        return text(start, at);
    }

    /** The tokens on one line and without comments, so that the text can stand inside another statement. */
    public String text(int start, int stop) {
        StringBuilder text = new StringBuilder();
        for (int i = start; i < stop; i++) {
            Token token = tokens.get(i);
            if (i > start && token.gap() != Token.Gap.NONE) {
                // PostgreSQL only joins two strings across a line break.
                boolean continued =
                        token.kind() == Token.Kind.STRING && tokens.get(i - 1).kind() == Token.Kind.STRING;
                text.append(continued ? '\n' : ' ');
            }
            text.append(token.text());
        }
        return text.toString();
    }
}
