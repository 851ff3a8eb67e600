package dev.tandem.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.spi.DatabaseException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One connection, whose errors arrive as {@link DatabaseException}. */
public final class Link implements AutoCloseable {
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final int ROWS_AT_ONCE = 1000;

    private final Connection connection;
    private final Function<SQLException, DatabaseException> errors;
    private final JdbcTemplate jdbc;

    public Link(Connection connection, Function<SQLException, DatabaseException> errors) {
        this.connection = connection;
        this.errors = errors;
        this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        jdbc.setExceptionTranslator((task, sql, error) -> {
            throw errors.apply(error);
        });
    }

    /** For a library that opens and closes its own connections. */
    public static DataSource dataSource(Supplier<Link> links) {
        return new AbstractDataSource() {
            @Override
            public Connection getConnection() {
                return links.get().connection;
            }

            @Override
            public Connection getConnection(String user, String password) {
                return getConnection();
            }
        };
    }

    public JdbcTemplate jdbc() {
        return jdbc;
    }

    public <T> T call(Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            throw errors.apply(e);
        }
    }

    /** Runs the text as it is: question marks and braces mean nothing to the driver. */
    public void execute(String sql) {
        call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.execute(sql);
            }
        });
    }

    /** Like {@link #execute}, and returns how many rows the statement matched. */
    public long count(String sql) {
        return call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.executeLargeUpdate(sql);
            }
        });
    }

    /** For a result that may not fit in memory. */
    public void stream(String sql, org.springframework.jdbc.core.RowCallbackHandler rows) {
        jdbc.query(
                open -> {
                    PreparedStatement statement = open.prepareStatement(sql);
                    statement.setFetchSize(ROWS_AT_ONCE);
                    return statement;
                },
                rows);
    }

    public <T> T one(Class<T> type, String sql, @Nullable Object... arguments) {
        return requireNonNull(jdbc.queryForObject(sql, type, arguments));
    }

    public List<String> texts(String sql, @Nullable Object... arguments) {
        return jdbc.query(sql, (row, number) -> row.getString(1), arguments);
    }

    /** Like {@link #execute}, for a query. NULL comes as the empty string. */
    public List<List<String>> rows(String sql) {
        return call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                ResultSet result = statement.executeQuery(sql);
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int place = 1; place <= result.getMetaData().getColumnCount(); place++) {
                        row.add(requireNonNullElse(result.getString(place), ""));
                    }
                    rows.add(row);
                }
                return rows;
            }
        });
    }

    /** Describes one column of a result. */
    public interface ColumnReader<T> {
        T read(ResultSet result, int place) throws SQLException;
    }

    /** Like {@link #execute}, for a query of which only the columns matter. */
    public <T> List<T> columns(String sql, ColumnReader<T> reader) {
        return call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                ResultSet result = statement.executeQuery(sql);
                List<T> columns = new ArrayList<>();
                for (int place = 1; place <= result.getMetaData().getColumnCount(); place++) {
                    columns.add(reader.read(result, place));
                }
                return columns;
            }
        });
    }

    public long number(String sql) {
        return Long.parseLong(rows(sql).get(0).get(0));
    }

    /** Switching it on commits. */
    public void autoCommit(boolean on) {
        call(open -> {
            open.setAutoCommit(on);
            return true;
        });
    }

    /** For a failure that is to be reported, whatever has become of the connection. */
    public void rollBackIfAlive() {
        try {
            connection.rollback();
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            abort();
        }
    }

    public boolean isClosed() {
        return call(Connection::isClosed);
    }

    /** Cuts the connection, even while another thread waits on it. */
    public void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // Some drivers cannot, and others only pretend to.
            LOG.debug("A connection cannot be cut", e);
        }
        if (!isClosed()) {
            close();
        }
    }

    @Override
    public void close() {
        call(open -> {
            open.close();
            return true;
        });
    }
}
