package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.Lexer;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.Optional;
import java.util.Set;

/** The settings by which a script changes how its later statements read. */
final class Session {
    private static final Set<String> SCOPES = Words.of("SESSION LOCAL @ .");

    private final Lexer lexer;
    private String schema = "";

    Session(Lexer lexer) {
        this.lexer = lexer;
    }

    /** The schema of names that are written without one, if the script has chosen it. */
    String schema() {
        return schema;
    }

    /** Empty if the statement is no setting; then the tokens stand at what is left to read. */
    Optional<Statement.Other> follow(Tokens in) {
        if (in.in(Dialect.MYSQL) && in.accept("SET", "STATEMENT")) {
            while (!in.accept("FOR")) {
                in.skip();
            }
            return Optional.empty();
        } else if (in.accept("ALTER", "SESSION")) {
            if (in.accept("SET", "CURRENT_SCHEMA", "=")) {
                schema = in.name();
            }
            return Optional.of(new Statement.Other("ALTER SESSION", true));
        } else if (in.accept("SET")) {
            do {
                assignment(in);
                in.restOfItem();
            } while (in.in(Dialect.MYSQL) && in.accept(","));
            return Optional.of(new Statement.Other("SET", true));
        }
        return Optional.empty();
    }

    private void assignment(Tokens in) {
        boolean userVariable = in.is("@") && !in.peek(1).is("@");
        while (in.isAny(SCOPES)) {
            in.next();
        }
        if (in.in(Dialect.MYSQL) && !userVariable && in.accept("SQL_MODE") && (in.accept("=") || in.accept(":="))) {
            // A saved value is taken for the default, which is what dumps restore.
            lexer.sqlMode(in.peek().value());
        } else if (in.in(Dialect.POSTGRESQL) && in.accept("SEARCH_PATH") && (in.accept("=") || in.accept("TO"))) {
            schema = in.is("DEFAULT") || in.peek().value().startsWith("$")
                    ? ""
                    : in.peek().value();
        }
    }
}
