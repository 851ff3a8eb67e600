package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.config.ValueSettings;
import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.translate.Types;
import dev.tandem.jdbc.Structure;
import dev.tandem.model.Attribute;
import dev.tandem.model.Change;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import io.debezium.relational.TableId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Presents tables in PostgreSQL's dialect, and tells what a schema change record did to them. The structures are compared.
 * Where there is DDL text in a dialect that Tandem reads, that tells a rename from a drop, and whether values may have changed.
 */
final class PlainCatalog {
    static final String HEARTBEAT = "tandem_heartbeat";
    static final SchemaObject SCHEMA =
            new SchemaObject("schema", ObjectKind.SCHEMA, null, "public", Map.of(Attribute.INHERITED, List.of("true")));

    private final JobSettings job;
    private final Optional<Dialect> dialect;

    /** By a table's name: the table, followed by its parts. */
    private final Map<String, List<SchemaObject>> tables = new LinkedHashMap<>();

    private final Map<String, TableShape> shapes = new HashMap<>();

    PlainCatalog(JobSettings job, Optional<Dialect> dialect, Collection<SchemaObject> catalog) {
        this.job = job;
        this.dialect = dialect;
        Map<String, List<SchemaObject>> parts =
                catalog.stream().collect(Collectors.groupingBy(object -> requireNonNullElse(object.parent(), "")));
        parts.getOrDefault(SCHEMA.id(), List.of())
                .forEach(table -> tables.put(
                        table.name(),
                        Stream.concat(Stream.of(table), parts.getOrDefault(table.id(), List.of()).stream())
                                .toList()));
    }

    synchronized List<SchemaObject> all() {
        return Stream.concat(Stream.of(SCHEMA), tables.values().stream().flatMap(List::stream))
                .toList();
    }

    boolean selects(String table) {
        return !table.equalsIgnoreCase(HEARTBEAT) && job.tables().selects(new TableName(SCHEMA.name(), table));
    }

    /** Empty unless the table's rows are to be replicated. */
    synchronized Optional<TableShape> shape(String name) {
        return Optional.ofNullable(tables.get(name))
                .filter(family ->
                        family.get(0).has(Attribute.JOBS) && !family.get(0).has(Attribute.UNPUBLISHED))
                .map(family -> shapes.computeIfAbsent(
                        name,
                        key -> new TableShape(
                                family.get(0).id(),
                                new TableName(SCHEMA.name(), name),
                                family.stream()
                                        .filter(part -> part.kind() == ObjectKind.COLUMN)
                                        .sorted(Comparator.comparing(
                                                column -> Integer.valueOf(column.text(Attribute.POSITION))))
                                        .map(column -> new TableShape.Column(
                                                column.name(),
                                                Types.of(column.text(Attribute.TYPE), Dialect.POSTGRESQL)))
                                        .toList(),
                                family.get(0).list(Attribute.KEY),
                                false)));
    }

    ValueSettings values() {
        return job.values();
    }

    synchronized boolean has(String name) {
        return tables.containsKey(name);
    }

