package dev.tandem.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/** Describes a database's objects with the functions that a replicate job installs, but as temporary ones, so that nothing stays behind. */
final class Describer {
    static final String USER_SCHEMA = "n.nspname !~ '^(pg_|information_schema$|tandem(_repository)?$)'";

    private record Relation(long oid, TableName name, long parent, String tablespace) {}

    private final Link link;
    private final String node;
    private String schema = "";

    Describer(Link link, String node) {
        this.link = link;
        this.node = node;
    }

    private void install() {
        if (link.one(Boolean.class, "SELECT pg_is_in_recovery()")) {
            if (!link.one(Boolean.class, "SELECT to_regnamespace('tandem') IS NOT NULL")) {
                throw TandemException.refused(
                        "STANDBY",
                        node
                                + " is a standby, where Tandem can only describe tables if a replicate job has set up its primary; name the primary");
            }
            schema = "tandem";
            return;
        }
        link.execute("""
                SET check_function_bodies = off;
                CREATE TEMPORARY TABLE capture (job text, publication name, included text, excluded text);
                CREATE TEMPORARY TABLE member (table_id oid, own_identity "char", own_index oid);
                """ + (script("R__1_membership") + script("R__2_describe")).replace("tandem.", "pg_temp."));
        schema = "pg_temp";
    }

    private static String script(String name) {
        try {
            return new ClassPathResource("db/postgresql/" + name + ".sql", Describer.class.getClassLoader())
                    .getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<SchemaObject> describe(Predicate<TableName> wanted) {
        if (schema.isEmpty()) {
            install();
        }
        Map<Long, Relation> relations = new LinkedHashMap<>();
        link.jdbc().query("""
                SELECT c.oid::int8, n.nspname, c.relname, i.inhparent::int8, t.spcname
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                JOIN pg_tablespace t ON t.oid = coalesce(nullif(c.reltablespace, 0), (SELECT dattablespace FROM pg_database WHERE datname = current_database()))
                LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND c.relispartition
                WHERE c.relkind IN ('r', 'p', 'v', 'm') AND\s""" + USER_SCHEMA, row -> {
            relations.put(
                    row.getLong(1),
                    new Relation(
                            row.getLong(1),
                            new TableName(row.getString(2), row.getString(3)),
                            row.getLong(4),
                            row.getString(5)));
        });
        Long[] chosen = relations.values().stream()
                .filter(relation -> Stream.iterate(relation, Objects::nonNull, each -> relations.get(each.parent()))
                        .anyMatch(each -> wanted.test(each.name())))
                .map(Relation::oid)
                .toArray(Long[]::new);
        Map<TableName, Long> counters = new PostgresSequences(link::jdbc, "").values();
        Map<String, String> schemas = new HashMap<>();
        List<SchemaObject> objects = LiveCatalog.query(link, """
                WITH chosen AS (SELECT unnest(?::int8[])::oid AS id)
                SELECT %s.describe(tableoid, oid, true) FROM (
                    SELECT tableoid, oid FROM pg_namespace
                    UNION ALL SELECT tableoid, oid FROM pg_extension
                    UNION ALL SELECT t.tableoid, t.oid FROM pg_type t LEFT JOIN pg_class c ON c.oid = t.typrelid
                              WHERE (t.typtype IN ('e', 'd', 'r') OR c.relkind = 'c') AND t.oid >= 16384
                    UNION ALL SELECT p.tableoid, p.oid FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE p.oid >= 16384 AND %s
                    UNION ALL SELECT tableoid, oid FROM pg_class WHERE oid IN (SELECT id FROM chosen)
                    UNION ALL SELECT tableoid, oid FROM pg_class WHERE relkind = 'S' AND (
                        oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype IN ('a', 'i')
                                    AND refobjid NOT IN (SELECT id FROM chosen))
                        OR oid IN (SELECT refobjid FROM pg_depend JOIN pg_attrdef d ON classid = d.tableoid AND objid = d.oid
                                   WHERE d.adrelid IN (SELECT id FROM chosen)))
                    ORDER BY oid) objects""".formatted(schema, USER_SCHEMA), (Object) chosen);
        objects.stream()
                .filter(object -> object.kind() == ObjectKind.SCHEMA)
                .forEach(each -> schemas.put(each.id(), each.name()));
        return objects.stream()
                .map(object -> switch (object.kind()) {
                    case TABLE ->
                        object.with(
                                Attribute.MAP,
                                List.of(requireNonNull(relations.get(CatalogIds.oid(object.id())))
                                        .tablespace()));
                    case SEQUENCE ->
                        object.with(
                                Attribute.COUNTER,
                                Stream.ofNullable(counters.get(new TableName(
                                                schemas.getOrDefault(object.parent(), ""), object.name())))
                                        .map(String::valueOf)
                                        .toList());
                    default -> object;
                })
                .toList();
    }
}
