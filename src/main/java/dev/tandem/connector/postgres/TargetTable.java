package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Namesakes;
import dev.tandem.model.TableShape;
import dev.tandem.spi.MisfitException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as the target has it now, matched by column name against a source shape.
 *
 * @param columns the source's columns that can be written here
 * @param key the key's columns, numbered by their place in a key
 * @param own the columns that only the target has, and does not compute
 * @param newer columns that the source does not have yet
 */
record TargetTable(
        long oid,
        TableShape shape,
        String only,
        List<Column> columns,
        List<Column> key,
        List<Column> own,
        List<Column> newer,
        List<String> missing) {

    /**
     * One column, with the place of its cell in the rows that we are given.
     *
     * @param type without domain or length, so that a value that is too long is an error and is never cut
     * @param equality its type's own "=", which the empty search path would not find for an extension's type.
     *     It is one of an operator class, since anybody can make another.
     */
    record Column(
            String name,
            int cell,
            String type,
            String equality,
            boolean alwaysIdentity,
            @Nullable String fill) {
        String quoted() {
            return Quote.name(name);
        }

        /** Its value in the relation "u" that {@link TextArrays} makes. */
        String given() {
            return "u.c" + cell + "::" + type;
        }

        /** A large value that is assigned to itself stays where it is. An equal one is compressed, stored and logged again. */
        String givenUnlessThere(String alias) {
            return type.matches("text|character varying|bytea|jsonb?")
                    ? "CASE WHEN %1$s.%2$s::%3$s::text = u.c%4$d COLLATE \"C\" THEN %1$s.%2$s::%3$s ELSE %5$s END"
                            .formatted(alias, quoted(), type, cell, given())
                    : given();
        }

        String fillLiteral() {
            return fill == null ? "NULL" : Quote.text(fill);
        }

        String matches(String alias) {
            return alias + "." + quoted() + "::" + type + " " + equality + " " + given();
        }

        Column at(int place) {
            return new Column(name, place, type, equality, alwaysIdentity, fill);
        }
    }

    private record Found(Column column, LogicalType type, boolean generated, boolean needsValue) {}

    /** The type under the domains of the column "a". */
    static final String BASE_TYPE = """
            LATERAL (
                WITH RECURSIVE chain (oid, modifier, depth) AS (
                    SELECT a.atttypid, a.atttypmod, 0
                    UNION ALL
                    SELECT t.typbasetype, t.typtypmod, depth + 1 FROM chain JOIN pg_type t USING (oid) WHERE t.typtype = 'd')
                SELECT * FROM chain ORDER BY depth DESC LIMIT 1) base""";

    private static final String COLUMNS = """
            SELECT a.attname, format_type(base.oid, -1), base.oid::int8, base.modifier, a.attidentity, a.attgenerated <> '',
                   a.attnotnull, array_to_string(a.attmissingval, ''),
                   coalesce((SELECT min(oprnamespace)::regnamespace::text FROM pg_operator o
                             WHERE oprname = '=' AND oprleft = base.oid AND oprright = base.oid
                               AND EXISTS (SELECT FROM pg_amop WHERE amopopr = o.oid)), 'pg_catalog')
            FROM pg_attribute a, %s
            WHERE a.attrelid = ?::oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""".formatted(BASE_TYPE);

    static TargetTable read(Link link, String node, TableShape shape, boolean fillsNewerColumns, boolean foreign) {
        List<Map<String, Object>> tables = link.jdbc().queryForList("""
                SELECT oid::int8, relkind = 'r' AS plain
                FROM pg_class WHERE oid = to_regclass(?) AND relkind IN ('r', 'p')""", Quote.name(shape.name()));
        if (tables.isEmpty()) {
            throw new MisfitException("the table does not exist on " + node);
        }
        Map<String, Object> table = tables.get(0);
        long oid = (Long) requireNonNull(table.get("oid"));
        Map<String, Found> found = columnsOf(link, oid);

        List<Column> columns = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        Map<String, String> namesakes = Namesakes.of(shape.columnNames(), List.copyOf(found.keySet()), name -> name);
        for (int cell = 0; cell < shape.columns().size(); cell++) {
            TableShape.Column source = shape.columns().get(cell);
            Found target = found.remove(namesakes.get(source.name()));
            if (target == null) {
                missing.add(source.name());
            } else if (Rounding.wouldRound(source.type(), target.type(), foreign)) {
                throw new MisfitException(
                        "column " + source.name() + " has a type on " + node + " that would round its values");
            } else if (!target.generated()) {
                columns.add(target.column().at(cell));
            }
        }
        List<Column> key = columns.stream()
                .map(column -> column.at(shape.keyNames()
                        .indexOf(shape.columns().get(column.cell()).name())))
                .filter(column -> column.cell() >= 0)
                .toList();
        if (!shape.isKeyless() && key.size() < shape.keyNames().size()) {
            throw new MisfitException("the key " + shape.keyNames() + " does not exist on " + node);
        }
        List<Column> newer = found.values().stream()
                .filter(column -> fillsNewerColumns && !column.generated() && !column.needsValue())
                .map(Found::column)
                .toList();
        String only = (Objects.equals(table.get("plain"), true) ? "ONLY " : "") + Quote.name(shape.name());
        return new TargetTable(
                oid,
                shape,
                only,
                columns,
                key,
                found.values().stream()
                        .filter(column -> !column.generated())
                        .map(Found::column)
                        .toList(),
                newer,
                missing);
    }

    /** By the source's names, which may differ in letter case. */
    Map<String, Column> allColumns(Link link) {
        Map<String, Column> here = allColumns(link, oid);
        Map<String, Column> all = new HashMap<>();
        Namesakes.of(shape.columnNames(), List.copyOf(here.keySet()), name -> name)
                .forEach((theirs, ours) -> all.put(theirs, requireNonNull(here.get(ours))));
        return all;
    }

    static Map<String, Column> allColumns(Link link, long oid) {
        return columnsOf(link, oid).values().stream()
                .map(Found::column)
                .collect(Collectors.toMap(Column::name, column -> column));
    }

    private static Map<String, Found> columnsOf(Link link, long oid) {
        Map<String, Found> found = new LinkedHashMap<>();
        link.jdbc()
                .query(
                        COLUMNS,
                        row -> {
                            String fill = row.getString(8);
                            Column column = new Column(
                                    row.getString(1),
                                    -1,
                                    row.getString(2),
                                    "OPERATOR(" + row.getString(9) + ".=)",
                                    "a".equals(row.getString(5)),
                                    fill);
                            found.put(
                                    column.name(),
                                    new Found(
                                            column,
                                            TypeOids.read((int) row.getLong(3), row.getInt(4)),
                                            row.getBoolean(6),
                                            row.getBoolean(7) && fill == null));
                        },
                        oid);
        return found;
    }

    String name() {
        return Quote.name(shape.name());
    }

    static String names(List<Column> columns) {
        return columns.stream().map(Column::quoted).collect(joining(", "));
    }

    static String copyInto(String table, List<Column> columns) {
        return "COPY " + table + (columns.isEmpty() ? "" : " (" + names(columns) + ")") + " FROM STDIN";
    }
}