    /** {@code oldNames} gives a column's name before the statement. New objects get ids that end in the position. */
    synchronized List<SchemaObject> put(
            Structure table, List<SchemaObject> old, UnaryOperator<String> oldNames, long position) {
        String id = old.isEmpty() ? table.name() + "@" + position : old.get(0).id();
        List<String> jobs = selects(table.name()) ? List.of(job.name()) : List.of();
        List<SchemaObject> family =
                new ArrayList<>(List.of(new SchemaObject(id, ObjectKind.TABLE, SCHEMA.id(), table.name(), Map.of())
                        .with(Map.of(
                                Attribute.JOBS,
                                jobs,
                                Attribute.KEY,
                                table.key(),
                                Attribute.UNPUBLISHED,
                                table.obstacle().isPresent() ? jobs : List.of()))));
        for (TableShape.Column column : table.columns()) {
            String columnId = old.stream()
                    .filter(part -> part.kind() == ObjectKind.COLUMN
                            && part.name().equalsIgnoreCase(oldNames.apply(column.name())))
                    .map(SchemaObject::id)
                    .filter(known -> family.stream().noneMatch(part -> part.id().equals(known)))
                    .findFirst()
                    .orElse(id + "/" + family.size() + "@" + position);
            family.add(new SchemaObject(columnId, ObjectKind.COLUMN, id, column.name(), Map.of())
                    .with(Map.of(
                            Attribute.POSITION, List.of(Integer.toString(family.size())),
                            Attribute.TYPE, List.of(Types.postgresql(column.type())),
                            Attribute.NOT_NULL, table.key().contains(column.name()) ? List.of("true") : List.of())));
        }
        if (!table.key().isEmpty()) {
            family.add(old.stream()
                    .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY
                            && part.list(Attribute.KEY)
                                    .toString()
                                    .equalsIgnoreCase(table.key().stream()
                                            .map(oldNames)
                                            .toList()
                                            .toString()))
                    .findFirst()
                    .orElse(table.primaryKey(id + "/key@" + position, id))
                    .with(Attribute.KEY, table.key()));
        }
        tables.put(table.name(), family);
        return family;
    }

    /** The record's changes to tables of one schema. */
    synchronized List<Change> follow(Struct record, String schema, long position, Instant time) {
        List<DdlEvent> events = parse(record.getString("ddl"));
        List<Change> changes = new ArrayList<>();
        for (Struct change : record.<Struct>getArray("tableChanges")) {
            TableId id = TableId.parse(change.getString("id"));
            if (schema.equalsIgnoreCase(requireNonNullElse(id.schema(), id.catalog()))) {
                String oldName = oldName(events, ObjectKind.TABLE, id.table());
                List<SchemaObject> old = tables.keySet().stream()
                        .filter(name ->
                                name.equals(oldName) || (!oldName.equals(id.table()) && name.equalsIgnoreCase(oldName)))
                        .findFirst()
                        .map(tables::remove)
                        .orElse(List.of());
                List<SchemaObject> now = change.getString("type").equals("DROP")
                        ? List.of()
                        : put(
                                PlainTypes.structure(id.table(), change.getStruct("table"), dialect),
                                old,
                                column -> oldName(events, ObjectKind.COLUMN, column),
                                position);
                changes.add(difference(old, now, time)
                        .withUnlogged(
                                now.isEmpty() || (!old.isEmpty() && keepValues(events))
                                        ? Set.of()
                                        : Set.of(now.get(0).id()),
                                Map.of()));
            }
        }
        shapes.clear();
        return changes;
    }

    /** No events, unless the whole text is understood. */
    private List<DdlEvent> parse(@Nullable String ddl) {
        List<DdlEvent> events = new ArrayList<>();
        if (ddl != null && dialect.isPresent()) {
            for (Statement statement : DdlParser.parse(ddl, dialect.get(), DefaultRule.WHOLE_EXPRESSION)) {
                if (!statement.problems().isEmpty()) {
                    return List.of();
                }
                events.addAll(statement.events());
            }
        }
        return events;
    }

    private static String oldName(List<DdlEvent> events, ObjectKind kind, String name) {
        return events.stream()
                .filter(event -> event.action() == DdlEvent.Action.RENAME
                        && event.kind() == kind
                        && event.object().name().equalsIgnoreCase(name))
                .map(event -> event.before().object().name())
                .findFirst()
                .orElse(name);
    }

    private static boolean keepValues(List<DdlEvent> events) {
        return !events.isEmpty()
                && events.stream()
                        .allMatch(event -> event.action() == DdlEvent.Action.RENAME
                                || event.type().equals("DROP_COLUMN")
                                || event.kind() == ObjectKind.INDEX
                                || event.kind().isConstraint());
    }

    private static SchemaChange difference(List<SchemaObject> old, List<SchemaObject> now, Instant time) {
        Set<String> kept = now.stream().map(SchemaObject::id).collect(Collectors.toSet());
        return SchemaChange.nothing(time)
                .of(
                        old.stream()
                                .filter(object -> !kept.contains(object.id()))
                                .map(object -> new SchemaChange.Drop(object.id(), null, List.of(), List.of()))
                                .toList(),
                        now.stream()
                                .filter(object -> !old.contains(object))
                                .map(PlainCatalog::update)
                                .toList(),
                        List.of());
    }

    private static ObjectUpdate update(SchemaObject object) {
        return new ObjectUpdate(
                object.id(),
                object.kind(),
                object.parent(),
                object.name(),
                Stream.of(
                                Attribute.JOBS,
                                Attribute.UNPUBLISHED,
                                Attribute.KEY,
                                Attribute.POSITION,
                                Attribute.TYPE,
                                Attribute.NOT_NULL,
                                Attribute.DEFINITION)
                        .collect(Collectors.toMap(attribute -> attribute, object::list)));
    }
}
