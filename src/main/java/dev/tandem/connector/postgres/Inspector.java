package dev.tandem.connector.postgres;

import dev.tandem.config.JobSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Inspection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds a node's unmet prerequisites, each with its fix. It needs nothing of Tandem's to be installed. */
final class Inspector implements Inspection.RoleFixes {
    private static final int OLDEST_VERSION = 14;

    private final String node;
    private final JobSettings job;
    private final Link link;
    private final String user;
    private final String database;
    private final int version;
    private final List<Finding> findings = new ArrayList<>();

    Inspector(String node, JobSettings job, Link link) {
        this.node = node;
        this.job = job;
        this.link = link;
        user = link.one(String.class, "SELECT session_user");
        database = link.one(String.class, "SELECT current_database()");
        version = link.one(Integer.class, "SELECT current_setting('server_version_num')::int / 10000");
    }

    Inspection inspect(boolean readFrom, boolean writtenTo) {
        require(
                "SELECT " + (version >= OLDEST_VERSION),
                "OLD_SERVER",
                "PostgreSQL " + version + " is too old",
                "upgrade to 14 or later");
        require(
                "SELECT NOT pg_is_in_recovery()",
                "STANDBY",
                "the server is a standby",
                "point nodes." + node + ".url at the primary");
        requireSql(
                "SELECT has_database_privilege(current_database(), 'CREATE') AND has_database_privilege(current_database(), 'TEMP')",
                "NO_PRIVILEGE",
                "role " + user + " may not create schemas and temporary tables in " + database,
                "",
                "GRANT CREATE, TEMPORARY ON DATABASE " + Quote.name(database) + " TO " + Quote.name(user));
        requireSql(
                "SELECT NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'tandem' AND NOT pg_has_role(nspowner, 'USAGE'))",
                "NO_PRIVILEGE",
                "schema tandem belongs to a role other than " + user,
                "",
                grant(schemaOwner()));
        if (readFrom) {
            checkCapture();
        }
        if (writtenTo) {
            checkReplicaRole();
            owners().forEach(this::checkGuard);
        }
        Map<String, Boolean> roles = new HashMap<>();
        link.jdbc().query("SELECT rolname, pg_has_role(oid, 'USAGE') FROM pg_roles", row -> {
            roles.put(row.getString(1), row.getBoolean(2));
        });
        return new Inspection(
                findings,
                link.one(
                        String.class,
                        "SELECT concat_ws(' ', pg_postmaster_start_time(), inet_server_port(), current_database())"),
                link.one(String.class, """
                        SELECT concat_ws(' ', encoding, datcollate, d ->> 'datlocprovider', d ->> 'datlocale', d ->> 'daticulocale',
                                         d ->> 'datcollversion')
                        FROM pg_database, to_jsonb(pg_database) d WHERE datname = current_database()"""),
                user,
                owners(),
                roles,
                this,
                "PostgreSQL",
                version >= 18,
                Optional.empty(),
                countedTables());
    }

    private String schemaOwner() {
        return link.one(
                String.class,
                "SELECT coalesce(min(pg_get_userbyid(nspowner)), '') FROM pg_namespace WHERE nspname = 'tandem'");
    }

    private Set<String> owners() {
        return new TreeSet<>(
                link.texts("""
                SELECT DISTINCT pg_get_userbyid(c.relowner)
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, concat(n.nspname, '.', c.relname) name
                WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^(pg_|information_schema$|tandem$)' AND name ~* ? AND name !~* ?
                  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')""", job.tables().includedRegex(), job.tables().excludedRegex()));
    }

    private List<String> countedTables() {
        return link.texts("""
            SELECT DISTINCT c.relname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
            LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum, concat('public.', c.relname) name
            WHERE c.relnamespace = to_regnamespace('public') AND name ~* ? AND name !~* ?
                AND (a.attidentity <> '' OR pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%')""", job.tables().includedRegex(), job.tables().excludedRegex());
    }

