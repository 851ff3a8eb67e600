package dev.tandem.ddl.text;

import dev.tandem.ddl.text.Token.Gap;
import dev.tandem.ddl.text.Token.Kind;
import dev.tandem.model.Dialect;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Cuts a script into tokens, and passes over its comments. */
public final class Lexer {
    private static final List<String> LONG_SYMBOLS =
            List.of("->>", "<=>", "->", "::", "||", "<=", ">=", "<>", "!=", "^=", ":=");
    private static final Pattern NUMBER =
            Pattern.compile("0[xX]\\p{XDigit}++|(\\d++(\\.\\d*+)?+|\\.\\d++)([eE][+-]?\\d++)?+");
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$([\\p{L}_][\\p{L}\\d_]{0,62}+)?+\\$");
    private static final Pattern EXECUTABLE_COMMENT = Pattern.compile("/\\*M?+!(?!999999)(\\d{5,6})?");
    private static final Pattern BLANK_REST = Pattern.compile("[ \\t\\r]*+(?=\\n|--|\\z)");
    private static final Pattern GO_REST = Pattern.compile("[ \\t]*+\\d*+[ \\t;\\r]*+(?=\\n|--|/\\*|\\z)");
    private static final String[] SYMBOLS = IntStream.range(0, 128)
            .mapToObj(code -> Character.toString(code).intern())
            .toArray(String[]::new);

    private final String script;
    private final Dialect dialect;
    private final Matcher matcher;
    private int at;
    private Gap gap = Gap.LINE;
    private String delimiter = ";";
    private boolean inExecutableComment;
    private boolean ansiQuotes;
    private boolean backslashEscapes;
    private boolean metOpenQuote;

    public Lexer(String script, Dialect dialect) {
        this.script = script;
        this.dialect = dialect;
        this.matcher = NUMBER.matcher(script);
        sqlMode("");
    }

    /** Follows MySQL's setting of that name. */
    public void sqlMode(String modes) {
        List<String> set = List.of(modes.toUpperCase(Locale.ROOT).split("\\s*,\\s*", -1));
        ansiQuotes = dialect != Dialect.MYSQL || set.contains("ANSI_QUOTES") || set.contains("ANSI");
        backslashEscapes = dialect == Dialect.MYSQL && !set.contains("NO_BACKSLASH_ESCAPES");
    }

    public void delimiter(String text) {
        delimiter = text;
    }

    public boolean hasOwnDelimiter() {
        return !delimiter.equals(";");
    }

    /** Passes over what is left of the line, for a client's command, whose quotes need not pair. */
    public String restOfLine() {
        int start = at;
        while (at < script.length() && script.charAt(at) != '\n' && script.charAt(at) != '\r') {
            at++;
        }
        return script.substring(start, at);
    }

    /** Passes over the data that follows COPY. */
    public void skipPast(String endMark) {
        int found = script.indexOf(endMark, at);
        at = found < 0 ? script.length() : found + endMark.length();
    }

    /** Goes back, so that this token is the next one. */
    public void rewindTo(Token token) {
        at = token.offset();
        gap = token.gap();
    }

    public Token next() {
        skipBlanks();
        Token token = at < script.length() ? read(script.charAt(at)) : new Token(Kind.END, "", "", "", at, gap);
        gap = Gap.NONE;
        return token;
    }

    private char charAt(int place) {
        return place < script.length() ? script.charAt(place) : '\n';
    }

    private boolean looksAt(Pattern pattern, int place) {
        return matcher.usePattern(pattern).region(place, script.length()).lookingAt();
    }

    private void skipBlanks() {
        while (at < script.length()) {
            char next = script.charAt(at);
            if (isBlank(next)) {
                at++;
            } else if (startsLineComment(next)) {
                restOfLine();
            } else if (next == '/' && charAt(at + 1) == '*') {
                skipComment();
            } else if (next == '*' && inExecutableComment && charAt(at + 1) == '/') {
                inExecutableComment = false;
                at += 2;
            } else {
                return;
            }
            gap = next == '\n' || next == '\r' || gap == Gap.LINE ? Gap.LINE : Gap.SPACE;
        }
    }

    /** Editors leave byte order marks between joined files, and web pages leave no-break spaces. */
    private static boolean isBlank(char character) {
        return character <= ' ' || (character > 127 && (character == '\uFEFF' || Character.isSpaceChar(character)));
    }

    private boolean startsLineComment(char next) {
        boolean dashes = next == '-' && charAt(at + 1) == '-';
        return dialect == Dialect.MYSQL
                ? next == '#' || (dashes && (gap == Gap.LINE || charAt(at + 2) <= ' '))
                : dashes;
    }

    private void skipComment() {
        int start = at;
        if (dialect == Dialect.MYSQL && looksAt(EXECUTABLE_COMMENT, at)) {
            inExecutableComment = true;
            at = matcher.end();
            return;
        }
        boolean nests = dialect == Dialect.POSTGRESQL || dialect == Dialect.SQLSERVER;
        at += 2;
        for (int depth = 1; depth > 0; ) {
            if (at >= script.length()) {
                throw new SyntaxException(start, "this comment is never closed; end it with */");
            }
            int step = script.startsWith("*/", at) ? -1 : nests && script.startsWith("/*", at) ? 1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        }
    }

