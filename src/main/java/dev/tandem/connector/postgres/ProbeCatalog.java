package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Probe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.postgresql.jdbc.PgResultSet;

/** The little of the catalog that a comparison needs. It takes no right but to read, and so works on a standby too. */
final class ProbeCatalog {
    private static final String COLUMNS = """
            WITH locale AS (
                SELECT oid, CASE WHEN provider = 'b' OR (provider = 'c' AND name IN ('C', 'POSIX'))
                                 THEN CASE WHEN getdatabaseencoding() = 'UTF8' THEN 'bytes' ELSE '' END
                                 ELSE concat_ws(' ', getdatabaseencoding(), provider, name, rules, exact, coalesce(edition, version())) END AS sorting
                FROM (
                    SELECT 100::oid, coalesce(d->>'datlocprovider', 'c'), coalesce(d->>'datlocale', d->>'daticulocale', d->>'datcollate'),
                           d->>'daticurules', true, d->>'datcollversion'
                    FROM pg_database, to_jsonb(pg_database) d WHERE datname = current_database()
                    UNION ALL
                    SELECT oid, collprovider::text, coalesce(c->>'colllocale', c->>'colliculocale', c->>'collcollate'),
                           c->>'collicurules', collisdeterministic, collversion
                    FROM pg_collation, to_jsonb(pg_collation) c
                    WHERE oid <> 100 AND oid IN (SELECT attcollation FROM pg_attribute WHERE attrelid = ANY (?::int8[]::oid[]))
                ) AS known (oid, provider, name, rules, exact, edition))
            SELECT a.attrelid::int8, a.attname, base.oid::int8, base.modifier, format_type(base.oid, base.modifier),
                   a.attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'n' AND NOT convalidated),
                   a.attgenerated <> '', coalesce(locale.sorting, '')
            FROM pg_attribute a LEFT JOIN locale ON locale.oid = a.attcollation, %s
            WHERE a.attrelid = ANY (?::int8[]::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
            ORDER BY a.attrelid, a.attnum""".formatted(TargetTable.BASE_TYPE);

    /** The key is the one that a replicate job goes by, where there is such a one. */
    private static final String RELATIONS = """
            SELECT c.oid::int8, n.nspname, c.relname, c.relkind, size.rows, size.bytes, ARRAY(
                SELECT attname::text FROM pg_attribute, (
                    SELECT indkey[0:indnkeyatts - 1] AS numbers FROM pg_index i
                    WHERE indrelid = c.oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
                      AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (indkey[0:indnkeyatts - 1])
                                                                 AND (NOT attnotnull OR attgenerated <> ''))
                    ORDER BY indimmediate DESC, indisreplident DESC, indisprimary DESC, indexrelid::regclass::text LIMIT 1) best
                WHERE attrelid = c.oid AND attnum = ANY (numbers) ORDER BY array_position(numbers, attnum))
            FROM unnest(?::text[], ?::text[]) AS wanted (schema, name)
            JOIN pg_namespace n ON n.nspname = wanted.schema JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name,
            LATERAL (
                SELECT sum(CASE WHEN leaf.reltuples > 0 THEN leaf.reltuples ELSE pg_relation_size(leaf.oid) / 100 END)::int8 AS rows,
                       sum(pg_relation_size(leaf.oid) + coalesce(pg_relation_size(nullif(leaf.reltoastrelid, 0)), 0)) AS bytes
                FROM pg_class leaf WHERE leaf.oid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE isleaf))
                  AND leaf.relkind <> 'p') size""";

    private final Link link;

    ProbeCatalog(Link link) {
        this.link = link;
    }

    List<Probe.Entry> entries() {
        return link.jdbc()
                .query(
                        """
                        SELECT n.nspname, c.relname, c.relkind IN ('v', 'm', 'f') OR EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e'),
                               pn.nspname, p.relname
                        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                        LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND c.relispartition
                        LEFT JOIN pg_class p ON p.oid = i.inhparent LEFT JOIN pg_namespace pn ON pn.oid = p.relnamespace
                        WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND %s
                        ORDER BY 1, 2""".formatted(Describer.USER_SCHEMA),
                        (row, number) -> new Probe.Entry(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getBoolean(3),
                                row.getString(5) == null ? null : new TableName(row.getString(4), row.getString(5))));
    }

    List<Probe.Relation> describe(List<Probe.Entry> entries) {
        Map<Long, Probe.Relation> relations = new HashMap<>();
        link.jdbc()
                .query(
                        RELATIONS,
                        row -> {
                            TableName name = new TableName(row.getString(2), row.getString(3));
                            relations.put(
                                    row.getLong(1),
                                    new Probe.Relation(
                                            name,
                                            Set.of("r", "p").contains(row.getString(4)),
                                            (row.getString(4).equals("r") ? "ONLY " : "") + Quote.name(name),
                                            new ArrayList<>(),
                                            List.of((String[]) row.getArray(7).getArray()),
                                            row.getLong(5),
                                            row.getLong(6)));
                        },
                        entries.stream().map(entry -> entry.name().schema()).toArray(String[]::new),
                        entries.stream().map(entry -> entry.name().name()).toArray(String[]::new));
        Long[] oids = relations.keySet().toArray(Long[]::new);
        link.jdbc()
                .query(
                        COLUMNS,
                        row -> {
                            requireNonNull(relations.get(row.getLong(1)))
                                    .columns()
                                    .add(column(
                                            SchemaObject.named(ObjectKind.COLUMN, row.getString(2))
                                                    .with(Map.of(
                                                            Attribute.TYPE, List.of(row.getString(5)),
                                                            Attribute.NOT_NULL, flag(row.getBoolean(6)),
                                                            Attribute.GENERATED_AS, flag(row.getBoolean(7)))),
                                            TypeOids.read((int) row.getLong(3), row.getInt(4)),
                                            row.getString(8)));
                        },
                        oids,
                        oids);
        return List.copyOf(relations.values());
    }

    private static List<String> flag(boolean set) {
        return set ? List.of("true") : List.of();
    }

    List<Probe.Column> columnsOf(String from) {
        return link.columns(
                "SELECT * FROM " + from + " LIMIT 0",
                (result, place) -> column(
                        SchemaObject.named(
                                ObjectKind.COLUMN, result.getMetaData().getColumnLabel(place)),
                        TypeOids.read(result.unwrap(PgResultSet.class).getColumnOID(place), -1),
                        ""));
    }

    private static Probe.Column column(SchemaObject object, LogicalType type, String collation) {
        String order = switch (type.family()) {
            case SMALLINT, INTEGER, BIGINT, DECIMAL, BYTES, DATE, TIMESTAMP, INSTANT -> Probe.BY_VALUE;
            case UUID -> Probe.BY_BYTES;
            case VARCHAR -> collation;
            case CHAR -> collation.isEmpty() ? "" : collation + " padded";
            default -> "";
        };
        return new Probe.Column(object, type, order);
    }
}
