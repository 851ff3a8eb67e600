package dev.tandem.ddl.parse;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.text.Lexer;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Reads a script's statements as DDL events. A statement that cannot be read does not stop those behind it. */
public final class DdlParser implements Iterator<Statement> {
    private final String script;
    private final Dialect dialect;
    private final DefaultRule defaults;
    private final Splitter splitter;
    private final Session session;
    private Splitter.@Nullable Piece upcoming;
    private int counted;
    private int line = 1;
    private int lineStart;

    private DdlParser(String script, Dialect dialect, DefaultRule defaults) {
        Lexer lexer = new Lexer(script, dialect);
        this.script = script;
        this.dialect = dialect;
        this.defaults =
                dialect == Dialect.ORACLE || dialect == Dialect.SQLSERVER ? defaults : DefaultRule.WHOLE_EXPRESSION;
        this.splitter = new Splitter(lexer, dialect);
        this.session = new Session(lexer, dialect);
    }

    public static Iterable<Statement> parse(String script, Dialect dialect, DefaultRule defaults) {
        return () -> new DdlParser(script, dialect, defaults);
    }

    @Override
    public boolean hasNext() {
        if (upcoming == null) {
            upcoming = splitter.next();
        }
        return upcoming != null;
    }

    @Override
    public Statement next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Splitter.Piece piece = requireNonNull(upcoming);
        upcoming = null;
        countLinesTo(piece.offset());
        int firstLine = line;
        try {
            if (piece.failure() != null) {
                throw piece.failure();
            }
            Tokens tokens = new Tokens(piece.tokens(), dialect);
            Reading reading = new Reading(tokens, session, defaults);
            Statement.Other other = session.follow(tokens)
                    .or(() -> new StatementParser(reading).read())
                    .orElse(null);
            if (other != null && !other.database().isEmpty()) {
                session.use(other.database());
            } else if (other != null && !piece.condition().isEmpty()) {
                // Such a ROLLBACK or RETURN is a script's way of giving up after an error.
                other = new Statement.Other(other.kind(), other.harmless());
            }
            List<Statement.Problem> problems = reading.refusals().stream()
                    .map(refusal -> problem(refusal.cause(), refusal.bareDefault()))
                    .toList();
            return new Statement(
                    firstLine,
                    session.schema(),
                    other == null ? tokens.textFrom(0) : "",
                    reading.events(piece.condition()),
                    problems,
                    other);
        } catch (SyntaxException e) {
            return new Statement(firstLine, "", "", List.of(), List.of(problem(e, false)), null);
        }
    }

    private Statement.Problem problem(SyntaxException cause, boolean bareDefault) {
        countLinesTo(cause.offset());
        return new Statement.Problem(line, Math.max(0, cause.offset() - lineStart) + 1, cause.reason(), bareDefault);
    }

    private void countLinesTo(int offset) {
        for (; counted < Math.min(offset, script.length()); counted++) {
            if (script.charAt(counted) == '\n') {
                line++;
                lineStart = counted + 1;
            }
        }
    }
}
