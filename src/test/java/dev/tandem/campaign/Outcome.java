package dev.tandem.campaign;

import dev.tandem.support.Engine;
import dev.tandem.support.Store;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a node holds at the end, read with plain SQL. */
record Outcome(Store node) {
    List<List<String>> rows(String query) {
        try (Connection connection = node.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            int width = result.getMetaData().getColumnCount();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>(width);
                for (int place = 1; place <= width; place++) {
                    row.add(String.valueOf(result.getString(place)));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(query, e);
        }
    }

    /** By table, and in the order of their names, since each node appends its own columns first. */
    Map<String, Set<String>> columns() {
        Map<String, Set<String>> tables = new TreeMap<>();
        rows("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = "
                        + (node.engine() == Engine.POSTGRESQL ? "'public'" : "database()"))
                .forEach(row -> tables.computeIfAbsent(row.get(0), table -> new TreeSet<>())
                        .add(row.get(1)));
        return tables;
    }

    /** Of tables, columns and indexes. Each engine names a primary key in its own way. */
    Set<String> names() {
        Set<String> names = new TreeSet<>();
        columns().forEach((table, columns) -> {
            names.add(table);
            names.addAll(columns);
        });
        rows(node.engine() == Engine.POSTGRESQL
                        ? "SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE relnamespace = 'public'::regnamespace AND NOT indisprimary"
                        : "SELECT index_name FROM information_schema.statistics WHERE table_schema = database() AND index_name <> 'PRIMARY'")
                .forEach(row -> names.add(row.get(0)));
        return names;
    }
}
