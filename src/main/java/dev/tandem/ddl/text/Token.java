package dev.tandem.ddl.text;

/**
 * One word, literal or symbol of a script.
 *
 * @param text as it is written
 * @param key what keywords are matched against: a word in upper case, a symbol, or else the empty string
 * @param value a name or a string without its quotes and escapes
 * @param offset where in the script it starts
 */
public record Token(Kind kind, String text, String key, String value, int offset, Gap gap) {

    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        /** A semicolon, or the delimiter that stands in for it. */
        TERMINATOR,
        /** GO, a slash on its own line, or a client's own delimiter: it also ends a procedure's body. */
        BATCH_END,
        END
    }

    /** What separates a token from the one before it. */
    public enum Gap {
        NONE,
        SPACE,
        LINE
    }

    public boolean is(String keyword) {
        return key.equals(keyword);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    public int end() {
        return offset + text.length();
    }
}
