package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.parse.TypeSpelling;
import dev.tandem.ddl.text.SqlType;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyRange;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.Mender;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Site;
import dev.tandem.spi.Stages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One MySQL or MariaDB database as a copy or a comparison uses it. */
final class MySqlSite implements Site {
    private final MySqlNode node;

    MySqlSite(MySqlNode node) {
        this.node = node;
    }

    @Override
    public Dialect dialect() {
        return Dialect.MYSQL;
    }

    @Override
    public String product() {
        return node.server().product();
    }

    @Override
    public String identity() {
        return node.control()
                .one(String.class, "SELECT concat_ws(' ', @@hostname, @@port, @@server_id, @@datadir, database())");
    }

    @Override
    public List<SchemaObject> catalog(Predicate<TableName> wanted) {
        Link link = node.control();
        List<SchemaObject> objects = new ArrayList<>(new LiveCatalog(link, node.server())
                .all(node.job(), name -> wanted.test(new TableName(Server.SCHEMA, name))));
        Map<String, String> ids = objects.stream()
                .filter(object -> object.kind().isRelation())
                .collect(Collectors.toMap(SchemaObject::name, SchemaObject::id));
        List<SchemaObject> views = objects.stream()
                .filter(object -> object.kind() == ObjectKind.VIEW)
                .toList();
        views.forEach(view -> objects.addAll(columnsOf(view)));
        objects.addAll(Routines.all(link, node.server()));
        Trigger.on(link, List.of()).stream()
                .filter(trigger -> ids.containsKey(trigger.table()))
                .forEach(trigger -> objects.add(new SchemaObject(
                        "trigger " + trigger.name(),
                        ObjectKind.TRIGGER,
                        ids.get(trigger.table()),
                        trigger.name(),
                        Map.of())));
        return objects;
    }

    private List<SchemaObject> columnsOf(SchemaObject view) {
        return node.control()
                .jdbc()
                .query(
                        "SELECT column_name, column_type, collation_name FROM information_schema.columns WHERE table_schema = database() AND table_name = ? ORDER BY ordinal_position",
                        (row, number) -> new SchemaObject(
                                        view.id() + "/" + number,
                                        ObjectKind.COLUMN,
                                        view.id(),
                                        row.getString(1),
                                        Map.of())
                                .with(Map.of(
                                        Attribute.POSITION, List.of(Integer.toString(number + 1)),
                                        Attribute.TYPE,
                                                List.of(TypeSpelling.of(
                                                                SqlType.parse(row.getString(2), Dialect.MYSQL),
                                                                Dialect.MYSQL)
                                                        .toString()),
                                        Attribute.COLLATION,
                                                Stream.ofNullable(row.getString(3))
                                                        .map(Server::plain)
                                                        .toList())),
                        view.name());
    }

    @Override
    public Extractor extractor(List<TableName> tables, int readers) {
        return new MySqlExtractor(node, tables, readers);
    }

    @Override
    public void check(Extractor.Query query) {
        node.control().execute("SELECT 1" + MySqlExtractor.from(query, KeyRange.WHOLE) + " LIMIT 0");
    }

    @Override
    public void stage(TableName stage, Extractor.Query query) {
        node.control()
                .execute("CREATE TABLE " + Quote.name(stage.name()) + " (" + Stages.ROW_NUMBER
                        + " bigint AUTO_INCREMENT PRIMARY KEY) ENGINE = InnoDB SELECT "
                        + query.columns().stream()
                                .map(column -> Quote.name(column.name()))
                                .collect(joining(", ")) + MySqlExtractor.from(query, KeyRange.WHOLE));
    }

    @Override
    public Loader loader(Supplier<TableName> journal, Consumer<String> notes) {
        return new MySqlLoader(node, journal);
    }

    @Override
    public Probe probe() {
        return new MySqlProbe(node, this::columnsOf);
    }

    @Override
    public Mender mender() {
        return new MySqlMender(node.connections().open(), node.connections().database());
    }

    @Override
    public Set<TableName> stages() {
        return node
                .control()
                .texts(
                        "SELECT table_name FROM information_schema.tables WHERE table_schema = database() AND instr(table_name, ?) = 1",
                        Stages.prefix(node.job()))
                .stream()
                .map(name -> new TableName(Server.SCHEMA, name))
                .collect(Collectors.toSet());
    }

    @Override
    public void dropStages(Collection<TableName> stages) {
        if (!stages.isEmpty()) {
            node.control()
                    .execute("SET lock_wait_timeout = 30, foreign_key_checks = 0; DROP TABLE IF EXISTS "
                            + stages.stream()
                                    .map(stage -> Quote.name(stage.name()))
                                    .collect(joining(", ")));
        }
    }

    @Override
    public void close() {
        node.close();
    }
}
