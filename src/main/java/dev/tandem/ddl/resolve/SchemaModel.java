package dev.tandem.ddl.resolve;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables, views and sequences that a run of DDL events leaves behind. It completes each event with what the statement
 * left out: generated names, an index's table, a constraint's kind, the values before. An event on something that it does
 * not know passes as it is, since a script may build on any database.
 */
public final class SchemaModel {
    /** {@code existed} is whether the model had the event's object beforehand. */
    public record Resolved(DdlEvent event, boolean existed) {}

    /** These tell of a change, and are not kept as what the object is. */
    private static final Map<Attribute, List<String>> PASSING = Stream.of(Attribute.values())
            .filter(attribute -> attribute.role() == Attribute.Role.STATED || attribute == Attribute.AFTER)
            .collect(Collectors.toMap(attribute -> attribute, attribute -> List.of()));

    private static final List<Attribute> REMARKS = List.of(Attribute.CLAUSES, Attribute.PHYSICAL);

    private final Dialect dialect;
    private final Relations relations;
    private final GeneratedNames names;
    private final TableChanges changes;

    public SchemaModel(Dialect dialect) {
        this.dialect = dialect;
        this.relations = new Relations(dialect);
        this.names = new GeneratedNames(dialect, relations);
        this.changes = new TableChanges(dialect, relations, names);
    }

    /** Starts from a node's own catalog. */
    public SchemaModel(Dialect dialect, List<Located> objects) {
        this(dialect);
        objects.stream()
                .filter(object -> object.kind().isRelation() || object.kind() == ObjectKind.SEQUENCE)
                .forEach(object -> relations.add(new Relation(object, relations::fold)));
        objects.stream()
                .filter(object -> object.holder() != null && object.top().kind().isRelation())
                .forEach(part -> relations.of(part).ifPresent(table -> relations.addKey(table, part.object())));
    }

    /** Each relation, followed by its columns in order and its keys. */
    public List<Located> objects() {
        return relations.all().stream()
                .flatMap(relation -> Stream.concat(
                        Stream.of(relation.self()),
                        Stream.concat(relation.columns().stream(), relation.keys().stream())
                                .map(relation.self()::part)))
                .toList();
    }

    public Optional<Located> find(Located wanted) {
        boolean part = wanted.holder() != null || wanted.kind() == ObjectKind.INDEX;
        return relations
                .of(wanted)
                .flatMap(relation -> part
                        ? relation.find(wanted.object()).map(relation.self()::part)
                        : Optional.of(relation.self()));
    }

    /** The constraints and indexes of the table that is or holds an object. */
    public List<SchemaObject> keysOf(Located object) {
        return relations.of(object).map(table -> List.copyOf(table.keys())).orElse(List.of());
    }

    /** Whether a relation, an index or a constraint of the schema has this name. */
    public boolean isTaken(String schema, String name) {
        return relations.get(relations.key(schema, name)).isPresent()
                || relations.holderOf(schema, name).isPresent();
    }

    /** Applies one statement's events in the order in which engines do, and returns them in the order given. */
    public List<Resolved> apply(List<DdlEvent> events) {
        if (dialect == Dialect.MYSQL
                || events.stream()
                        .anyMatch(event -> event.action() != Action.CREATE
                                || event.subject().holder() == null)) {
            names.countAfresh();
        }
        Resolved[] resolved = new Resolved[events.size()];
        boolean skipped =
                !events.isEmpty() && isSkipped(events.get(0)) && events.get(0).kind() == ObjectKind.TABLE;
        IntStream.range(0, events.size())
                .boxed()
                .sorted(Comparator.comparing(i -> rank(events.get(i))))
                .forEach(i -> resolved[i] = skipped ? new Resolved(events.get(i), true) : apply(events.get(i)));
        return List.of(resolved);
    }

    private boolean isSkipped(DdlEvent event) {
        return event.action() == Action.CREATE
                && event.object().has(Attribute.CONDITIONAL)
                && !event.object().name().isEmpty()
                && find(event.subject()).isPresent();
    }

