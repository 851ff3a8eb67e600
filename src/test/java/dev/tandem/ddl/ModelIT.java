package dev.tandem.ddl;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.support.Corpus;
import dev.tandem.support.Database;
import dev.tandem.support.Engine;
import dev.tandem.support.MySqlServer;
import dev.tandem.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The model that the events build, beside the catalog of a real server that has run the same scripts. */
class ModelIT {
    private static final String POSTGRESQL_FACTS = """
            WITH tables AS (SELECT oid, relname FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = '%s'::regnamespace)
            SELECT concat_ws(' ', relname, row_number() OVER (PARTITION BY attrelid ORDER BY attnum), attname, format_type(atttypid, atttypmod),
                             attnotnull::text, attgenerated <> '', CASE WHEN attgenerated = '' THEN substring(pg_get_expr(adbin, adrelid), '^(?!NULL::).*') END)
            FROM tables t JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
            LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum;""";
    private static final String POSTGRESQL_KEYS = """
            CREATE FUNCTION pg_temp.names(t oid, numbers int2[]) RETURNS text LANGUAGE sql AS $$
                SELECT string_agg(coalesce(attname, ''), ', ' ORDER BY place) FROM unnest(numbers) WITH ORDINALITY u (n, place)
                LEFT JOIN pg_attribute ON attrelid = t AND attnum = n $$;
            SELECT format('%s %s %s (%s)%s', relname, conname,
                          CASE contype WHEN 'p' THEN 'PRIMARY_KEY' WHEN 'u' THEN 'UNIQUE_KEY' WHEN 'f' THEN 'FOREIGN_KEY' ELSE 'CHECK' END,
                          CASE WHEN contype <> 'c' THEN pg_temp.names(conrelid, conkey) END, ' ' || (SELECT relname FROM pg_class WHERE oid = confrelid))
            FROM pg_constraint JOIN pg_class t ON t.oid = conrelid WHERE contype <> 'n' AND relnamespace = 'public'::regnamespace
            UNION ALL
            SELECT format('%s %s %s (%s)', t.relname, i.relname, CASE WHEN indisunique THEN 'UNIQUE' ELSE 'INDEX' END, pg_temp.names(indrelid, indkey[0:indnkeyatts - 1]))
            FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class t ON t.oid = indrelid
            WHERE t.relnamespace = 'public'::regnamespace AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f');""";
    private static final String MYSQL_FACTS = """
            SELECT concat_ws(' ', table_name, ordinal_position, column_name, column_type, is_nullable, column_default,
                             extra LIKE '%%auto_increment%%', generation_expression <> '')
            FROM information_schema.columns WHERE table_schema = '%s';""";
    private static final String MYSQL_KEYS = """
            SELECT concat(table_name, ' ', index_name, IF(non_unique, ' INDEX (', ' UNIQUE ('), group_concat(ifnull(column_name, '') ORDER BY seq_in_index SEPARATOR ', '), ')')
            FROM information_schema.statistics WHERE table_schema = 'real' GROUP BY table_name, index_name, non_unique;
            SELECT concat(table_name, ' ', constraint_name, ' FOREIGN_KEY (', group_concat(column_name ORDER BY ordinal_position SEPARATOR ', '), ') ', referenced_table_name)
            FROM information_schema.key_column_usage WHERE table_schema = 'real' AND referenced_table_name IS NOT NULL
            GROUP BY table_name, constraint_name, referenced_table_name;
            SELECT concat(table_name, ' ', constraint_name, ' CHECK ()') FROM information_schema.table_constraints WHERE table_schema = 'real' AND constraint_type = 'CHECK';""";

    @AutoClose
    private static MySqlServer mysql;

    /** Our own history, and the corpus's where it is there: the first, unless all are asked for. */
    private static Stream<Arguments> histories(String dialect, String... folders) throws IOException {
        List<Arguments> histories = new ArrayList<>(List.of(Arguments.of(
                "own",
                List.of(Files.readString(Path.of("src/test/resources/histories", dialect + ".sql"))
                        .split("(?m)^-- next file$")))));
        int wanted = Engine.allPairs() ? folders.length : 1;
        for (String folder : List.of(folders).subList(0, Corpus.isThere() ? wanted : 0)) {
            histories.add(Arguments.of(folder, Corpus.scripts(folder)));
        }
        return histories.stream();
    }

    static Stream<Arguments> ofPostgresql() throws IOException {
        return histories(
                "postgresql",
                "temporal/postgresql",
                "temporal/postgresql-visibility",
                "harbor/postgresql",
                "camunda/postgresql");
    }

    static Stream<Arguments> ofMysql() throws IOException {
        return histories("mysql", "temporal/mysql", "temporal/mysql-visibility", "camunda/mysql");
    }

    private static void follow(SchemaModel model, String script, Dialect dialect) {
        DdlParser.parse(script, dialect, DefaultRule.WHOLE_EXPRESSION).forEach(statement -> {
            assertThat(statement.problems()).isEmpty();
            model.apply(statement.events());
        });
    }

