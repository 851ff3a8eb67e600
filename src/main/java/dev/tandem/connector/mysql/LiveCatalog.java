package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads definitions as the server prints them. */
final class LiveCatalog {

    private final Link link;
    private final Server server;
    private final Completion completion;

    LiveCatalog(Link link, Server server) {
        this.link = link;
        this.server = server;
        this.completion = new Completion(server);
    }

    List<String> names() {
        return link.texts(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'SEQUENCE' ORDER BY 1");
    }

    /** Ids are made of names, and so are the same each time while nothing changes. */
    List<SchemaObject> all(JobSettings job) {
        return all(job, name -> true);
    }

    List<SchemaObject> all(JobSettings job, Predicate<String> wanted) {
        List<String> names = names();
        Selection selection = new Selection(job, Set.copyOf(names)::contains);
        String collation = link.one(
                String.class,
                "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = database()");
        List<SchemaObject> objects = new ArrayList<>(List.of(new SchemaObject(
                Definition.SCHEMA_ID,
                ObjectKind.SCHEMA,
                null,
                Server.SCHEMA,
                Map.of(Attribute.INHERITED, List.of("true"), Attribute.COLLATION, List.of(Server.plain(collation))))));
        names.stream()
                .filter(wanted)
                .flatMap(name -> find(name).stream())
                .map(table ->
                        table.with(Attribute.JOBS, selection.includes(table.name()) ? List.of(job.name()) : List.of()))
                .map(table -> table.identified(
                        "table " + table.name(),
                        part -> "table " + table.name() + "/" + part.kind() + "/" + part.name()))
                .forEach(table -> objects.addAll(table.objects()));
        return objects;
    }

    Optional<String> text(String table) {
        try {
            return link
                    .jdbc()
                    .query("SHOW CREATE TABLE " + Quote.name(table), (row, number) -> row.getString(2))
                    .stream()
                    .findFirst();
        } catch (DatabaseException e) {
            if (Errors.number(e) == Errors.NO_TABLE || Errors.number(e) == Errors.NO_DATABASE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    Optional<Definition> find(String table) {
        return text(table).map(text -> parse(table, text));
    }

    private Definition parse(String name, String text) {
        dev.tandem.ddl.parse.Statement statement = DdlParser.parse(text, Dialect.MYSQL, DefaultRule.WHOLE_EXPRESSION)
                .iterator()
                .next();
        if (statement.events().isEmpty()) {
            throw TandemException.refused(
                    "UNREADABLE_TABLE",
                    "the definition of " + name + " in database " + server.database() + " cannot be read ("
                            + statement.problems().stream()
                                    .map(problem -> problem.place() + ": " + problem.reason())
                                    .collect(joining("; "))
                            + "); upgrade Tandem");
        }
        List<DdlEvent> events = statement.events().stream()
                .map(new Qualifier(server, server.database())::of)
                .toList();
        SchemaObject table = events.get(0).object();
        if (table.kind() != ObjectKind.TABLE) {
            return new Definition(table, List.of());
        }
        Definition found = new Definition(
                completion.newTable(table, statement.sql(), ""),
                Stream.concat(
                                events.get(0).members().stream(),
                                events.stream().skip(1).map(DdlEvent::object))
                        .toList());
        return completion.of(server.isMariaDb() ? withColumnChecks(found) : found);
    }

    /** MariaDB prints a JSON column as text with a check, and a column's check without its name, which is the column's. */
    private static Definition withColumnChecks(Definition table) {
        Set<String> checks = table.ofKind(ObjectKind.CHECK).stream()
                .filter(check -> check.name().isEmpty())
                .map(check -> check.text(Attribute.CONDITION))
                .collect(Collectors.toSet());
        Set<String> ofJson = new HashSet<>();
        List<SchemaObject> parts = new ArrayList<>();
        for (SchemaObject part : table.parts()) {
            String check = "json_valid(" + Quote.name(part.name()) + ")";
            if (part.text(Attribute.TYPE).equals("longtext") && checks.contains(check)) {
                ofJson.add(check);
                parts.add(part.with(Attribute.TYPE, List.of("json")));
            } else if (!part.name().isEmpty() || part.kind() != ObjectKind.CHECK) {
                parts.add(part.kind() == ObjectKind.PRIMARY_KEY ? part.renamed("PRIMARY") : part);
            } else if (!ofJson.contains(part.text(Attribute.CONDITION))) {
                parts.add(part.renamed(table.name() + "_chk_" + parts.size()));
            }
        }
        return new Definition(table.table(), parts);
    }
}
