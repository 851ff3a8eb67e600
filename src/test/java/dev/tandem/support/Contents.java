package dev.tandem.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** What a database holds, as its JDBC driver tells it, in a form that is the same for every engine. */
public final class Contents {
    /** MySQL prints no more of a FLOAT. */
    private static final MathContext FLOAT_DIGITS = new MathContext(6);

    private Contents() {}

    private static List<String> tables(Connection connection) throws SQLException {
        List<String> tables = new ArrayList<>();
        try (ResultSet found = connection
                .getMetaData()
                .getTables(
                        connection.getCatalog(), schema(connection), "%", new String[] {"TABLE", "SYSTEM VERSIONED"})) {
            while (found.next()) {
                tables.add(found.getString("TABLE_NAME"));
            }
        }
        return tables;
    }

    private static String schema(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL") ? "public" : null;
    }

    /** One line for each column, primary key, unique key and foreign key. */
    public static Set<String> structure(Store store) {
        Set<String> lines = new TreeSet<>();
        try (Connection connection = store.connect()) {
            DatabaseMetaData meta = connection.getMetaData();
            String catalog = connection.getCatalog();
            for (String table : tables(connection)) {
                try (ResultSet columns = meta.getColumns(catalog, schema(connection), table.replace("_", "\\_"), "%")) {
                    while (columns.next()) {
                        boolean required = columns.getInt("NULLABLE") == 0
                                && !columns.getString("IS_GENERATEDCOLUMN").equals("YES");
                        lines.add(
                                table + " column " + columns.getString("COLUMN_NAME") + (required ? " not null" : ""));
                    }
                }
                keys(meta.getPrimaryKeys(catalog, schema(connection), table), "PK_NAME", "COLUMN_NAME")
                        .forEach(key -> lines.add(table + " primary key " + key));
                keys(meta.getIndexInfo(catalog, schema(connection), table, true, true), "INDEX_NAME", "COLUMN_NAME")
                        .forEach(key -> lines.add(table + " unique " + key));
                keys(meta.getImportedKeys(catalog, schema(connection), table), "FK_NAME", "FKCOLUMN_NAME")
                        .forEach(key -> lines.add(table + " foreign key " + key));
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return lines;
    }

    private static Collection<Set<String>> keys(ResultSet parts, String name, String column) throws SQLException {
        Map<String, Set<String>> keys = new HashMap<>();
        try (parts) {
            while (parts.next()) {
                keys.computeIfAbsent(parts.getString(name), key -> new TreeSet<>())
                        .add(String.valueOf(parts.getString(column)).replace("\"", ""));
            }
        }
        return keys.values();
    }

    /** How often each row is there, as its table's name and its values by column. */
    public static Map<String, Integer> rows(Store store) {
        Map<String, Integer> rows = new HashMap<>();
        try (Connection connection = store.connect();
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute(
                    store.engine() == Engine.POSTGRESQL
                            ? "SET TimeZone = 'UTC'"
                            : "SET time_zone = '+00:00', sql_mode = 'ANSI_QUOTES'");
            for (String table : tables(connection)) {
                try (ResultSet row = statement.executeQuery("SELECT * FROM \"" + table.replace("\"", "\"\"") + "\"")) {
                    while (row.next()) {
                        Map<String, String> values = new TreeMap<>();
                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                            values.put(row.getMetaData().getColumnName(i), value(row, i));
                        }
                        rows.merge(table + " " + values, 1, Integer::sum);
                    }
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return rows;
    }

    public static void assertSameRows(Store east, Store west, Supplier<String> log) {
        Map<String, Integer> one = rows(east);
        Map<String, Integer> other = rows(west);
        assertThat(one).isNotEmpty();
        assertThat(Stream.concat(missing(one, other, "east: "), missing(other, one, "west: "))
                        .toList())
                .as(log)
                .isEmpty();
    }

    private static Stream<String> missing(Map<String, Integer> rows, Map<String, Integer> others, String label) {
        return rows.entrySet().stream()
                .filter(row -> !row.getValue().equals(others.get(row.getKey())))
                .map(row -> label + row)
                .sorted()
                .limit(5);
    }

    private static String value(ResultSet row, int i) throws SQLException {
        String type = row.getMetaData().getColumnTypeName(i).toLowerCase(Locale.ROOT);
        if (type.matches("bytea|.*(blob|binary)|geometry|point")) {
            return row.getBytes(i) == null ? "NULL" : HexFormat.of().formatHex(row.getBytes(i));
        }
        // The MariaDB driver drops the zeros that begin a fraction of a second when it prints one.
        boolean misprinted = type.matches("datetime|timestamp") && row.getObject(i) != null;
        String text = misprinted
                ? row.getObject(i, LocalDateTime.class)
                        .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS"))
                : row.getString(i);
        if (text == null) {
            return "NULL";
        } else if (type.equals("bool") || type.equals("bit")) {
            return text.replaceAll("^t(rue)?$", "1")
                    .replaceAll("^f(alse)?$", "0")
                    .replaceAll("[b']", "")
                    .replaceFirst("^0+(?=.)", "")
                    .replaceFirst("^$", "0");
        }
        return switch (row.getMetaData().getColumnType(i)) {
            case Types.REAL, Types.FLOAT ->
                new BigDecimal(text).round(FLOAT_DIGITS).stripTrailingZeros().toString();
            case Types.DOUBLE,
                    Types.DECIMAL,
                    Types.NUMERIC,
                    Types.BIGINT,
                    Types.INTEGER,
                    Types.SMALLINT,
                    Types.TINYINT -> new BigDecimal(text).stripTrailingZeros().toString();
            case Types.CHAR -> text.stripTrailing();
            default ->
                type.matches("(date)?time.*|interval")
                        ? text.replaceFirst("\\+00$", "")
                                .replaceFirst("(\\.\\d*?)0+$", "$1")
                                .replaceFirst("\\.$", "")
                        : json(text);
        };
    }

    private static String json(String text) {
        try {
            return !text.matches("(?s)[{\\[].*")
                    ? text
                    : JsonMapper.shared()
                            .writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                            .writeValueAsString(JsonMapper.shared().readValue(text, Object.class));
        } catch (JacksonException e) {
            return text;
        }
    }
}
