package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.connector.postgres.TargetTable.Column;
import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.spi.RowWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A foreign key or a deferrable unique key. Triggers enforce both, and triggers are off in the replica role. */
final class UncheckedRule implements RowWriter.Rule {
    /** A partitioned table's key is listed once for each pair of partitions; we want the one that reaches them all. */
    private static final String RULES = """
            WITH me AS (SELECT ?::oid AS id), line AS (SELECT id FROM me UNION SELECT pg_partition_ancestors(id)::oid FROM me)
            SELECT c.conname, side, c.conrelid::int8, %s, %s, %s, %s,
                   ARRAY(SELECT unnest((pg_identify_object_as_address('pg_class'::regclass, id, 0)).object_names) FROM (
                       SELECT partner UNION SELECT relid::oid FROM pg_partition_tree(partner)) AS tree (id))
            FROM pg_constraint c, LATERAL (VALUES ('child', c.conrelid, c.confrelid), ('parent', c.confrelid, c.conrelid),
                                                  ('unique', c.conrelid, c.conrelid)) AS v (side, own, partner)
            WHERE c.oid IN (SELECT objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid IN (SELECT id FROM line)
                                AND classid = 'pg_constraint'::regclass)
              AND own IN (SELECT id FROM line) AND c.conparentid = 0 AND c.convalidated
              AND CASE side WHEN 'unique' THEN c.contype IN ('p', 'u') AND c.condeferrable ELSE c.contype = 'f' END""".formatted(
                    scan("conrelid"),
                    scan("confrelid"),
                    columnNames("conrelid", "conkey"),
                    columnNames("confrelid", "confkey"));

    private final PostgresSession session;
    private final TargetTable table;
    private final String name;
    private final String side;
    private final long holderOid;
    private final String holder;
    private final String parent;
    private final List<String> holderColumns;
    private final List<String> parentColumns;
    private final List<TableName> partners = new ArrayList<>();
    private @Nullable Map<String, Column> holderTypes;

    static List<RowWriter.Rule> of(PostgresSession session, TargetTable table) {
        return session.state().query(RULES, (row, number) -> new UncheckedRule(session, table, row), table.oid());
    }

    private static String scan(String relation) {
        return "(SELECT CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || oid::regclass FROM pg_class WHERE oid = c."
                + relation + ")";
    }

    private static String columnNames(String relation, String numbers) {
        return "ARRAY(SELECT attname::text FROM unnest(c." + numbers + ") WITH ORDINALITY k (attnum, n)"
                + " JOIN pg_attribute a ON a.attrelid = c." + relation + " AND a.attnum = k.attnum ORDER BY n)";
    }

