package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.Links;
import dev.tandem.jdbc.Watchdog;
import dev.tandem.jdbc.WatchedSockets;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Feed;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;

/** Opens a job's connections to one node, all with the same settings, and can cut them all. */
final class Connections {
    static final String SEARCH_PATH = "pg_catalog, pg_temp";

    /** Values travel as text, so both ends must print and read them alike whatever the servers' defaults are. */
    static final String PRINTING = """
            SET standard_conforming_strings = on; SET DateStyle = 'ISO, MDY'; SET IntervalStyle = postgres; SET TimeZone = 'UTC';
            SET extra_float_digits = 3; SET bytea_output = hex; SET lc_monetary = 'C'; SET array_nulls = on; SET xmloption = content""";

    private static final String SESSION = """
            SET search_path = %s; %s;
            SET quote_all_identifiers = off; SET row_security = off; SET jit = off; SET client_min_messages = error;
            SET default_transaction_isolation = 'read committed'; SET default_transaction_read_only = off;
            SET statement_timeout = 0; SET lock_timeout = 0; SET idle_session_timeout = 0; SET idle_in_transaction_session_timeout = 0;
            SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'transaction_timeout'""".formatted(SEARCH_PATH, PRINTING);

    private static final int LOGIN_SECONDS = 10;

    private final NodeSettings node;
    private final String job;
    private final String address;
    private final Links links = new Links();

    Connections(NodeSettings node, String job) {
        this.node = node;
        this.job = job;
        Properties parsed = Driver.parseURL(node.url(), null);
        if (parsed == null || parsed.getProperty("PGHOST").contains("@")) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "nodes." + node
                            + ".url is not a PostgreSQL URL; write it as jdbc:postgresql://host:5432/database, with user and password as keys of their own");
        }
        address = parsed.getProperty("PGHOST") + ":" + parsed.getProperty("PGPORT");
    }

    String address() {
        return address;
    }

    Link open() {
        return connect(properties());
    }

    Link openForReplication() {
        Properties properties = properties();
        PGProperty.REPLICATION.set(properties, "database");
        PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
        return connect(properties);
    }

    /** The address only names the server: the reader connects with the node's URL. */
    Feed.Access access(String slot) {
        Properties parsed = requireNonNull(Driver.parseURL(node.url(), null));
        return new Feed.Access(
                parsed.getProperty("PGHOST").replaceFirst(",.*", ""),
                Integer.parseInt(parsed.getProperty("PGPORT").replaceFirst(",.*", "")),
                parsed.getProperty("PGDBNAME"),
                "",
                SESSION,
                slot);
    }

    DataSource dataSource() {
        return Link.dataSource(() -> watched(properties()));
    }

    private Properties properties() {
        Properties properties = new Properties();
        PGProperty.USER.set(properties, node.user());
        PGProperty.PASSWORD.set(properties, node.password());
        PGProperty.APPLICATION_NAME.set(properties, "tandem " + job);
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "14");
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        PGProperty.CONNECT_TIMEOUT.set(properties, LOGIN_SECONDS);
        PGProperty.LOGIN_TIMEOUT.set(properties, LOGIN_SECONDS);
        PGProperty.SOCKET_FACTORY.set(properties, WatchedSockets.class.getName());
        PGProperty.REWRITE_BATCHED_INSERTS.set(properties, true);
        return properties;
    }

    private Link connect(Properties properties) {
        Link link = watched(properties);
        link.execute(SESSION);
        // An owner's code could put a statement of its own under the name of one that the driver has prepared.
        link.call(open -> {
            open.unwrap(PGConnection.class).setPrepareThreshold(0);
            return true;
        });
        return link;
    }

    private Link watched(Properties properties) {
        return Watchdog.of(node, new PostgresSessions())
                .open(
                        links,
                        () -> logIn(properties),
                        () -> logIn(properties()),
                        error -> Errors.ofStatement(node.name(), error));
    }

    private Connection logIn(Properties properties) {
        try {
            return requireNonNull(new Driver().connect(node.url(), properties));
        } catch (SQLException e) {
            throw Errors.ofLogin(node.name(), address, e);
        }
    }

    Links links() {
        return links;
    }

    void cutAll() {
        links.cutAll();
    }
}
