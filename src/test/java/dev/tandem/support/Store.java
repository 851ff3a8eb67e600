package dev.tandem.support;

import java.sql.Connection;
import java.sql.SQLException;

/** One database of any engine, reached with plain SQL. */
public interface Store extends AutoCloseable {
    Engine engine();

    String url();

    /** The account that jobs log in as. */
    String jobUser();

    /** As the administrator. */
    Connection connect() throws SQLException;

    /** Runs a script with the server's own client, and returns its rows with | between the columns. */
    String run(String script);

    default long stagingTables() {
        return number("SELECT count(*) FROM information_schema.tables WHERE table_name LIKE 'tandem_stage%'"
                + (engine() == Engine.POSTGRESQL ? "" : " AND table_schema = database()"));
    }

    default long number(String query) {
        return Long.parseLong(run(query));
    }

    @Override
    void close();
}