    private UncheckedRule(PostgresSession session, TargetTable table, ResultSet row) throws SQLException {
        this.session = session;
        this.table = table;
        name = row.getString(1);
        side = row.getString(2);
        holderOid = row.getLong(3);
        holder = row.getString(4);
        parent = requireNonNullElse(row.getString(5), "");
        holderColumns = List.of((String[]) row.getArray(6).getArray());
        parentColumns = List.of((String[]) row.getArray(7).getArray());
        String[] names = (String[]) row.getArray(8).getArray();
        for (int i = 0; i < names.length; i += 2) {
            partners.add(new TableName(names[i], names[i + 1]));
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<TableName> partners() {
        return partners;
    }

    @Override
    public boolean isBrokenBy(List<Row> written, List<Row> deletedKeys) {
        boolean asParent = side.equals("parent");
        List<Row> rows = asParent ? deletedKeys : written;
        if (rows.isEmpty()) {
            return false;
        }
        List<String> names = asParent ? parentColumns : holderColumns;
        List<Column> values = names.stream()
                .flatMap(wanted -> (asParent ? table.key() : table.columns())
                        .stream().filter(column -> column.name().equals(wanted)))
                .toList();
        if (values.size() < names.size()) {
            return isBroken();
        }
        TextArrays arrays = new TextArrays(values);
        List<String> given = values.stream().map(Column::given).toList();
        String same = equal("c", holderColumns, given);
        String holders = "FROM " + holder + " c WHERE " + same;
        Actor actor = readerOfBoth();
        if (actor == null) {
            return hasOrphanAmong(
                    "EXISTS (SELECT FROM " + arrays.relation() + " WHERE " + same + ")", arrays.parameters(rows));
        }
        return actor.exists(
                side.equals("unique")
                        ? "FROM " + arrays.relation() + " WHERE (SELECT count(*) " + holders + ") > 1"
                        : "FROM (SELECT * FROM " + arrays.relation() + " WHERE " + orphan(given)
                                + " OFFSET 0) u WHERE EXISTS (SELECT " + holders + " OFFSET 0)",
                arrays.parameters(rows));
    }

    @Override
    public boolean isBroken() {
        List<String> stored = stored();
        Actor actor = readerOfBoth();
        if (actor == null) {
            return hasOrphanAmong("true", new Object[0]);
        }
        return actor.exists(
                side.equals("unique")
                        ? "FROM " + holder + " c WHERE " + present(stored) + " GROUP BY " + String.join(", ", stored)
                                + " HAVING count(*) > 1"
                        : "FROM " + holder + " c WHERE " + orphan(stored),
                new Object[0]);
    }

    private List<String> stored() {
        return holderColumns.stream().map(column -> "c." + Quote.name(column)).toList();
    }

    private Actor reader(String scan) {
        return session.gate().reader(unscanned(scan));
    }

    private static String unscanned(String scan) {
        return scan.replaceFirst("^ONLY ", "");
    }

    /** Null if one query would run an owner's code as another role, or lack the right to read. */
    private @Nullable Actor readerOfBoth() {
        Actor ofHolder = reader(holder);
        Actor ofParent = parent.isEmpty() ? ofHolder : reader(parent);
        if (ofHolder.equals(ofParent)) {
            return ofHolder;
        }
        Actor guarded = ofHolder.isGuarded() ? ofHolder : ofParent;
        boolean ownsOther = session.as(null)
                .one(
                        Boolean.class,
                        "SELECT pg_get_userbyid(relowner) = ? AND NOT relforcerowsecurity FROM pg_class WHERE oid = ?::regclass",
                        guarded.owner(),
                        unscanned(ofHolder.isGuarded() ? parent : holder));
        return ownsOther ? guarded : null;
    }

    /** Asks each table on its own, and carries the references from one to the other. */
    private boolean hasOrphanAmong(String condition, Object[] parameters) {
        List<Row> references = reader(holder)
                .query(
                        "SELECT DISTINCT ARRAY[%s] FROM %s c WHERE %s AND %s"
                                .formatted(
                                        stored().stream()
                                                .map(value -> "concat(" + value + ")")
                                                .collect(joining(", ")),
                                        holder,
                                        present(stored()),
                                        condition),
                        "text[]",
                        (row, number) -> Row.of((String[]) row.getArray(1).getArray()),
                        parameters);
        // The holder's types could bring their owner's code along.
        Map<String, Column> types = TargetTable.allColumns(
                session.as(null), session.as(null).one(Long.class, "SELECT ?::regclass::int8", unscanned(parent)));
        List<Column> columns = IntStream.range(0, parentColumns.size())
                .mapToObj(place ->
                        requireNonNull(types.get(parentColumns.get(place))).at(place))
                .toList();
        TextArrays arrays = new TextArrays(columns);
        String orphans = "FROM %s WHERE NOT EXISTS (SELECT FROM %s p WHERE %s)"
                .formatted(
                        arrays.relation(),
                        parent,
                        columns.stream().map(column -> column.matches("p")).collect(joining(" AND ")));
        return PostgresRowWriter.portions(references).stream()
                .anyMatch(portion -> reader(parent).exists(orphans, arrays.parameters(portion)));
    }

    private String orphan(List<String> values) {
        return present(values) + " AND NOT EXISTS (SELECT FROM " + parent + " p WHERE "
                + equal("p", parentColumns, values) + ")";
    }

    private static String present(List<String> values) {
        return values.stream().map(value -> value + " IS NOT NULL").collect(joining(" AND "));
    }

    private String equal(String alias, List<String> columns, List<String> values) {
        if (holderTypes == null) {
            holderTypes = TargetTable.allColumns(session.as(null), holderOid);
        }
        Map<String, Column> types = holderTypes;
        return IntStream.range(0, columns.size())
                .mapToObj(i -> alias + "." + Quote.name(columns.get(i)) + " "
                        + requireNonNull(types.get(holderColumns.get(i))).equality() + " " + values.get(i))
                .collect(joining(" AND "));
    }
}
