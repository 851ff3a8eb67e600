package dev.tandem.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.NodeSettings;
import dev.tandem.config.ValueSettings;
import dev.tandem.model.Dialect;
import dev.tandem.model.Row;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A database that Tandem knows through its JDBC driver alone, and the connections to it. */
public final class PlainDatabase implements AutoCloseable {
    /** {@code required} are the columns that take no NULL. */
    public record Described(Structure structure, boolean isView, Set<String> required) {}

    private static final int ROWS_AT_ONCE = 1000;
    private static final Pattern SECRET_IN_URL = Pattern.compile("(?i)(?:password|pwd|secret|token)=([^;&,]+)");

    private final NodeSettings node;
    private final Supplier<List<ClassLoader>> loaders;
    private final UnaryOperator<String> withoutSecrets;
    private final Links links = new Links();
    private @Nullable Link control;
    private @Nullable String quote;

    /** The first of the loaders that has a driver for the URL counts. */
    public PlainDatabase(NodeSettings node, Supplier<List<ClassLoader>> loaders, UnaryOperator<String> withoutSecrets) {
        this.node = node;
        this.loaders = loaders;
        this.withoutSecrets = withoutSecrets;
    }

    /** With a driver from the node's plug-in folder, or else one of Tandem's own. */
    public PlainDatabase(NodeSettings node) {
        this(
                node,
                () -> List.of(Plugins.apart(node.name(), node.plugins()), PlainDatabase.class.getClassLoader()),
                text -> Stream.concat(
                                Stream.of(node.url(), requireNonNullElse(node.password(), "")),
                                SECRET_IN_URL.matcher(node.url()).results().map(found -> found.group(1)))
                        .filter(secret -> !secret.isEmpty())
                        .reduce(text, (shown, secret) -> shown.replace(secret, "***")));
    }

    public synchronized Link control() {
        if (control == null) {
            control = open();
        }
        return control;
    }

    public Link open() {
        Properties properties = new Properties();
        Optional.ofNullable(node.user()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(node.password()).ifPresent(password -> properties.put("password", password));
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        try {
            for (ClassLoader loader : loaders.get()) {
                thread.setContextClassLoader(loader);
                for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                    if (driver.acceptsURL(node.url())) {
                        return links.track(new Link(
                                driver.connect(node.url(), properties), error -> explain(kindOf(error), error)));
                    }
                }
            }
        } catch (SQLException e) {
            throw explain(DatabaseException.Kind.UNAVAILABLE, e);
        } finally {
            thread.setContextClassLoader(own);
        }
        throw TandemException.refused(
                "BAD_CONFIGURATION",
                "no JDBC driver takes nodes." + node
                        + ".url; correct it, or put the driver's jar into the folder that plugin-dir names");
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
                StringUtils.abbreviate(
                        withoutSecrets
                                .apply(String.valueOf(error.getMessage()))
                                .lines()
                                .findFirst()
                                .orElse(""),
                        500),
                new SQLException("", error.getSQLState()));
    }

    /** The connection's own schema, or its database where the server has no schemas; empty if it has neither. */
    public String schema() {
        return control()
                .call(connection -> Optional.ofNullable(connection.getSchema())
                        .orElse(requireNonNullElse(connection.getCatalog(), "")));
    }

    public List<String> schemas() {
        return control().call(connection -> texts(connection.getMetaData().getSchemas(), "TABLE_SCHEM"));
    }

    private static List<String> texts(ResultSet result, String column) throws SQLException {
        try (ResultSet rows = result) {
            List<String> texts = new ArrayList<>();
            while (rows.next()) {
                texts.add(rows.getString(column));
            }
            return texts;
        }
    }

    public synchronized String quoted(String name) {
        if (quote == null) {
            quote = control().call(connection -> connection.getMetaData().getIdentifierQuoteString());
        }
        return quote + name.replace(quote, quote + quote) + quote;
    }

    public String product() {
        return control().call(connection -> connection.getMetaData().getDatabaseProductName());
    }

    /** Those of the connection's own schema. */
    public List<Structure> tables(Optional<Dialect> dialect) {
        return describe(null, name -> true, dialect).stream()
                .filter(table -> !table.isView())
                .map(Described::structure)
                .toList();
    }

    /** The wanted tables and views of a schema, or without one of the connection's own, as they are now. */
    public List<Described> describe(@Nullable String schema, Predicate<String> wanted, Optional<Dialect> dialect) {
        return control().call(connection -> {
            String within = schema == null ? connection.getSchema() : schema;
            List<Described> found = new ArrayList<>();
            for (String type : List.of("TABLE", "VIEW")) {
                for (String name : texts(
                        connection.getMetaData().getTables(connection.getCatalog(), within, "%", new String[] {type}),
                        "TABLE_NAME")) {
                    if (wanted.test(name)) {
                        found.add(table(connection, within, name, type.equals("VIEW"), dialect));
                    }
                }
            }
            return found;
        });
    }

    private static Described table(
            Connection connection, @Nullable String schema, String name, boolean isView, Optional<Dialect> dialect)
            throws SQLException {
        DatabaseMetaData server = connection.getMetaData();
        boolean untyped = server.getDatabaseProductName().equals("SQLite");
        List<TableShape.Column> columns = new ArrayList<>();
        Set<String> required = new HashSet<>();
        try (ResultSet column = server.getColumns(connection.getCatalog(), schema, name, "%")) {
            while (column.next()) {
                // The name is taken as a pattern.
                if (column.getString("TABLE_NAME").equals(name)) {
                    String own = column.getString("COLUMN_NAME");
                    int type = column.getInt("DATA_TYPE");
                    String typeName = column.getString("TYPE_NAME");
                    columns.add(new TableShape.Column(
                            own,
                            untyped
                                    ? JdbcTypes.byAffinity(typeName)
                                    : JdbcTypes.of(
                                            type,
                                            typeName,
                                            column.getInt("COLUMN_SIZE"),
                                            column.getInt("DECIMAL_DIGITS"),
                                            dialect)));
                    required.addAll(
                            column.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls ? Set.of(own) : Set.of());
                }
            }
        }
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet part = server.getPrimaryKeys(connection.getCatalog(), schema, name)) {
            while (part.next()) {
                key.put(part.getInt("KEY_SEQ"), part.getString("COLUMN_NAME"));
            }
        }
        return new Described(new Structure(name, columns, List.copyOf(key.values())), isView, required);
    }

    /** {@code from} is all that follows that word. */
    public Snapshot.Lines read(Link link, List<TableShape.Column> columns, String from, ValueSettings values) {
        return query(
                link,
                columns.stream()
                        .map(column -> quoted(column.name()))
                        .collect(joining(", ", "SELECT ", " FROM " + from)),
                columns,
                values);
    }

    Snapshot.Lines query(Link link, String query, List<TableShape.Column> columns, ValueSettings values) {
        ResultSet rows = link.call(connection -> {
            java.sql.Statement statement = connection.createStatement();
            statement.setFetchSize(ROWS_AT_ONCE);
            return statement.executeQuery(query);
        });
        return () -> link.call(connection -> rows.next())
                ? TextLines.line(link.call(connection -> row(rows, columns, values)))
                : null;
    }

    private static Row row(ResultSet rows, List<TableShape.Column> columns, ValueSettings values) throws SQLException {
        Row.Builder row = new Row.Builder(256);
        for (int place = 0; place < columns.size(); place++) {
            row.add(JdbcTypes.read(rows, place + 1, columns.get(place), values));
        }
        return row.build();
    }

    @Override
    public void close() {
        links.cutAll();
    }
}
