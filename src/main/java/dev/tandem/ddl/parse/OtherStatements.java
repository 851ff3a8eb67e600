package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Dialect;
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
            SET RESET USE DATABASE BEGIN START COMMIT END ROLLBACK ABORT SAVEPOINT RELEASE BT ET LOCK UNLOCK FLUSH ANALYZE ANALYSE VACUUM
            CHECKPOINT PRINT SHOW HELP EXPLAIN DESCRIBE DESC DISCARD COLLECT""");
    private static final Set<String> OTHER_VERBS = Words.of("""
            INSERT INS UPDATE UPD DELETE DEL MERGE REPLACE COPY LOAD BULK SELECT SEL WITH VALUES TABLE ( GRANT REVOKE DENY GIVE CALL EXEC
            EXECUTE DO DECLARE IF ELSE WHILE RETURN RAISERROR THROW GOTO WAITFOR DBCC PREPARE DEALLOCATE OPEN CLOSE FETCH COMMENT RENAME
            REFRESH REINDEX CLUSTER REASSIGN SECURITY IMPORT OPTIMIZE REPAIR CHECK CHECKSUM PURGE FLASHBACK AUDIT NOAUDIT ENABLE DISABLE
            BACKUP RESTORE RECONFIGURE LISTEN NOTIFY XA INSTALL UNINSTALL CHANGE MODIFY LOCKING <""");

    private OtherStatements() {}

    static boolean isObjectWord(String keyword) {
        return OBJECTS.contains(keyword);
    }

    /** Throws for a first word that starts no statement. */
    static Statement.Other classify(Tokens statement) {
        statement.moveTo(0);
        Token first = statement.peek();
        if (first.is(CLIENT_COMMAND)) {
            // One that runs another file or a procedure does more than steer the client.
            return new Statement.Other(
                    first.text(),
                    !first.text().matches("@|START|SOURCE|EXEC(UTE)?|\\\\(i|ir|copy|include.*)?|:r|(?i)\\.run"));
        } else if (first.is("BEGIN") && statement.in(Dialect.ORACLE)) {
            return new Statement.Other("BEGIN", false);
        } else if (first.is("USE") || first.is("DATABASE")) {
            return new Statement.Other(first.key(), true, statement.peek(1).value());
        } else if (statement.isAny(OF_SESSION) || statement.is("SELECT", "PG_CATALOG", ".", "SET_CONFIG")) {
            return new Statement.Other(first.key(), true);
        } else if (statement.isAny(OTHER_VERBS) || first.key().startsWith("SP_")) {
            return new Statement.Other(first.key(), false);
        }
        throw statement.expected("a statement");
    }
}