    private void checkCapture() {
        String restart = ", then restart the server";
        requireSql(
                "SELECT current_setting('wal_level') = 'logical'",
                "WAL_LEVEL",
                "wal_level is " + setting("wal_level") + ", but reading changes needs logical",
                restart,
                "ALTER SYSTEM SET wal_level = logical");
        requireSql(
                """
                SELECT bool_or(rolsuper OR rolreplication) FILTER (WHERE rolname = session_user)
                    OR coalesce(bool_or(pg_has_role(oid, 'USAGE')) FILTER (WHERE rolname = 'rds_replication'), false) FROM pg_roles""",
                "NO_PRIVILEGE",
                "role " + user + " lacks the REPLICATION privilege",
                "",
                "ALTER ROLE " + Quote.name(user) + " REPLICATION");
        String hasSlot = "EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = "
                + Quote.text(PostgresCapture.slotName(link, job)) + ")";
        Map.of("max_replication_slots", "pg_replication_slots", "max_wal_senders", "pg_stat_replication")
                .forEach((limit, users) -> requireSql(
                        "SELECT " + hasSlot + " OR count(*) < " + setting(limit) + " FROM " + users,
                        "NO_SLOT",
                        limit + " is used up",
                        restart,
                        "ALTER SYSTEM SET " + limit + " = " + (Integer.parseInt(setting(limit)) + 10)));
        if (!holds("SELECT current_setting('is_superuser')::boolean OR (" + EventTriggers.INSTALLED + ")")) {
            findings.add(new Finding(
                    node,
                    "NO_PRIVILEGE",
                    "only a superuser can install the event triggers that record DDL, and " + user + " is none",
                    "have an administrator run the script from 'tandem check --sql' once",
                    EventTriggers.administratorScript(user)));
        }
    }

    private void checkReplicaRole() {
        boolean grantable = version >= 15;
        requireSql(
                "SELECT current_setting('session_replication_role') = 'replica' OR "
                        + (grantable
                                ? "has_parameter_privilege('session_replication_role', 'SET')"
                                : "current_setting('is_superuser')::boolean"),
                "NO_PRIVILEGE",
                "role " + user + " may not set session_replication_role, which keeps triggers from firing twice",
                "",
                grantable
                        ? "GRANT SET ON PARAMETER session_replication_role TO " + Quote.name(user)
                        : "ALTER ROLE " + Quote.name(user) + " SET session_replication_role = replica");
    }

    /** The function that confines an owner's code is a temporary one, and a superuser can give it to anybody. */
    private void checkGuard(String owner) {
        requireSql(
                "SELECT current_setting('is_superuser')::boolean OR has_database_privilege(" + Quote.text(owner)
                        + ", current_database(), 'TEMP')",
                "NO_PRIVILEGE",
                "role " + owner + " may not own the temporary function in which its code is to run",
                "",
                "GRANT TEMPORARY ON DATABASE " + Quote.name(database) + " TO " + Quote.name(owner));
    }

    @Override
    public Finding missing(String role) {
        return sqlFinding(
                "NO_ROLE",
                "role " + role + " owns tables on the other node but does not exist here",
                ", or name its counterpart under jobs." + job.name() + ".role-map",
                List.of("CREATE ROLE " + Quote.name(role), grant(role)));
    }

    @Override
    public Finding notGranted(String role) {
        return sqlFinding(
                "NO_PRIVILEGE",
                "role " + user + " may not act as " + role + ", which owns tables of the job",
                "",
                List.of(grant(role)));
    }

    private String grant(String role) {
        return "GRANT " + Quote.name(role) + " TO " + Quote.name(user);
    }

    private String setting(String name) {
        return link.one(String.class, "SELECT current_setting(?)", name);
    }

    private boolean holds(String query) {
        return link.one(Boolean.class, query);
    }

    private void require(String query, String code, String problem, String fix) {
        if (!holds(query)) {
            findings.add(new Finding(node, code, problem, fix, List.of()));
        }
    }

    private void requireSql(String query, String code, String problem, String afterwards, String sql) {
        if (!holds(query)) {
            findings.add(sqlFinding(code, problem, afterwards, List.of(sql)));
        }
    }

    private Finding sqlFinding(String code, String problem, String afterwards, List<String> sql) {
        return new Finding(node, code, problem, "run " + String.join("; ", sql) + afterwards, sql);
    }
}
