package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.Change;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.Truncation;
import dev.tandem.spi.Connector;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the database's definitions in step with its log, and tells what each statement did to them. */
final class DdlFollower {
    private static final Pattern DDL = Pattern.compile(
            "(?is)(\\s|/\\*(?!M?!).*?\\*/|/\\*M?!\\d*)*+(SET STATEMENT .*? FOR )?(CREATE|ALTER|DROP|RENAME|TRUNCATE)\\b.*");
    private static final Pattern ON_DATABASE = Pattern.compile("(?i)(CREATE|ALTER|DROP) (DATABASE|SCHEMA)");
    private static final Pattern NOT_FORWARDED =
            Pattern.compile("(CREATE|ALTER|DROP) (TRIGGER|PROCEDURE|FUNCTION|EVENT|PACKAGE)");
    /** A DROP that names a missing table still drops the others. */
    private static final int UNKNOWN_TABLE = 1051;

    private final MySqlNode node;
    private final Server server;
    private final Selection selection;
    private final Map<String, Definition> tables = new HashMap<>();
    private SchemaObject database = SchemaObject.named(ObjectKind.SCHEMA, Server.SCHEMA);
    private @Nullable Reach reach;

    DdlFollower(MySqlNode node, Collection<SchemaObject> catalog) {
        this.node = node;
        this.server = node.server();
        this.selection = new Selection(node.job(), tables::containsKey);
        Map<String, List<SchemaObject>> byParent = catalog.stream()
                .sorted(Comparator.comparingInt(part -> part.has(Attribute.POSITION)
                        ? Integer.parseInt(part.text(Attribute.POSITION))
                        : Integer.MAX_VALUE))
                .collect(Collectors.groupingBy(object -> requireNonNullElse(object.parent(), "")));
        byParent.getOrDefault("", List.of()).forEach(schema -> database = schema);
        byParent.getOrDefault(Definition.SCHEMA_ID, List.of())
                .forEach(table ->
                        tables.put(table.name(), new Definition(table, byParent.getOrDefault(table.id(), List.of()))));
    }

    static boolean isDdl(String sql) {
        return DDL.matcher(sql).matches();
    }

    Collection<Definition> definitions() {
        return tables.values();
    }

    List<SchemaObject> catalog() {
        return Stream.concat(Stream.of(database), tables.values().stream().flatMap(table -> table.objects().stream()))
                .toList();
    }

    Optional<Definition> find(TableName table) {
        return table.schema().equals(Server.SCHEMA) ? Optional.ofNullable(tables.get(table.name())) : Optional.empty();
    }

    boolean isSelected(TableName table) {
        return find(table)
                .map(Definition::isSelected)
                .orElse(table.schema().equals(Server.SCHEMA) && selection.includes(table.name()));
    }

    Reach reach() {
        if (reach == null) {
            reach = new Reach(node, tables);
        }
        return reach;
    }

    /** A statement that the catalog has been moved over {@code before} is only told of, and changes nothing. */
    List<Change> follow(Query query, long position, boolean before, Instant time) {
        boolean concernsUs = Qualifier.schemaOf(query.database(), server).equals(Server.SCHEMA)
                || server.folded(query.sql()).contains(server.database());
        Iterator<Statement> parsed = DdlParser.parse(query.sql(), Dialect.MYSQL, DefaultRule.WHOLE_EXPRESSION)
                .iterator();
        if (!concernsUs || !isDdl(query.sql()) || !parsed.hasNext()) {
            return List.of();
        }
        Statement statement = parsed.next();
        SchemaChange nothing = SchemaChange.nothing(time)
                .by(
                        query.sql().contains(node.tags().echo()),
                        query.sql().contains(node.tags().script()));
        if (statement.other() != null) {
            return other(statement.other().kind(), query, before ? null : nothing);
        }
        List<DdlEvent> events = statement.events().stream()
                .map(new Qualifier(server, query.database())::of)
                .filter(event -> !event.object().has(Attribute.TEMPORARY))
                .toList();
        if (statement.problems().isEmpty()
                && events.stream()
                        .noneMatch(event -> event.subject().schema().equals(Server.SCHEMA)
                                || event.before().schema().equals(Server.SCHEMA))) {
            return List.of();
        } else if (query.error() != 0 && query.error() != UNKNOWN_TABLE) {
            return List.of(
                    before
                            ? nothing
                            : nothing.failed("it ended with error " + query.error()
                                    + ", and the log does not say how much of it was done"));
        } else if (!events.isEmpty() && events.get(0).action() == Action.TRUNCATE) {
            return nothing.echo()
                    ? List.of()
                    : find(events.get(0).subject().topName())
                            .filter(Definition::isSelected)
                            .<Change>map(table -> new Truncation(List.of(table.shape())))
                            .stream()
                            .toList();
        } else if (before) {
            return List.of(nothing.of(
                    events.stream()
                            .filter(event -> event.type().equals("DROP_COLUMN"))
                            .map(event -> new SchemaChange.Drop(
                                    "",
                                    null,
                                    List.of(
                                            Server.SCHEMA,
                                            event.subject().top().name(),
                                            event.object().name()),
                                    List.of()))
                            .toList(),
                    List.of(),
                    List.of()));
        } else if (!statement.problems().isEmpty()) {
            return List.of(nothing.failed(statement.problems().get(0).place() + ": "
                    + statement.problems().get(0).reason()));
        } else if (events.get(0).kind() == ObjectKind.SEQUENCE) {
            return List.of(
                    nothing.of(List.of(), List.of(), List.of(events.get(0).toString())));
        }
        return List.of(apply(events, statement.sql(), query.strict(), position, nothing));
    }

