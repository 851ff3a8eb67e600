package dev.tandem.ddl.parse;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.text.Lexer;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings by which a script changes how its later statements read. */
final class Session {
    private static final Set<String> SCOPES = Words.of("SESSION LOCAL @ .");

    private final Lexer lexer;
    private final Dialect dialect;
    private String schema = "";
    private String database = "";
    /** The database of the script's first DDL. */
    private @Nullable String home;

    Session(Lexer lexer, Dialect dialect) {
        this.lexer = lexer;
        this.dialect = dialect;
    }

    void use(String name) {
        database = name;
    }

    /** An object of another database than the script's first has that database in its schema, so that it is never taken for one of the first's. */
    String schemaOf(List<String> path) {
        int last = path.size() - 1;
        String named = last > 0 ? path.get(last - 1) : schema;
        String owner = last > 1 ? path.get(last - 2) : database;
        home = requireNonNullElse(home, owner);
        if (owner.equalsIgnoreCase(home) || owner.isEmpty()) {
            return named;
        }
        return dialect == Dialect.MYSQL || dialect == Dialect.TERADATA
                ? (last > 0 ? named : owner)
                : owner + "." + named;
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
        } else if (in.is("SET", "NOEXEC", "ON") || in.is("SET", "PARSEONLY", "ON")) {
            return Optional.of(new Statement.Other("SET " + in.peek(1).key(), false, "", Statement.Flow.UNDOES));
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
