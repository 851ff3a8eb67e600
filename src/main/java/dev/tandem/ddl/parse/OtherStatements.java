package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
import java.util.Locale;
import java.util.Set;

/** Tells the statements that are no table, index or view DDL from those that are no SQL at all. */
final class OtherStatements {
    static final String CLIENT_COMMAND = "client command";

    private static final Set<String> OBJECTS = Words.of("""
            TABLE INDEX VIEW SEQUENCE SCHEMA DATABASE PROCEDURE PROC FUNCTION TRIGGER EVENT PACKAGE RULE MACRO TYPE DOMAIN EXTENSION
            AGGREGATE OPERATOR CAST COLLATION CONVERSION LANGUAGE POLICY PUBLICATION SUBSCRIPTION STATISTICS SERVER WRAPPER ROLE USER
            GROUP LOGIN PROFILE TABLESPACE SYNONYM DIRECTORY LIBRARY JAVA CLUSTER CONTEXT DIMENSION SESSION SYSTEM PRIVILEGES OWNED
            ROUTINE SEARCH METHOD TRANSFORM CATALOG SCHEME ASSEMBLY CERTIFICATE CREDENTIAL AUTHORIZATION QUEUE SERVICE INSTANCE
            COLLECTION MAP PREPARE OBJECT""");
    private static final Set<String> OF_SESSION = Words.of("""
            SET RESET USE DATABASE BEGIN START COMMIT END ROLLBACK SAVE SAVEPOINT RELEASE BT ET LOCK UNLOCK FLUSH ANALYZE ANALYSE VACUUM
            CHECKPOINT PRINT SHOW HELP EXPLAIN DESCRIBE DESC DISCARD COLLECT""");
    private static final Set<String> OTHER_VERBS = Words.of("""
            INSERT INS UPDATE UPD DELETE DEL MERGE REPLACE COPY LOAD BULK SELECT SEL WITH VALUES TABLE ( GRANT REVOKE DENY GIVE CALL EXEC
            EXECUTE DO DECLARE IF ELSE WHILE RAISERROR THROW WAITFOR DBCC PREPARE DEALLOCATE OPEN CLOSE FETCH COMMENT RENAME
            REFRESH REINDEX CLUSTER REASSIGN SECURITY IMPORT OPTIMIZE REPAIR CHECK CHECKSUM PURGE FLASHBACK AUDIT NOAUDIT ENABLE DISABLE
            BACKUP RESTORE RECONFIGURE LISTEN NOTIFY XA INSTALL UNINSTALL CHANGE MODIFY LOCKING <""");

    private static final Set<String> UNDOING = Words.of("ROLLBACK ABORT GOTO \\IF");
    private static final Set<String> ENDING = Words.of("EXIT QUIT RETURN \\Q \\QUIT .QUIT .EXIT :EXIT :QUIT");

    private OtherStatements() {}

    static boolean isObjectWord(String keyword) {
        return OBJECTS.contains(keyword);
    }

    /** Throws for a first word that starts no statement. */
    static Statement.Other classify(Tokens statement) {
        statement.moveTo(0);
        Token first = statement.peek();
        boolean transactional = !statement.in(Dialect.MYSQL) && !statement.in(Dialect.ORACLE);
        String word = (first.is(CLIENT_COMMAND) ? first.text() : first.key()).toUpperCase(Locale.ROOT);
        if (UNDOING.contains(word) && (transactional || !word.equals("ROLLBACK"))) {
            return new Statement.Other(word, false, "", Statement.Flow.UNDOES);
        } else if (ENDING.contains(word)) {
            return new Statement.Other(word, true, "", Statement.Flow.ENDS);
        } else if (first.is(CLIENT_COMMAND)) {
            // One that runs another file or a procedure does more than steer the client.
            return new Statement.Other(
                    first.text(),
                    !word.matches("@|START|SOURCE|EXEC(UTE)?|\\\\(I|IR|COPY|GEXEC|INCLUDE.*)?|:R|\\.RUN|\\.IF|\\.GOTO"),
                    first.value(),
                    Statement.Flow.NONE);
        } else if (first.is("BEGIN") && statement.in(Dialect.ORACLE)) {
            return new Statement.Other("BEGIN", false);
        } else if (first.is("USE") || first.is("DATABASE")) {
            return new Statement.Other(first.key(), true, statement.peek(1).value(), Statement.Flow.NONE);
        } else if (statement.isAny(OF_SESSION) || statement.is("SELECT", "PG_CATALOG", ".", "SET_CONFIG")) {
            return new Statement.Other(first.key(), true);
        } else if (statement.isAny(OTHER_VERBS) || first.key().startsWith("SP_")) {
            return new Statement.Other(first.key(), false);
        }
        throw statement.expected("a statement");
    }
}