    private SchemaChange apply(List<DdlEvent> events, String sql, boolean strict, long position, SchemaChange nothing) {
        Map<String, Definition> touched = new LinkedHashMap<>();
        for (DdlEvent event : events) {
            boolean renames = event.action() == Action.RENAME;
            Stream.of(event.before().topName(), event.subject().topName())
                    .flatMap(name ->
                            Stream.concat(find(name).stream(), renames ? reach().children(name) : Stream.empty()))
                    .forEach(table -> touched.put(table.id(), table));
        }
        StatementEffect effect = new StatementEffect(
                node,
                selection,
                name -> Optional.ofNullable(tables.get(name)),
                database.text(Attribute.COLLATION),
                position);
        List<Definition> results = effect.of(events, sql, touched.values());
        touched.values().forEach(table -> tables.remove(table.name()));
        results.forEach(table -> tables.put(table.name(), table));
        // Whether a table is a tool's working table depends on the others, so they all have their new names first.
        List<Definition> selected = results.stream()
                .map(table -> Optional.ofNullable(touched.get(table.id()))
                                .filter(old -> old.name().equals(table.name()))
                                .isPresent()
                        ? table
                        : table.with(
                                Attribute.JOBS,
                                selection.includes(table.name())
                                        ? List.of(node.job().name())
                                        : List.of()))
                .toList();
        selected.forEach(table -> tables.put(table.name(), table));
        reach = null;
        DefinitionDiff diff =
                new DefinitionDiff(touched.values(), selected, strict, Connector.crossesEngines(node.job()));
        return nothing.of(diff.drops(), diff.updates(), effect.notes())
                .withUnlogged(diff.recomputed(), Map.of())
                .withUnlogged(effect.recomputed(), Map.of());
    }

    /** {@code nothing} is null for a statement that has been followed before. */
    private List<Change> other(String kind, Query query, @Nullable SchemaChange nothing) {
        if (nothing == null) {
            return List.of();
        } else if (ON_DATABASE.matcher(kind).matches()) {
            return onDatabase(Tokens.of(query.sql(), Dialect.MYSQL), query.database(), nothing);
        } else if (NOT_FORWARDED.matcher(kind).matches()) {
            return List.of(nothing.of(
                    List.of(),
                    List.of(),
                    query.sql().contains("pt_osc_") ? List.of() : List.of(kind + nameIn(query.sql(), kind))));
        }
        return List.of();
    }

    private static String nameIn(String sql, String kind) {
        Matcher name = Pattern.compile(
                        "(?i)\\b" + kind.substring(kind.indexOf(' ') + 1) + "\\s+(IF (NOT )?EXISTS\\s+)?([`\\w.]+)")
                .matcher(sql);
        return name.find() ? " " + name.group(3).replace("`", "") : "";
    }

    private List<Change> onDatabase(Tokens in, String current, SchemaChange nothing) {
        boolean drops = in.is("DROP") || in.is("CREATE", "OR", "REPLACE");
        while (!in.accept("DATABASE") && !in.accept("SCHEMA")) {
            in.next();
        }
        boolean conditional = in.accept("IF", "NOT", "EXISTS");
        in.accept("IF", "EXISTS");
        String name = in.isAny(Words.of("DEFAULT CHARACTER CHARSET COLLATE")) ? current : in.name();
        if (!Qualifier.schemaOf(name, server).equals(Server.SCHEMA) || (conditional && !tables.isEmpty())) {
            return List.of();
        }
        SchemaObject stated = SchemaObject.named(ObjectKind.SCHEMA, name);
        while (!in.atEnd()) {
            Attribute setting = in.accept("COLLATE")
                    ? Attribute.COLLATION
                    : in.accept("CHARSET") || in.accept("CHARACTER", "SET") ? Attribute.CHARACTER_SET : null;
            in.accept("=");
            String value = in.next().value();
            stated = setting == null ? stated : stated.with(setting, List.of(value));
        }
        List<Definition> gone = drops ? List.copyOf(tables.values()) : List.of();
        gone.forEach(table -> tables.remove(table.name()));
        reach = null;
        database = database.with(
                Attribute.COLLATION,
                List.of(new Completion(server).collation(stated, database.text(Attribute.COLLATION))));
        return List.of(nothing.of(
                new DefinitionDiff(gone, List.of(), true, false).drops(),
                List.of(new ObjectUpdate(database.id(), null, null, "", database.attributes())),
                List.of()));
    }
}
