package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.Lexer;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Token.Kind;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.Set;

/** Follows one statement token by token, and tells where it ends. */
final class Ending {
    private static final Set<String> DEFINING = Words.of("CREATE ALTER REPLACE");
    private static final Set<String> ROUTINES = Words.of("PROCEDURE PROC FUNCTION TRIGGER EVENT PACKAGE RULE MACRO");
    private static final Set<String> ORACLE_ROUTINES = Words.of("TYPE JAVA LIBRARY");
    private static final Set<String> DDL_VERBS = Words.of("CREATE ALTER DROP");
    private static final Set<String> DDL_OBJECTS = Words.of("TABLE INDEX VIEW UNIQUE");
    private static final Set<String> WITHOUT_DDL = Words.of("INSERT UPDATE DELETE SELECT USE COMMIT");
    private static final Set<String> OWN_ENDS = Words.of("IF LOOP WHILE REPEAT FOR");
    private static final Set<String> PERMISSIONS = Words.of("GRANT DENY REVOKE");
    private static final Set<String> TSQL_VERBS = Words.of("""
            CREATE ALTER DROP INSERT UPDATE DELETE SELECT MERGE EXEC EXECUTE PRINT IF ELSE WHILE BEGIN END DECLARE SET USE GRANT DENY
            REVOKE TRUNCATE COMMIT ROLLBACK RAISERROR RETURN DBCC ENABLE DISABLE SAVE WAITFOR GOTO""");

    private final Dialect dialect;
    private final Token first;
    private final Lexer lexer;
    private Token previous;
    private String object = "";
    private boolean routine;
    private boolean namesPermissions;
    private int depth;
    private int blocks;

    Ending(Dialect dialect, Token first, Lexer lexer) {
        this.dialect = dialect;
        this.first = first;
        this.lexer = lexer;
        this.previous = first;
        this.routine = dialect == Dialect.ORACLE && (first.is("BEGIN") || first.is("DECLARE") || first.is("<"));
        this.namesPermissions = PERMISSIONS.contains(first.key());
    }

    /** Whether the statement has a body, with statements of its own. */
    boolean isRoutine() {
        return routine;
    }

    int depth() {
        return depth;
    }

    boolean isInsideBlock() {
        return routine && blocks > 0 && dialect != Dialect.ORACLE && dialect != Dialect.SQLSERVER;
    }

    /** Whether the token is the statement's terminator, or the start of the next one. */
    boolean endsAt(Token token) {
        boolean ends =
                token.kind() == Kind.TERMINATOR ? !isInBody() : token.offset() > first.offset() && startsAnother(token);
        follow(token);
        previous = token;
        return ends;
    }

    private boolean isInBody() {
        return routine && (dialect == Dialect.ORACLE || dialect == Dialect.SQLSERVER || blocks > 0 || depth > 0);
    }

    private void follow(Token token) {
        String key = token.key();
        if (token.kind() == Kind.SYMBOL) {
            depth += key.equals("(") ? 1 : key.equals(")") && depth > 0 ? -1 : 0;
        } else if (object.isEmpty() && DEFINING.contains(first.key()) && OtherStatements.isObjectWord(key)) {
            object = key;
            boolean defines = !first.is("ALTER") || dialect == Dialect.SQLSERVER || key.equals("EVENT");
            routine =
                    defines && (ROUTINES.contains(key) || (dialect == Dialect.ORACLE && ORACLE_ROUTINES.contains(key)));
        } else if (previous.is("END") && routine) {
            // END IF and its like close what was never counted, and END CASE opens nothing.
            blocks += OWN_ENDS.contains(key) && dialect != Dialect.POSTGRESQL ? 1 : key.equals("END") ? -1 : 0;
        } else if (!previous.is(".")) {
            boolean opens =
                    key.equals("CASE") || (routine && key.equals(dialect == Dialect.POSTGRESQL ? "ATOMIC" : "BEGIN"));
            blocks += opens ? 1 : key.equals("END") && blocks > 0 ? -1 : 0;
            namesPermissions &= !key.equals("TO") && !key.equals("FROM");
        }
    }

    private boolean startsAnother(Token token) {
        if (dialect == Dialect.SQLSERVER) {
            return !routine
                    && !namesPermissions
                    && TSQL_VERBS.contains(token.key())
                    && depth == 0
                    && blocks == 0
                    && startsTransactSql(token);
        }
        if (dialect == Dialect.POSTGRESQL && token.is("\\") && !routine) {
            return true;
        }
        // A terminator or a slash that was forgotten must not hide the DDL behind it.
        boolean forgotten = routine
                ? dialect == Dialect.ORACLE && previous.kind() == Kind.TERMINATOR
                : token.gap() == Token.Gap.LINE && WITHOUT_DDL.contains(first.key());
        return forgotten && DDL_VERBS.contains(token.key()) && (routine || DDL_OBJECTS.contains(ahead(token, 1)));
    }

    /** SQL Server needs no terminator, and most of its verbs also occur inside statements. */
    private boolean startsTransactSql(Token token) {
        return switch (token.key()) {
            case "ALTER" -> !previous.is("OR") && OtherStatements.isObjectWord(ahead(token, 1));
            case "DROP" -> OtherStatements.isObjectWord(ahead(token, 1));
            case "UPDATE", "DELETE" -> !previous.is("ON") && !previous.is("THEN");
            case "INSERT" -> !previous.is("THEN");
            case "SET" ->
                !first.is("UPDATE")
                        && !first.is("MERGE")
                        && !previous.is("DELETE")
                        && !previous.is("UPDATE")
                        && !object.equals("DATABASE")
                        && !ahead(token, 1).equals("(");
            case "SELECT" -> !object.equals("VIEW") && !first.is("INSERT") && !first.is("SELECT") && !first.is("WITH");
            case "IF" -> !ahead(token, 1).equals("EXISTS") || ahead(token, 2).equals("(");
            case "MERGE" -> !ahead(token, 1).equals("RANGE") && !ahead(token, 1).equals("JOIN");
            case "ENABLE", "DISABLE" -> !first.is("ALTER") && ahead(token, 1).equals("TRIGGER");
            case "GRANT", "ROLLBACK" -> !previous.is("WITH");
            default -> true;
        };
    }

    /** The keyword some tokens behind this one, which is the last that was read. */
    private String ahead(Token token, int distance) {
        String key = "";
        try {
            for (int i = 0; i < distance; i++) {
                key = lexer.next().key();
            }
        } catch (SyntaxException e) {
            key = "";
        }
        lexer.rewindTo(token);
        lexer.next();
        return key;
    }
}
