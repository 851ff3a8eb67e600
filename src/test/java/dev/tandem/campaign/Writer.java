package dev.tandem.campaign;

import static dev.tandem.campaign.Ledger.ABSENT;
import static java.util.stream.Collectors.joining;

import dev.tandem.campaign.Ledger.Commit;
import dev.tandem.campaign.Ledger.Key;
import dev.tandem.campaign.Ledger.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Commits random transactions. Both nodes fight over the keys of {@code hot} and {@code wide}. The rows in
 * {@code receipt} and the keyless {@code line} meet no rival, so each must arrive once, and with the others.
 */
final class Writer implements Client.Step {
    static final int PER_NODE = 2;
    static final List<String> CONTESTED = List.of("hot", "wide");
    static final String SCHEMA = """
            CREATE TABLE hot (id int PRIMARY KEY, version bigint NOT NULL, note varchar(40));
            CREATE TABLE wide (id int PRIMARY KEY, version bigint NOT NULL, note varchar(40));
            CREATE TABLE receipt (tx bigint PRIMARY KEY, total int NOT NULL);
            CREATE TABLE line (tx bigint NOT NULL, n int NOT NULL);
            CREATE INDEX line_tx ON line (tx);""";

    private static final int HOT_KEYS = 100;
    private static final int WIDE_KEYS = 100_000;

    private final Ledger ledger;
    private final Random random;
    private final Pace pace;

    Writer(Ledger ledger, Random random, Pace pace) {
        this.ledger = ledger;
        this.random = random;
        this.pace = pace;
    }

    @Override
    public Duration run(Statement statement) throws SQLException {
        long number = ledger.nextNumber();
        int lines = 1 + random.nextInt(random.nextInt(50) == 0 ? 400 : 20);
        List<Write> writes = new ArrayList<>();
        statement.execute("BEGIN; INSERT INTO receipt (tx, total) VALUES (%d, %d)".formatted(number, lines));
        int rows = 1 + lines;
        if (random.nextBoolean() || pace.isDuel()) {
            rows += change(statement, "hot", keys(pace.isDuel() ? 8 : 3, HOT_KEYS), number, writes);
        }
        rows += change(statement, "wide", keys(30, WIDE_KEYS), number, writes);
        statement.execute("INSERT INTO line (tx, n) VALUES "
                + IntStream.range(0, lines)
                        .mapToObj(n -> "(" + number + ", " + n + ")")
                        .collect(joining(", ")));
        Commit commit = ledger.enter(number, lines, writes);
        boolean confirmed = false;
        try {
            statement.execute("COMMIT");
            confirmed = true;
        } finally {
            ledger.answered(commit, confirmed);
        }
        return pace.committed(rows).multipliedBy((long) PER_NODE * Side.values().length);
    }

    private List<Integer> keys(int most, int range) {
        return random.ints(1 + random.nextInt(most), 0, range)
                .distinct()
                .sorted()
                .boxed()
                .toList();
    }

    /** Inserts the keys that are absent, and updates, deletes or moves the others. Returns how many rows that changes. */
    private int change(Statement statement, String table, List<Integer> keys, long number, List<Write> writes)
            throws SQLException {
        Map<Integer, Long> found = new HashMap<>();
        try (ResultSet rows = statement.executeQuery(
                "SELECT id, version FROM %s WHERE id IN (%s) ORDER BY id FOR UPDATE".formatted(table, list(keys)))) {
            while (rows.next()) {
                found.put(rows.getInt(1), rows.getLong(2));
            }
        }
        List<Integer> inserts = new ArrayList<>();
        List<Integer> updates = new ArrayList<>();
        List<Integer> deletes = new ArrayList<>();
        for (int key : keys) {
            boolean goes = random.nextInt(8) == 0 && found.containsKey(key);
            (goes ? deletes : found.containsKey(key) ? updates : inserts).add(key);
            writes.add(new Write(new Key(table, key), found.getOrDefault(key, ABSENT), goes ? ABSENT : number));
        }
        String note = "'" + Long.toHexString(random.nextLong()) + "'";
        String update = "UPDATE %s SET version = %d, note = %s".formatted(table, number, note);
        List<String> sql = new ArrayList<>();
        if (random.nextInt(4) == 0 && !deletes.isEmpty() && !inserts.isEmpty()) {
            sql.add(update + ", id = " + inserts.remove(0) + " WHERE id = " + deletes.remove(0));
        }
        int rows = sql.size() + inserts.size() + updates.size() + deletes.size();
        if (!updates.isEmpty()) {
            sql.add(update + " WHERE id IN (" + list(updates) + ")");
        }
        if (!deletes.isEmpty()) {
            sql.add("DELETE FROM " + table + " WHERE id IN (" + list(deletes) + ")");
        }
        if (!inserts.isEmpty()) {
            sql.add("INSERT INTO " + table + " (id, version, note) VALUES "
                    + inserts.stream()
                            .map(key -> "(" + key + ", " + number + ", " + note + ")")
                            .collect(joining(", ")));
        }
        statement.execute(String.join("; ", sql));
        return rows;
    }

    private static String list(List<Integer> keys) {
        return keys.stream().map(String::valueOf).collect(joining(", "));
    }
}
