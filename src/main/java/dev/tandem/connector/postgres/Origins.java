package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.DatabaseException;
import java.util.Set;

/**
 * The replication origin by which a server drops a two-way job's own rows from the log that it sends, before it has decoded them.
 * It can only drop every origin's rows or none, so this is used while no other origin can write to the database.
 */
final class Origins {
    /** Origins belong to the whole server. Those of subscriptions and of other jobs tell by their names where they write. */
    private static final String ANOTHER = """
            EXISTS (SELECT FROM pg_replication_origin, pg_database d
                    WHERE datname = current_database() AND roname <> %s
                      AND NOT (roname LIKE 'tandem.%%' AND split_part(roname, '.', 2) <> d.oid::text)
                      AND NOT EXISTS (SELECT FROM pg_subscription s WHERE split_part(roname, '_', 2) = s.oid::text AND roname LIKE 'pg\\_%%' AND subdbid <> d.oid))""";
    /** Too many origins are active, an earlier session still has ours, or the job's role may not use one. */
    private static final Set<String> NOT_TO_BE_HAD = Set.of("53400", "55000", "55006", "42710", Errors.NO_PRIVILEGE);

    private final String name;

    Origins(String job) {
        this.name = "(SELECT format('tandem.%s.%s', oid, " + Quote.text(job)
                + ") FROM pg_database WHERE datname = current_database())";
    }

    /** A condition: whether an origin besides ours can write to this database. */
    String another() {
        return ANOTHER.formatted(name);
    }

    String ours() {
        return "EXISTS (SELECT FROM pg_replication_origin WHERE roname = " + name + ")";
    }

    /** Call outside a transaction. False if the session goes on without an origin. */
    boolean trySetUp(Link link) {
        try {
            // Other jobs here must be able to read our rows, and to drop their own.
            if (!link.one(
                    Boolean.class,
                    "SELECT current_setting('server_version_num')::int >= 160000 AND (SELECT count(*) FROM tandem.capture) = 1 AND NOT "
                            + another())) {
                return false;
            }
            link.execute("SELECT pg_replication_origin_create(" + name + ") WHERE NOT " + ours());
            if (!link.one(
                    Boolean.class,
                    "SELECT has_function_privilege('pg_replication_origin_session_reset()', 'EXECUTE')"
                            + " AND has_function_privilege('pg_replication_origin_xact_setup(pg_lsn, timestamptz)', 'EXECUTE')")) {
                return false;
            }
            link.execute(enter() + leave());
            return true;
        } catch (DatabaseException e) {
            if (!NOT_TO_BE_HAD.contains(e.sqlState())) {
                throw e;
            }
            return false;
        }
    }

    String enter() {
        return "SELECT pg_replication_origin_session_setup(" + name + ");";
    }

    /** Without it, other readers would see the session's first commit time on every transaction. */
    String stamp() {
        return "SELECT pg_replication_origin_xact_setup('0/0', clock_timestamp());";
    }

    String leave() {
        return "SELECT pg_replication_origin_session_reset();";
    }

    String drop() {
        return "SELECT pg_replication_origin_drop(" + name + ")";
    }
}
