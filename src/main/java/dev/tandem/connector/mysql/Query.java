package dev.tandem.connector.mysql;

import dev.tandem.ddl.text.Lexer;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.model.Dialect;
import java.io.IOException;

/**
 * A statement in the log.
 *
 * @param sql with names and strings quoted as in the server's default mode, whatever the session's was
 * @param strict whether the session refused values that do not fit, where another would cut them
 * @param error the server's code if the statement failed after it may have changed something, or 0
 */
record Query(String database, String sql, boolean strict, int error) {
    private static final long ANSI_QUOTES = 1 << 2;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
    private static final long STRICT = 3 << 21;
    private static final int FIELDS_OF_LOAD_DATA = 13;

    static Query read(Packet event, boolean loadsData, boolean compressed, Texts texts) throws IOException {
        event.at += 2 * Integer.BYTES;
        int databaseLength = event.next();
        int error = (int) event.number(2);
        int statusLength = (int) event.number(2);
        event.at += loadsData ? FIELDS_OF_LOAD_DATA : 0;
        Packet status = event.part(statusLength);
        long mode = 0;
        int collation = 0;
        // The server writes these settings first, and the client's character set last among them.
        while (status.hasMore() && collation == 0) {
            switch (status.next()) {
                case 0, 3 -> status.at += 4;
                case 1 -> mode = status.number(Long.BYTES);
                case 4 -> collation = (int) status.number(2);
                case 6 -> status.part(status.next());
                default -> status.at = status.end;
            }
        }
        String database = event.text(databaseLength);
        event.at++;
        Packet text = compressed ? event.inflated() : event;
        String sql = texts.of(collation).decode(text.bytes, text.at, text.end - text.at);
        return new Query(
                database,
                (mode & (ANSI_QUOTES | NO_BACKSLASH_ESCAPES)) == 0 ? sql : requoted(sql, mode),
                (mode & STRICT) != 0,
                error);
    }

    private static String requoted(String sql, long mode) {
        Lexer lexer = new Lexer(sql, Dialect.MYSQL);
        lexer.sqlMode(((mode & ANSI_QUOTES) == 0 ? "" : "ANSI_QUOTES,")
                + ((mode & NO_BACKSLASH_ESCAPES) == 0 ? "" : "NO_BACKSLASH_ESCAPES"));
        StringBuilder text = new StringBuilder();
        try {
            for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
                text.append(text.isEmpty() || token.gap() == Token.Gap.NONE ? "" : " ")
                        .append(token.text());
            }
        } catch (SyntaxException e) {
            return sql;
        }
        return text.toString();
    }
}