    private static int rank(DdlEvent event) {
        if (event.subject().holder() == null) {
            return event.action() == Action.RENAME ? 5 : 0;
        }
        return event.action() == Action.DROP
                ? 1
                : event.action() == Action.RENAME ? 2 : event.kind() == ObjectKind.COLUMN ? 3 : 4;
    }

    private Resolved apply(DdlEvent event) {
        Optional<DdlEvent> change = asColumnChange(event);
        if (change.isPresent()) {
            return apply(change.get());
        } else if (event.action() == Action.CREATE) {
            return isSkipped(event) ? new Resolved(event, true) : create(event);
        }
        Optional<Located> found = find(event.before());
        if (found.isEmpty()) {
            return new Resolved(event, false);
        }
        Relation relation = relations.of(found.get()).orElseThrow();
        SchemaObject old = found.get().object();
        Located known = placed(event.before(), found.get());
        DdlEvent completed = switch (event.action()) {
            case ALTER -> alter(relation, known, event);
            case RENAME -> rename(relation, known, event.subject());
            default -> {
                Located subject = known.with(old.with(statedOnly(event.object())));
                yield new DdlEvent(event.action(), subject, subject, List.of());
            }
        };
        if (event.action() == Action.DROP) {
            drop(relation, known);
        }
        return new Resolved(completed, true);
    }

    /** SQL Server drops a default as a constraint, and Teradata changes a column by adding it again. */
    private Optional<DdlEvent> asColumnChange(DdlEvent event) {
        Located subject = event.subject();
        if (dialect == Dialect.SQLSERVER && event.action() == Action.DROP && event.kind() == ObjectKind.CONSTRAINT) {
            return relations.of(subject).stream()
                    .flatMap(table -> table.columns().stream())
                    .filter(column -> column.text(Attribute.DEFAULT_NAME)
                            .equalsIgnoreCase(event.object().name()))
                    .findFirst()
                    .map(column -> DdlEvent.alter(
                            subject.with(SchemaObject.named(ObjectKind.COLUMN, column.name())),
                            Map.of(Attribute.DEFAULT, List.of(), Attribute.DEFAULT_NAME, List.of())));
        }
        boolean again = dialect == Dialect.TERADATA
                && event.action() == Action.CREATE
                && event.kind() == ObjectKind.COLUMN
                && find(subject).isPresent();
        return again ? Optional.of(DdlEvent.alter(subject, event.object().attributes())) : Optional.empty();
    }

    /** The known object, under its names as the statement wrote them. */
    private static Located placed(Located stated, Located known) {
        return new Located(
                stated.object().name().isEmpty()
                        ? known.object()
                        : known.object().renamed(stated.object().name()),
                stated.schema(),
                known.holder() == null
                        ? null
                        : stated.holder() != null
                                        && stated.top().kind() == known.top().kind()
                                ? stated.top()
                                : SchemaObject.named(
                                        known.top().kind(), known.top().name()));
    }

    private static Map<Attribute, List<String>> statedOnly(SchemaObject object) {
        Map<Attribute, List<String>> stated = new EnumMap<>(Attribute.class);
        Stream.concat(PASSING.keySet().stream(), REMARKS.stream())
                .forEach(attribute -> stated.put(attribute, object.list(attribute)));
        return stated;
    }

    private Resolved create(DdlEvent event) {
        Located subject = event.subject();
        if (subject.holder() == null) {
            boolean existed = relations.of(subject).isPresent();
            Relation relation = new Relation(subject.with(event.object().with(PASSING)), relations::fold);
            relations.add(relation);
            changes.derive(relation);
            event.members().forEach(column -> {
                SchemaObject inherited = relation.get(ObjectKind.COLUMN, column.name());
                changes.putColumn(
                        relation, inherited == null ? column : inherited.with(column.attributes()), List.of());
            });
            return new Resolved(event, existed);
        }
        // A table that is not known still lends its name to a generated one.
        Relation table = relations
                .of(subject)
                .orElseGet(() -> new Relation(new Located(subject.top(), subject.schema(), null), relations::fold));
        boolean existed = table.get(event.kind(), event.object().name()) != null;
        if (event.kind() == ObjectKind.COLUMN) {
            withDescendants(table, subject)
                    .forEach(each -> changes.putColumn(
                            each, event.object().with(PASSING), event.object().list(Attribute.AFTER)));
            return new Resolved(event, existed);
        }
        String name = changes.addKey(table, event.object().with(PASSING)).name();
        return new Resolved(DdlEvent.create(subject.with(event.object().renamed(name)), List.of()), existed);
    }

