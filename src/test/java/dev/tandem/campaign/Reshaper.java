package dev.tandem.campaign;

import dev.tandem.support.Engine;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Runs random DDL on one node, also on the tables that both nodes are writing. It only renames and drops what it has
 * made itself: statements that contradict each other are held for a person, and would end the run.
 */
final class Reshaper implements Client.Step {
    private static final List<String> TABLES = List.of("hot", "wide", "receipt");
    private static final List<String> TYPES = List.of("int", "int DEFAULT 7", "bigint NOT NULL DEFAULT 1");
    private static final int MOST_ALIVE = 6;

    private enum Kind {
        COLUMN,
        INDEX,
        TABLE
    }

    private record Made(Kind kind, String table, String name) {}

    private final Side side;
    private final Engine engine;
    private final Ledger ledger;
    private final Pace pace;
    private final Random random;
    private final List<Made> alive = new ArrayList<>();
    private final Map<String, Boolean> expected = new HashMap<>();
    private int names;
    private int statements;

    Reshaper(Side side, Engine engine, Ledger ledger, Pace pace, Random random) {
        this.side = side;
        this.engine = engine;
        this.ledger = ledger;
        this.pace = pace;
        this.random = random;
    }

    @Override
    public Duration run(Statement statement) throws SQLException {
        if (pace.isDuel()) {
            return Duration.ofSeconds(1);
        }
        String name = side + "_" + ++names;
        if (random.nextInt(MOST_ALIVE) >= alive.size()) {
            create(statement, name);
        } else {
            // If the statement fails it is in doubt, and nothing is expected of either name.
            Made old = alive.remove(random.nextInt(alive.size()));
            expected.remove(old.name());
            if (random.nextBoolean() && old.kind() != Kind.INDEX) {
                rename(statement, old, name);
            } else {
                drop(statement, old);
            }
            expected.put(old.name(), false);
        }
        statements++;
        return Duration.ofMillis(random.nextInt(200, 8000));
    }

    private void create(Statement statement, String name) throws SQLException {
        Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
        String table = kind == Kind.INDEX ? "hot" : TABLES.get(random.nextInt(TABLES.size()));
        make(
                statement,
                new Made(kind, table, name),
                switch (kind) {
                    case COLUMN ->
                        "ALTER TABLE %s ADD %s %s".formatted(table, name, TYPES.get(random.nextInt(TYPES.size())));
                    case INDEX -> "CREATE INDEX %s ON %s (version)".formatted(name, table);
                    case TABLE -> "CREATE TABLE %s (id int PRIMARY KEY)".formatted(name);
                });
    }

    private void rename(Statement statement, Made old, String name) throws SQLException {
        make(
                statement,
                new Made(old.kind(), old.table(), name),
                old.kind() == Kind.TABLE
                        ? "ALTER TABLE %s RENAME TO %s".formatted(old.name(), name)
                        : "ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(old.table(), old.name(), name));
    }

    /** The new name is written to at once, in a row that the other node leaves alone. */
    private void make(Statement statement, Made made, String ddl) throws SQLException {
        statement.execute(ddl);
        alive.add(made);
        expected.put(made.name(), true);
        if (made.kind() == Kind.TABLE) {
            statement.execute("INSERT INTO %s VALUES (%d)".formatted(made.name(), names));
        } else if (made.table().equals("receipt")) {
            statement.execute(
                    "UPDATE receipt SET %s = %d WHERE tx = %d".formatted(made.name(), names, ledger.lastConfirmed()));
        }
    }

    private void drop(Statement statement, Made old) throws SQLException {
        statement.execute(
                switch (old.kind()) {
                    case COLUMN -> "ALTER TABLE %s DROP COLUMN %s".formatted(old.table(), old.name());
                    case INDEX ->
                        "DROP INDEX " + old.name() + (engine == Engine.POSTGRESQL ? "" : " ON " + old.table());
                    case TABLE -> "DROP TABLE " + old.name();
                });
    }

    /** For each name whose fate is known, whether it must exist. */
    Map<String, Boolean> expected() {
        return expected;
    }

    int statements() {
        return statements;
    }
}
