package dev.tandem.support;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One database on a MySQL or MariaDB server. */
public record MySqlDatabase(MySqlServer server, String name) implements Store {
    private static final AtomicInteger COUNT = new AtomicInteger();

    public static MySqlDatabase create(MySqlServer server) {
        MySqlDatabase database = new MySqlDatabase(server, "test_" + COUNT.incrementAndGet());
        server.run("CREATE DATABASE " + database.name());
        return database;
    }

    @Override
    public Engine engine() {
        return server.engine();
    }

    @Override
    public String url() {
        return "jdbc:%s://%s:%d/%s".formatted(engine(), server.host(), server.port(), name);
    }

    @Override
    public String jobUser() {
        return MySqlServer.JOB_USER;
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                url().replace("jdbc:mysql", "jdbc:mariadb")
                        + "?allowPublicKeyRetrieval=true&allowMultiQueries=true&tinyInt1isBit=false&yearIsDateType=false",
                MySqlServer.ADMIN,
                PostgresServer.PASSWORD);
    }

    @Override
    public String run(String script) {
        return server.run("USE " + name + ";\n" + script).replace('\t', '|');
    }

    /** SHOW CREATE TABLE of each table, without the counter's value. */
    public List<String> schema() {
        String show = run(
                "SELECT concat('SHOW CREATE TABLE `', table_name, '`;') FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'VIEW' ORDER BY table_name");
        return run(show).replaceAll(" AUTO_INCREMENT=\\d+", "").lines().toList();
    }

    @Override
    public void close() {
        server.run("DROP DATABASE " + name);
    }
}