    /** The server prints a default in its own words, so the model's columns are made there too, and both are read back. */
    private static String columnsAsTables(SchemaModel model, Dialect dialect, String schema) {
        return model.objects().stream()
                .filter(object -> object.kind() == ObjectKind.COLUMN)
                .collect(Collectors.groupingBy(
                        column -> column.top().name(),
                        Collectors.mapping(column -> definition(column.object(), dialect), joining(", "))))
                .entrySet()
                .stream()
                .map(table -> "CREATE TABLE " + Names.quoted(new TableName(schema, table.getKey()), dialect) + " ("
                        + table.getValue() + ");")
                .collect(joining("\n"));
    }

    private static String definition(SchemaObject column, Dialect dialect) {
        return Names.quoted(column.name(), dialect) + " " + column.text(Attribute.TYPE)
                + (column.has(Attribute.GENERATED_AS)
                        ? " GENERATED ALWAYS AS (" + column.text(Attribute.GENERATED_AS) + ") STORED"
                        : "")
                + (column.has(Attribute.NOT_NULL) ? " NOT NULL" : "")
                + (column.has(Attribute.DEFAULT) ? " DEFAULT " + column.text(Attribute.DEFAULT) : "")
                + (column.has(Attribute.IDENTITY) && dialect == Dialect.MYSQL ? " AUTO_INCREMENT UNIQUE" : "");
    }

    private static List<String> keys(SchemaModel model, Dialect dialect) {
        return model.objects().stream()
                .filter(object -> object.kind().isConstraint() || object.kind() == ObjectKind.INDEX)
                .map(located -> {
                    SchemaObject key = located.object();
                    boolean unique = key.has(Attribute.UNIQUE)
                            || (dialect == Dialect.MYSQL
                                    && (key.kind() == ObjectKind.UNIQUE_KEY || key.kind() == ObjectKind.PRIMARY_KEY));
                    return "%s %s %s (%s)%s"
                            .formatted(
                                    located.top().name(),
                                    key.name(),
                                    unique ? "UNIQUE" : key.kind(),
                                    key.text(Attribute.KEY),
                                    key.has(Attribute.REFERENCES)
                                            ? " "
                                                    + key.list(Attribute.REFERENCES)
                                                            .get(1)
                                            : "");
                })
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("ofPostgresql")
    void equalsPostgresqlsCatalogAfterEachFile(String name, List<String> scripts) {
        SchemaModel model = new SchemaModel(Dialect.POSTGRESQL);
        List<String> madeInBlocks = new ArrayList<>();
        try (Database database = Database.create(Servers.EAST)) {
            for (String script : scripts) {
                database.run(script);
                follow(model, script, Dialect.POSTGRESQL);
                Pattern.compile("(?s)\\$\\$.*?\\$\\$")
                        .matcher(script)
                        .results()
                        .forEach(block -> Pattern.compile("ADD CONSTRAINT (\\w+)")
                                .matcher(block.group())
                                .results()
                                .forEach(made -> madeInBlocks.add(made.group(1))));
                assertThat(database.run("BEGIN; CREATE SCHEMA model;"
                                        + columnsAsTables(model, Dialect.POSTGRESQL, "model")
                                        + POSTGRESQL_FACTS.formatted("model") + "ROLLBACK")
                                .lines())
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(database.run(POSTGRESQL_FACTS.formatted("public"))
                                .lines()
                                .toList());
                assertThat(keys(model, Dialect.POSTGRESQL))
                        .containsExactlyInAnyOrderElementsOf(database.run(POSTGRESQL_KEYS)
                                .lines()
                                .filter(key -> !madeInBlocks.contains(key.split(" ")[1]))
                                .toList());
            }
        }
    }

    /** Debian has no MySQL, and nothing else in the suite needs one, so it is only fetched beside the corpus. */
    @EnabledIf(Corpus.IS_THERE)
    @ParameterizedTest(name = "{0}")
    @MethodSource("ofMysql")
    void equalsMysqlsCatalogAfterEachFile(String name, List<String> scripts) throws IOException {
        mysql = mysql == null ? MySqlServer.quick(Engine.MYSQL) : mysql;
        SchemaModel model = new SchemaModel(Dialect.MYSQL);
        mysql.run("DROP DATABASE IF EXISTS `real`; CREATE DATABASE `real`");
        for (String script : scripts) {
            mysql.run("USE `real`;\n" + script);
            follow(model, script, Dialect.MYSQL);
            assertThat(mysql.run(
                                    "DROP DATABASE IF EXISTS model; CREATE DATABASE model; SET default_storage_engine = MyISAM;"
                                            + columnsAsTables(model, Dialect.MYSQL, "model")
                                            + MYSQL_FACTS.formatted("model"))
                            .lines())
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            mysql.run(MYSQL_FACTS.formatted("real")).lines().toList());
            assertThat(keys(model, Dialect.MYSQL).stream().map(key -> key.toLowerCase(Locale.ROOT)))
                    .containsExactlyInAnyOrderElementsOf(mysql.run(MYSQL_KEYS)
                            .toLowerCase(Locale.ROOT)
                            .lines()
                            .toList());
        }
    }
}
