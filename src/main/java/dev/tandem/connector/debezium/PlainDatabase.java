package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Dialect;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One schema of a database that Tandem knows through JDBC alone, and the connections to it. */
final class PlainDatabase implements AutoCloseable {
    static final String HEARTBEAT = "tandem_heartbeat";

    private final NodeSettings node;
    private final Engines engines;
    private final List<Link> open = new ArrayList<>();
    private @Nullable Link control;
    private boolean closed;

    PlainDatabase(Engines engines) {
        this.node = engines.node();
        this.engines = engines;
    }

    synchronized Link control() {
        if (control == null) {
            control = open();
        }
        return control;
    }

    synchronized Link open() {
        Properties properties = new Properties();
        Optional.ofNullable(node.user()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(node.password()).ifPresent(password -> properties.put("password", password));
        if (closed) {
            throw TandemException.temporary("STOPPING", "the job is stopping");
        }
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, engines.loader())) {
                if (driver.acceptsURL(node.url())) {
                    Link link =
                            new Link(driver.connect(node.url(), properties), error -> explain(kindOf(error), error));
                    open.removeIf(Link::isClosed);
                    open.add(link);
                    return link;
                }
            }
        } catch (SQLException e) {
            throw explain(DatabaseException.Kind.UNAVAILABLE, e);
        }
        throw TandemException.refused(
                "BAD_CONFIGURATION",
                "no JDBC driver takes nodes." + node + ".url; put its jar into the folder that nodes." + node
                        + ".plugin-dir names");
    }

    /** By the standard's classes of SQLSTATE. */
    private static DatabaseException.Kind kindOf(SQLException error) {
        String state = String.valueOf(error.getSQLState());
        return state.startsWith("40")
                ? DatabaseException.Kind.CONTENTION
                : state.matches("(22|42|S0).*") ? DatabaseException.Kind.STRUCTURE : DatabaseException.Kind.UNAVAILABLE;
    }

    private DatabaseException explain(DatabaseException.Kind kind, SQLException error) {
        return new DatabaseException(
                kind,
                "DATABASE_ERROR",
                node.name(),
                engines.withoutSecrets(String.valueOf(error.getMessage())),
                new SQLException("", error.getSQLState()));
    }

    /** The connection's own schema, or its database where the server has no schemas. */
    String schema() {
        String schema = control()
                .call(connection -> Optional.ofNullable(connection.getSchema())
                        .orElse(requireNonNullElse(connection.getCatalog(), "")));
        if (schema.isEmpty()) {
            throw TandemException.refused("BAD_CONFIGURATION", "nodes." + node + ".url names no database; add it");
        }
        return schema;
    }

    String quoted(String name) {
        String quote = control().call(connection -> connection.getMetaData().getIdentifierQuoteString());
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String product() {
        return control().call(connection -> connection.getMetaData().getDatabaseProductName());
    }

    /** The tables as they are now. */
    List<Structure> tables(Optional<Dialect> dialect) {
        return control().call(connection -> {
            List<String> names = new ArrayList<>();
            try (ResultSet tables = connection
                    .getMetaData()
                    .getTables(connection.getCatalog(), connection.getSchema(), "%", new String[] {"TABLE"})) {
                while (tables.next()) {
                    names.add(tables.getString("TABLE_NAME"));
                }
            }
            List<Structure> found = new ArrayList<>();
            for (String name : names) {
                found.add(table(connection, name, dialect));
            }
            return found;
        });
    }

    private static Structure table(Connection connection, String name, Optional<Dialect> dialect) throws SQLException {
        List<TableShape.Column> columns = new ArrayList<>();
        try (ResultSet column =
                connection.getMetaData().getColumns(connection.getCatalog(), connection.getSchema(), name, "%")) {
            while (column.next()) {
                // The name is taken as a pattern.
                if (column.getString("TABLE_NAME").equals(name)) {
                    columns.add(new TableShape.Column(
                            column.getString("COLUMN_NAME"),
                            PlainTypes.of(
                                    column.getInt("DATA_TYPE"),
                                    column.getString("TYPE_NAME"),
                                    column.getInt("COLUMN_SIZE"),
                                    column.getInt("DECIMAL_DIGITS"),
                                    dialect)));
                }
            }
        }
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet part =
                connection.getMetaData().getPrimaryKeys(connection.getCatalog(), connection.getSchema(), name)) {
            while (part.next()) {
                key.put(part.getInt("KEY_SEQ"), part.getString("COLUMN_NAME"));
            }
        }
        return new Structure(name, columns, List.copyOf(key.values()));
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.stream().filter(link -> !link.isClosed()).forEach(Link::abort);
    }
}
