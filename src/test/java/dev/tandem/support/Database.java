package dev.tandem.support;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One database, reached with plain SQL and the server's own programs. */
public record Database(PostgresServer server, String name) implements Store {
    private static final AtomicInteger COUNT = new AtomicInteger();

    public static Database create(PostgresServer server) {
        return create(server, "test_" + COUNT.incrementAndGet());
    }

    public static Database create(PostgresServer server, String name) {
        new Database(server, "postgres").run("CREATE DATABASE " + name);
        return new Database(server, name);
    }

    @Override
    public Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Override
    public String jobUser() {
        return PostgresServer.SUPERUSER;
    }

    @Override
    public String run(String script) {
        return run(script, new String[0]);
    }

    @Override
    public String url() {
        return "jdbc:postgresql://%s:%d/%s".formatted(server.host(), server.port(), name);
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), PostgresServer.SUPERUSER, PostgresServer.PASSWORD);
    }

    public Command.Result client(String program, String input, String... arguments) {
        List<String> command = new ArrayList<>(server.client(program));
        command.addAll(List.of(arguments));
        command.add(name);
        return Command.run(new ProcessBuilder(command), input);
    }

    /** Runs a script with psql, and returns its rows with | between the columns. */
    public String run(String script, String... options) {
        List<String> arguments = new ArrayList<>(List.of(
                "--no-psqlrc",
                "--quiet",
                "--no-align",
                "--tuples-only",
                "--pset",
                "null=NULL",
                "--set",
                "ON_ERROR_STOP=1"));
        arguments.addAll(List.of(options));
        return client("psql", script, arguments.toArray(String[]::new))
                .orThrow()
                .strip();
    }

    /** The schema as pg_dump prints it, without Tandem's own objects. */
    public String schema() {
        return client("pg_dump", "", "--schema-only", "--exclude-schema", "tandem", "--no-publications")
                .orThrow()
                .replaceAll("(?s)CREATE EVENT TRIGGER tandem_.*?;", "")
                .lines()
                .filter(line ->
                        !line.isBlank() && !line.matches("--.*|\\\\(un)?restrict .*|ALTER EVENT TRIGGER tandem_.*"))
                .collect(joining("\n"));
    }

    /** Each table's name, row count and a digest of its rows that does not depend on their order. */
    public String rows() {
        return run("""
                SELECT format('SELECT %L, count(*), md5(string_agg(md5(to_jsonb(t_)::text), '''' ORDER BY md5(to_jsonb(t_)::text))) FROM ONLY %1$s t_', oid::regclass)
                FROM pg_class
                WHERE relkind IN ('r', 'm') AND relispopulated AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$|tandem$)'
                ORDER BY oid::regclass::text \\gexec""");
    }

    @Override
    public void close() {
        Database maintenance = new Database(server, "postgres");
        maintenance.run("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '" + name
                + "' AND usename IS NOT NULL");
        maintenance.run(
                "SELECT pg_replication_origin_drop(roname) FROM pg_replication_origin, pg_database d WHERE datname = '"
                        + name + "' AND roname LIKE 'tandem.' || d.oid || '.%'");
        maintenance.run("DROP DATABASE " + name + " WITH (FORCE)");
    }
}