    private List<Relation> withDescendants(Relation table, Located part) {
        List<Relation> family = new ArrayList<>(List.of(table));
        for (int i = 0; i < family.size() && part.top().has(Attribute.RECURSIVE); i++) {
            relations.children(family.get(i)).stream()
                    .filter(child -> !family.contains(child))
                    .forEach(family::add);
        }
        return family;
    }

    private void eachColumn(Relation table, Located column, BiConsumer<Relation, SchemaObject> change) {
        for (Relation each : withDescendants(table, column)) {
            Optional.ofNullable(each.get(ObjectKind.COLUMN, column.object().name()))
                    .ifPresent(own -> change.accept(each, own));
        }
    }

    private DdlEvent alter(Relation relation, Located known, DdlEvent event) {
        Map<Attribute, List<String>> stated = new EnumMap<>(Attribute.class);
        event.before()
                .object()
                .attributes()
                .keySet()
                .forEach(attribute -> stated.put(attribute, event.object().list(attribute)));
        stated.keySet().removeIf(attribute -> PASSING.containsKey(attribute) || REMARKS.contains(attribute));
        SchemaObject after = known.object().with(stated);
        if (known.kind() == ObjectKind.COLUMN) {
            eachColumn(
                    relation,
                    known,
                    (table, column) -> changes.putColumn(
                            table, column.with(stated), event.object().list(Attribute.AFTER)));
            after = requireNonNull(relation.get(ObjectKind.COLUMN, after.name()));
        } else if (known.holder() != null) {
            relation.remove(known.object());
            relations.addKey(relation, after);
        } else {
            relation.self(relation.self().with(after));
            relations.parents(after).forEach(parent -> relations.dependsOn(relation, parent));
        }
        return DdlEvent.alter(
                known.with(known.object().with(statedOnly(SchemaObject.named(known.kind(), "")))),
                known.with(after.with(statedOnly(event.object()))));
    }

    private DdlEvent rename(Relation relation, Located known, Located renamed) {
        String name = renamed.object().name();
        if (known.kind() == ObjectKind.COLUMN) {
            eachColumn(relation, known, (table, column) -> changes.renameColumn(table, column, name));
        } else if (known.holder() != null) {
            relation.remove(known.object());
            relations.addKey(relation, known.object().renamed(name));
        } else {
            changes.rename(relation, renamed.schema(), name);
        }
        return DdlEvent.rename(
                known,
                new Located(
                        known.object().renamed(name).with(statedOnly(renamed.object())),
                        renamed.schema(),
                        known.holder()));
    }

    private void drop(Relation relation, Located known) {
        if (known.kind() == ObjectKind.COLUMN) {
            eachColumn(relation, known, changes::dropColumn);
        } else if (known.holder() != null) {
            relation.remove(known.object());
        } else {
            // MySQL keeps the keys that refer to a table which was dropped without checks.
            changes.dropReferences(relation, key -> dialect != Dialect.MYSQL);
            relations.remove(relation);
            relation.columns().stream()
                    .filter(column -> column.text(Attribute.DEFAULT).startsWith("nextval("))
                    .flatMap(
                            column -> relations
                                    .get(relations.key(known.schema(), relation.name() + "_" + column.name() + "_seq"))
                                    .stream())
                    .filter(sequence -> sequence.self().object().has(Attribute.OWNER_TABLE))
                    .forEach(relations::remove);
        }
    }
}
