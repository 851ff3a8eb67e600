package dev.tandem.ddl.parse;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Knows which of SQL Server's statements stand under an IF, an ELSE, a WHILE or a CATCH. */
final class Conditions {
    private static final Set<String> GOVERNING = Words.of("IF ELSE WHILE");
    private static final Pattern EXISTENCE_TEST = Pattern.compile(
            "(?is)IF[ (]*+(?!.*\\b(NOT EXISTS|IS NULL|OR)\\b)(EXISTS ?\\(.*|(OBJECT_ID|COL_LENGTH) ?\\([^()]*+\\) IS NOT NULL[ )]*+)");
    private static final Pattern CATALOG =
            Pattern.compile("(?i)\\bsys(\\.|objects|columns)|information_schema|object_id|col_length");

    /** The condition of each open block, or the empty text for one that always runs. */
    private final Deque<String> blocks = new ArrayDeque<>();

    private String pending = "";

    void endBatch() {
        pending = "";
        blocks.clear();
    }

    /** The condition under which a statement runs; empty if it always does. */
    String governing(List<Token> statement) {
        Tokens in = new Tokens(statement, Dialect.SQLSERVER);
        String outer = requireNonNullElse(blocks.peek(), "");
        String condition = outer.isEmpty() ? pending : pending.isEmpty() ? outer : "nested conditions";
        if (in.is("BEGIN") && !in.peek(1).key().startsWith("TRAN")) {
            blocks.push(in.peek(1).is("CATCH") ? "BEGIN CATCH" : condition);
        } else if (in.is("END")) {
            blocks.poll();
        }
        pending = !in.isAny(GOVERNING) ? "" : pending.isEmpty() ? in.text(0, statement.size()) : "nested conditions";
        return condition;
    }

    /** Whether a condition only asks the catalog if an object is there, and so means what IF EXISTS does. */
    static boolean testsExistence(String condition, String name) {
        return EXISTENCE_TEST.matcher(condition).matches()
                && CATALOG.matcher(condition).find()
                && Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                        .matcher(condition)
                        .find();
    }
}
