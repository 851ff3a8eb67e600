package dev.tandem.ddl.parse;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.text.Lexer;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Token.Kind;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a script's statements as each dialect's own client does, and steps over bodies, data and the client's commands. */
final class Splitter {
    static final int MOST_CHARACTERS = 4_000_000;
    static final int MOST_NESTING = 200;

    /** Enough to tell what kind of statement it is. */
    private static final int HEAD = 40;

    private static final Set<String> READ_WHOLE =
            Words.of("CREATE ALTER DROP RENAME TRUNCATE COMMENT REPLACE CT CV SET EXEC EXECUTE SP_RENAME IF");
    private static final Set<String> SQL_PLUS = Words.of("""
            @ REM REMARK PROMPT PRO SET SPOOL SPO CONNECT CONN DISCONNECT EXIT QUIT WHENEVER DEFINE DEF UNDEFINE SHOW SHO EXEC EXECUTE
            COLUMN COL DESCRIBE DESC PAUSE ACCEPT VARIABLE VAR START HOST TTITLE BTITLE CLEAR""");

    /** {@code condition} is the IF that it stands under, if any, and {@code failure} why it cannot be read, whatever it says. */
    record Piece(
            List<Token> tokens,
            int offset,
            String condition,
            @Nullable SyntaxException failure) {}

    private final Lexer lexer;
    private final Dialect dialect;
    private final Conditions conditions = new Conditions();
    private List<Token> tokens = new ArrayList<>();
    private @Nullable SyntaxException failure;

    Splitter(Lexer lexer, Dialect dialect) {
        this.lexer = lexer;
        this.dialect = dialect;
    }

    /** Null at the end of the script. */
    @Nullable
    Piece next() {
        tokens = new ArrayList<>();
        failure = null;
        Token first = read();
        while (failure == null && (first.kind() == Kind.TERMINATOR || first.kind() == Kind.BATCH_END)) {
            if (first.kind() == Kind.BATCH_END) {
                conditions.endBatch();
            }
            first = read();
        }
        if (first.kind() == Kind.END && failure == null) {
            return null;
        }
        if (!isClientCommand(first)) {
            gather(first);
        }
        String condition = dialect == Dialect.SQLSERVER ? conditions.governing(tokens) : "";
        return new Piece(
                tokens, failure != null && tokens.isEmpty() ? failure.offset() : first.offset(), condition, failure);
    }

    private Token read() {
        while (true) {
            try {
                return lexer.next();
            } catch (SyntaxException e) {
                fail(e);
            }
        }
    }

    private void fail(SyntaxException cause) {
        failure = requireNonNullElse(failure, cause);
    }

    private boolean isClientCommand(Token first) {
        boolean command = switch (dialect) {
            case MYSQL -> first.is("DELIMITER") || first.is("SOURCE") || first.is("\\");
            case ORACLE -> SQL_PLUS.contains(first.key());
            case POSTGRESQL -> first.is("\\");
            case SQLSERVER -> first.is(":");
            case TERADATA -> first.is(".");
            case HIVE -> false;
        };
        if (command) {
            String rest = lexer.restOfLine().strip();
            if (first.is("DELIMITER") && !rest.isEmpty()) {
                lexer.delimiter(rest.split("\\s", 2)[0]);
            }
            if (rest.matches("(?i)copy\\b.*\\bfrom\\s+stdin\\b.*")) {
                lexer.skipPast("\n\\.");
            }
            // Only its first word is kept, and the database that psql connects to: the rest may be a password.
            String[] words = rest.split("[^\\w-]+", 3);
            String name = first.kind() == Kind.WORD ? first.key() : first.text() + (first.is("@") ? "" : words[0]);
            String database = name.matches("\\\\c(onnect)?") && words.length > 1 ? words[1] : "";
            tokens.add(
                    new Token(Kind.WORD, name, OtherStatements.CLIENT_COMMAND, database, first.offset(), first.gap()));
        }
        return command;
    }

    private void gather(Token first) {
        Ending ending = new Ending(dialect, first, lexer);
        boolean whole = READ_WHOLE.contains(first.key());
        boolean dataFollows = false;
        Token token = first;
        for (; token.kind() != Kind.END && token.kind() != Kind.BATCH_END && !ending.endsAt(token); token = read()) {
            dataFollows |= first.is("COPY") && token.is("STDIN");
            if (tokens.size() < HEAD || (whole && !ending.isRoutine() && withinLimits(first, token, ending))) {
                tokens.add(token);
            }
        }
        if (whole && !ending.isRoutine() && !tokens.isEmpty()) {
            withinLimits(first, tokens.get(tokens.size() - 1), ending);
        }
        if (token.kind() == Kind.END && ending.isInsideBlock()) {
            fail(new SyntaxException(
                    first.offset(), "this statement's BEGIN has no END, so the rest of the script is not read"));
        }
        if (token.kind() != Kind.TERMINATOR) {
            lexer.rewindTo(token);
        } else if (dataFollows) {
            lexer.skipPast("\n\\.");
        }
    }

    private boolean withinLimits(Token first, Token token, Ending ending) {
        if (failure == null && token.end() - first.offset() > MOST_CHARACTERS) {
            fail(new SyntaxException(
                    first.offset(), "this statement has more than " + MOST_CHARACTERS + " characters; split it"));
        } else if (failure == null && ending.depth() > MOST_NESTING) {
            fail(new SyntaxException(
                    token.offset(),
                    "parentheses are nested more than " + MOST_NESTING + " deep; simplify the expression"));
        }
        return failure == null;
    }
}
