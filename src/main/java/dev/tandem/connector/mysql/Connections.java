package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.Links;
import dev.tandem.jdbc.Watchdog;
import dev.tandem.jdbc.WatchedSockets;
import dev.tandem.model.TandemException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** Opens a job's connections to one node, all with the same settings, and can cut them all. */
final class Connections {
    /** Takes what any MySQL table can hold, such as a zero date or the key 0, and refuses all else. */
    static final String STRICT_MODE =
            "STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION";

    static final int LOGIN_MILLIS = 10_000;
    /** The most that a server on Windows takes. */
    static final int PATIENT_SECONDS = 2_147_483;

    /** Values travel as text, so both ends must print and read them alike whatever the servers' defaults are. */
    static final String PRINTING =
            "SET NAMES utf8mb4 COLLATE utf8mb4_bin, sql_mode = '" + STRICT_MODE + "', time_zone = '+00:00'";

    private static final String SESSION = """
            %s, autocommit = 1, completion_type = 0,
                sql_safe_updates = 0, sql_auto_is_null = 0, sql_select_limit = 18446744073709551615, sql_quote_show_create = 1,
                unique_checks = 1, wait_timeout = %d, net_write_timeout = 3600, lock_wait_timeout = 1, innodb_lock_wait_timeout = 1
                /*!80000 , information_schema_stats_expiry = 0, max_execution_time = 0 */ /*M! , max_statement_time = 0 */;
            SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE""".formatted(PRINTING, PATIENT_SECONDS);

    private final NodeSettings node;
    private final String url;
    private final Properties properties = new Properties();
    private final Links links = new Links();

    Connections(NodeSettings node, String job) {
        this.node = node;
        this.url = node.url()
                .replaceFirst("^jdbc:mysql:", "jdbc:mariadb:")
                .replaceAll("(?i)(?<=[?&])sslMode=preferred", "preferTls=true");
        properties.putAll(Map.of(
                "connectTimeout",
                Integer.toString(LOGIN_MILLIS),
                "allowMultiQueries",
                "true",
                "allowLocalInfile",
                "false",
                "allowPublicKeyRetrieval",
                "true",
                "tinyInt1isBit",
                "false",
                "tcpKeepAlive",
                "true",
                "useBulkStmtsForInserts",
                "false",
                "connectionAttributes",
                "program_name:tandem " + job));
        properties.put("socketFactory", WatchedSockets.class.getName());
        Optional.ofNullable(node.user()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(node.password()).ifPresent(password -> properties.put("password", password));
        if (!url.matches("(?i).*[?&](sslMode|useSsl)=.*")) {
            properties.put("sslMode", "trust");
        }
        Configuration parsed = configuration();
        if (parsed.database() == null
                || parsed.addresses().size() != 1
                || parsed.addresses().get(0).host == null
                || parsed.addresses().get(0).host.contains("@")) {
            throw badUrl();
        }
    }

    private TandemException badUrl() {
        return TandemException.refused(
                "BAD_CONFIGURATION",
                "nodes." + node
                        + ".url is not a MySQL URL with one host and a database; write it as jdbc:mysql://host:3306/database, with user and password as keys of their own");
    }

    synchronized Configuration configuration() {
        try {
            Properties copy = new Properties();
            copy.putAll(properties);
            return requireNonNull(Configuration.parse(url, copy));
        } catch (SQLException | IllegalArgumentException e) {
            throw badUrl();
        }
    }

    String node() {
        return node.name();
    }

    String database() {
        return configuration().database();
    }

    Link open() {
        return open(false);
    }

    /** One that may run LOAD DATA LOCAL. The driver only ever sends the stream that the statement was given. */
    Link openForLoading() {
        return open(true);
    }

    private Link open(boolean loads) {
        Link link = watched(loads);
        link.execute(SESSION);
        return link;
    }

    private Link watched(boolean loads) {
        return Watchdog.of(node, new MySqlSessions())
                .open(
                        links,
                        () -> connect(loads),
                        () -> connect(false),
                        error -> Errors.ofStatement(node.name(), error));
    }

    /** Unless the URL decides, TLS is used where the server offers it, as MySQL's own clients do. */
    private Connection connect(boolean loads) {
        Configuration configuration =
                loads ? configuration().toBuilder().allowLocalInfile(true).build() : configuration();
        try {
            return Driver.connect(configuration);
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).contains("ssl not enabled in the server") && giveUpTls(configuration)) {
                return connect(loads);
            }
            throw Errors.ofLogin(
                    node.name(),
                    configuration.addresses().get(0).host + ":"
                            + configuration.addresses().get(0).port,
                    e);
        }
    }

    /** Another thread may have given it up meanwhile. */
    private synchronized boolean giveUpTls(Configuration tried) {
        properties.remove("sslMode");
        return configuration().sslMode() != tried.sslMode();
    }

    DataSource dataSource() {
        return Link.dataSource(() -> watched(false));
    }

    void onCut(Runnable cut) {
        links.onCut(cut);
    }

    Links links() {
        return links;
    }

    void cutAll() {
        links.cutAll();
    }
}