    private Token read(char first) {
        int start = at;
        if (script.startsWith(delimiter, at)) {
            at += delimiter.length();
            return token(hasOwnDelimiter() ? Kind.BATCH_END : Kind.TERMINATOR, start, "", "");
        } else if (first == '\'' || (first == '"' && !ansiQuotes)) {
            return quoted(Kind.STRING, start, first, backslashEscapes);
        } else if (first == '"'
                || (first == '`' && dialect == Dialect.MYSQL)
                || (first == '[' && dialect == Dialect.SQLSERVER)) {
            return quoted(Kind.QUOTED_NAME, start, first == '[' ? ']' : first, false);
        } else if (first == '$' && dialect == Dialect.POSTGRESQL && looksAt(DOLLAR_TAG, at)) {
            return enclosed(start, matcher.end(), matcher.group());
        } else if ((isDigit(first) || (first == '.' && isDigit(charAt(at + 1))))
                && looksAt(NUMBER, at)
                && !isWordPart(matcher.end())) {
            at = matcher.end();
            return token(Kind.NUMBER, start, "", "");
        } else if (first == '$' && dialect == Dialect.SQLSERVER && looksAt(NUMBER, at + 1)) {
            // An amount of money.
            at = matcher.end();
            return token(Kind.NUMBER, start + 1, "", "");
        } else if (isWordPart(at)) {
            return word(start);
        } else if (first == '/' && dialect == Dialect.ORACLE && gap == Gap.LINE && looksAt(BLANK_REST, at + 1)) {
            at++;
            return token(Kind.BATCH_END, start, "", "");
        }
        return symbol(first);
    }

    private Token token(Kind kind, int start, String key, String value) {
        return new Token(kind, script.substring(start, at), key, value, start, gap);
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private boolean isWordPart(int place) {
        char next = charAt(place);
        if ((next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') || next == '_' || isDigit(next)) {
            return true;
        }
        return switch (next) {
            case '$' -> !script.startsWith(delimiter, place);
            case '#' -> dialect != Dialect.MYSQL && dialect != Dialect.POSTGRESQL;
            case '@' -> dialect == Dialect.SQLSERVER;
            default -> next > 127 && !isBlank(next);
        };
    }

    private Token word(int start) {
        while (isWordPart(at)) {
            at++;
        }
        String text = script.substring(start, at);
        String key = text.toUpperCase(Locale.ROOT);
        if (charAt(at) == '\'') {
            if (dialect == Dialect.ORACLE && (key.equals("Q") || key.equals("NQ"))) {
                int bracket = "[{(<".indexOf(charAt(at + 1));
                return enclosed(start, at + 2, (bracket < 0 ? charAt(at + 1) : "]})>".charAt(bracket)) + "'");
            } else if (key.equals("N") || (key.equals("E") && dialect == Dialect.POSTGRESQL)) {
                return quoted(Kind.STRING, start, '\'', backslashEscapes || key.equals("E"));
            }
        } else if (dialect == Dialect.SQLSERVER && gap == Gap.LINE && key.equals("GO") && looksAt(GO_REST, at)) {
            at = matcher.end();
            return token(Kind.BATCH_END, start, "", "");
        }
        return new Token(Kind.WORD, text, key, dialect == Dialect.POSTGRESQL ? lowerAscii(text) : text, start, gap);
    }

    /** PostgreSQL folds no other letters in UTF-8. */
    private static String lowerAscii(String word) {
        char[] letters = word.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private Token symbol(char first) {
        String text = SYMBOLS[first];
        if (first != '(' && first != ')' && first != ',') {
            text = LONG_SYMBOLS.stream()
                    .filter(symbol -> script.startsWith(symbol, at))
                    .findFirst()
                    .orElse(text);
        }
        at += text.length();
        return new Token(Kind.SYMBOL, text, text, "", at - text.length(), gap);
    }

    private Token enclosed(int start, int from, String endMark) {
        int end = script.indexOf(endMark, from);
        if (end < 0) {
            throw openQuote(start, from);
        }
        at = end + endMark.length();
        return token(Kind.STRING, start, "", script.substring(from, end));
    }

    private Token quoted(Kind kind, int start, char quote, boolean escapes) {
        int from = ++at;
        StringBuilder value = new StringBuilder();
        while (at < script.length()) {
            char next = script.charAt(at++);
            if (next == quote && charAt(at) != quote) {
                return inDefaultMode(token(kind, start, "", value.toString()));
            } else if (next == quote) {
                value.append(script.charAt(at++));
            } else if (next == '\\' && escapes) {
                value.append(unescaped(charAt(at++)));
            } else {
                value.append(next);
            }
        }
        throw openQuote(start, from);
    }

    private String unescaped(char code) {
        int place = (dialect == Dialect.MYSQL ? "nrtb0Z" : "nrtbf").indexOf(code);
        if (place >= 0) {
            return (dialect == Dialect.MYSQL ? "\n\r\t\b\0\032" : "\n\r\t\b\f").substring(place, place + 1);
        }
        return dialect == Dialect.MYSQL && (code == '%' || code == '_') ? "\\" + code : String.valueOf(code);
    }

    /** Expressions are kept as text, which must read the same without the script's sql_mode. */
    private Token inDefaultMode(Token token) {
        if (dialect != Dialect.MYSQL || (backslashEscapes && !ansiQuotes)) {
            return token;
        }
        String text = token.kind() == Kind.STRING
                ? "'" + token.value().replace("\\", "\\\\").replace("'", "''") + "'"
                : Names.quoted(token.value(), dialect);
        return new Token(token.kind(), text, "", token.value(), token.offset(), token.gap());
    }

    /** Reading goes on behind the first such quote only, because each search costs the rest of the script. */
    private SyntaxException openQuote(int start, int from) {
        at = metOpenQuote ? script.length() : Math.min(from, script.length());
        String rest = metOpenQuote ? ", and the rest of the script is not read" : "";
        metOpenQuote = true;
        return new SyntaxException(start, "this quote is never closed" + rest);
    }
}
