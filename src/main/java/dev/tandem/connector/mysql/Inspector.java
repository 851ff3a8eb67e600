package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.jdbc.Link;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Stride;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a node's unmet prerequisites, each with its fix. It needs nothing of Tandem's to be installed. */
final class Inspector implements Inspection.RoleFixes {
    private static final Pattern GRANT = Pattern.compile("GRANT (.*?) ON (\\*|`(.*?)`)\\.\\* TO .*");
    private static final List<String> TO_READ = List.of("SELECT", "LOCK TABLES", "SHOW VIEW", "TRIGGER");
    private static final List<String> TO_WRITE = List.of(
            "SELECT",
            "INSERT",
            "UPDATE",
            "DELETE",
            "CREATE",
            "DROP",
            "ALTER",
            "INDEX",
            "REFERENCES",
            "TRIGGER",
            "CREATE TEMPORARY TABLES",
            "CREATE VIEW",
            "SHOW VIEW");
    private static final List<String> FOR_STATE =
            List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "INDEX");

    private final MySqlNode node;
    private final Link link;
    private final Server server;
    private final String account;
    private final Map<String, String> settings = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    Inspector(MySqlNode node) {
        this.node = node;
        this.link = node.control();
        this.server = node.server();
        String user = link.one(String.class, "SELECT current_user()");
        this.account = Quote.text(user.substring(0, user.lastIndexOf('@'))) + "@"
                + Quote.text(user.substring(user.lastIndexOf('@') + 1));
        link.jdbc().query("SHOW GLOBAL VARIABLES", row -> {
            settings.put(row.getString(1), row.getString(2));
        });
    }

    Inspection inspect(boolean readFrom, boolean writtenTo) {
        if (!(server.isMariaDb() ? server.isAtLeast(10, 6) : server.isAtLeast(8, 0, 19))) {
            add(
                    "OLD_SERVER",
                    "version " + server.version() + " is too old",
                    "upgrade to MySQL 8.0.19, MariaDB 10.6 or later");
        }
        if (setting("read_only").equals("ON")) {
            add("STANDBY", "the server is read-only", "point nodes." + node.name() + ".url at the primary");
        }
        if (server.database().equals("tandem")) {
            add(
                    "BAD_CONFIGURATION",
                    "the database tandem holds Tandem's own state",
                    "name another one in nodes." + node.name() + ".url");
        }
        requirePrivileges("tandem", FOR_STATE);
        requirePrivileges(
                server.database(),
                Stream.concat(
                                readFrom ? TO_READ.stream() : Stream.empty(),
                                writtenTo ? TO_WRITE.stream() : Stream.empty())
                        .distinct()
                        .toList());
        if (readFrom) {
            checkCapture();
        }
        Selection selection = new Selection(node.job(), Set.copyOf(new LiveCatalog(link, server).names())::contains);
        if (writtenTo) {
            checkTriggers(selection);
        }
        String product = server.isMariaDb() ? "MariaDB" : "MySQL";
        return new Inspection(
                findings,
                String.join(
                        " ",
                        setting("server_uuid"),
                        setting("hostname"),
                        setting("port"),
                        setting("datadir"),
                        server.database()),
                product,
                account,
                Set.of(),
                Map.of(),
                this,
                product,
                true,
                Optional.of(new Stride(
                        Long.parseLong(setting("auto_increment_increment")),
                        Long.parseLong(setting("auto_increment_offset")))),
                link
                        .texts(
                                "SELECT table_name FROM information_schema.columns WHERE table_schema = database() AND extra LIKE '%auto_increment%'")
                        .stream()
                        .filter(selection::includes)
                        .toList());
    }

    private String setting(String name) {
        return requireNonNullElse(settings.get(name), "");
    }

    private void checkCapture() {
        if (!setting("log_bin").equals("ON")) {
            add(
                    "BINLOG",
                    "the binary log is off",
                    "set log_bin in the server's configuration, then restart the server");
        }
        requireSetting("binlog_format", "ROW");
        requireSetting("binlog_row_image", "FULL");
        requireSetting("binlog_row_metadata", "FULL");
        requireSetting("binlog_row_value_options", "");
        requireSetting("binlog_order_commits", "ON");
        if (node.job().node(node.name()).debezium() != null) {
            requireSetting("binlog_alter_two_phase", "OFF");
        }
        if (!server.isMariaDb() && !setting("gtid_mode").equals("ON")) {
            add(
                    "BINLOG",
                    "gtid_mode is " + setting("gtid_mode") + ", but a position that survives a failover needs ON",
                    "set gtid_mode and enforce_gtid_consistency to ON in the server's configuration, then restart the server");
        }
        if (requirePrivileges(
                "", List.of("REPLICATION SLAVE", server.isMariaDb() ? "BINLOG MONITOR" : "REPLICATION CLIENT"))) {
            link.jdbc()
                    .query(
                            !server.isMariaDb() && server.isAtLeast(8, 2)
                                    ? "SHOW BINARY LOG STATUS"
                                    : "SHOW MASTER STATUS",
                            row -> {
                                checkFilters(row.getString("Binlog_Do_DB"), row.getString("Binlog_Ignore_DB"));
                            });
        }
    }

    private void checkFilters(String only, String ignored) {
        Stream.of("tandem", server.database())
                .filter(database -> only.isEmpty()
                        ? List.of(ignored.split(",", -1)).contains(database)
                        : !List.of(only.split(",", -1)).contains(database))
                .forEach(database -> add(
                        "BINLOG",
                        "the binary log leaves out database " + database,
                        "correct binlog-do-db and binlog-ignore-db, then restart the server"));
    }

    /** A setting that this product or version lacks is no obstacle. */
    private void requireSetting(String name, String value) {
        if (settings.containsKey(name) && !setting(name).equalsIgnoreCase(value)) {
            String sql = "SET GLOBAL " + name + " = " + Quote.text(value);
            findings.add(new Finding(
                    node.name(),
                    "BINLOG",
                    name + " is " + setting(name) + ", with which changes would be missed",
                    "run " + sql + ", keep that in the server's configuration, and have the application reconnect",
                    List.of(sql)));
        }
    }

    /** The empty database is the whole server. Returns whether the user has them all. */
    private boolean requirePrivileges(String database, List<String> needed) {
        Set<String> granted = link.texts("SHOW GRANTS").stream()
                .map(GRANT::matcher)
                .filter(grant -> grant.matches() && (grant.group(3) == null || covers(grant.group(3), database)))
                .flatMap(grant -> Stream.of(grant.group(1).split(", ?", -1)))
                .collect(Collectors.toSet());
        List<String> missing = granted.contains("ALL PRIVILEGES")
                ? List.of()
                : needed.stream()
                        .filter(privilege -> !granted.contains(privilege))
                        .toList();
        if (!missing.isEmpty()) {
            String where = database.isEmpty() ? "*.*" : Quote.name(database) + ".*";
            String sql = "GRANT " + String.join(", ", missing) + " ON " + where + " TO " + account;
            findings.add(new Finding(
                    node.name(),
                    "NO_PRIVILEGE",
                    account + " lacks privileges on " + where,
                    "run " + sql,
                    List.of(sql)));
        }
        return missing.isEmpty();
    }

    private static boolean covers(String pattern, String database) {
        String regex = Pattern.compile("\\\\?.")
                .matcher(pattern)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group().equals("%")
                                ? ".*"
                                : part.group().equals("_")
                                        ? "."
                                        : Pattern.quote(part.group()
                                                .substring(part.group().length() - 1))));
        return !database.isEmpty() && database.matches(regex);
    }

    private void checkTriggers(Selection selection) {
        Trigger.on(link, List.of()).stream()
                .filter(trigger -> selection.includes(trigger.table()) && trigger.firesForTandem())
                .forEach(trigger -> findings.add(new Finding(
                        node.name(),
                        "TRIGGER_FIRES",
                        trigger.problem(),
                        Trigger.FIX + " ('tandem check --sql' prints the statements)",
                        trigger.guarding())));
    }

    private void add(String code, String problem, String fix) {
        findings.add(new Finding(node.name(), code, problem, fix, List.of()));
    }

    @Override
    public Finding missing(String role) {
        return notGranted(role);
    }

    @Override
    public Finding notGranted(String role) {
        throw new IllegalStateException("MySQL's tables have no owners");
    }
}
