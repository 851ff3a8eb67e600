package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;

import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;

/**
 * Opens the PostgreSQL connector's connections with the node's own URL and session settings. They show no tables in the
 * catalog: the connector would read yesterday's rows by today's types, keys and defaults, and now goes by the log's.
 */
public final class PostgresConnections implements JdbcConnection.ConnectionFactory {
    static final String URL = "tandem.url";
    static final String SESSION = "tandem.session";

    /** Each takes the table's name as its third argument. */
    private static final Set<String> ABOUT_A_TABLE =
            Set.of("getTables", "getColumns", "getPrimaryKeys", "getIndexInfo");

    private static final String NO_TABLE = "tandem shows no table";

    @Override
    public Connection connect(JdbcConfiguration settings) throws SQLException {
        Properties properties = settings.asProperties();
        properties.remove("port");
        Connection connection = requireNonNull(new Driver().connect(settings.getString(URL), properties));
        try (Statement statement = connection.createStatement()) {
            statement.execute(settings.getString(SESSION));
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        DatabaseMetaData real = connection.getMetaData();
        Object catalog = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DatabaseMetaData.class}, (proxy, method, arguments) -> {
                    if (ABOUT_A_TABLE.contains(method.getName())) {
                        arguments[2] = NO_TABLE;
                    }
                    return call(real, method, arguments);
                });
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {BaseConnection.class},
                (proxy, method, arguments) ->
                        method.getName().equals("getMetaData") ? catalog : call(connection, method, arguments));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
