package dev.tandem.schema.cross;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.parse.KeyText;
import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Relations;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one statement's events into another engine's. It looks at the target's tables as they will be when each event's turn
 * comes, and only ever changes what the event changed: a column keeps all else that it has at home.
 */
abstract class Translation {
    private static final Set<Attribute> OF_COLUMN = EnumSet.of(
            Attribute.TYPE,
            Attribute.DEFAULT,
            Attribute.NOT_NULL,
            Attribute.COMMENT,
            Attribute.IDENTITY,
            Attribute.GENERATED_AS,
            Attribute.NOT_NULL_NAME,
            Attribute.CHARACTER_SET);

    final Catalog source;
    final Pairing pairing;
    /** What the event in hand loses. */
    List<Omission> omissions = new ArrayList<>();

    /** Whether the target has run DDL that the source had not seen. */
    boolean contested;
    /** Whether to do without expressions, because the target has refused one. */
    boolean plain;

    private final Relations session;
    private final List<DdlEvent> tableRenames;
    private final Map<TableName, Boolean> taken = new HashMap<>();
    private final Map<TableName, List<SchemaObject>> tables = new HashMap<>();

    static Translation of(Catalog source, Pairing pairing, Relations target, List<DdlEvent> statement) {
        return pairing.to() == Dialect.MYSQL
                ? new ToMySql(source, pairing, target, statement)
                : new ToPostgres(source, pairing, target, statement);
    }

    Translation(Catalog source, Pairing pairing, Relations session, List<DdlEvent> statement) {
        this.source = source;
        this.pairing = pairing;
        this.session = session;
        this.tableRenames = statement.stream()
                .filter(event -> event.type().equals("RENAME_TABLE"))
                .toList();
    }

    /** The column as the target is to have it, in an event that adds it; others may stand around that one. Empty if it cannot have it. */
    abstract List<DdlEvent> column(Located column, boolean toExistingRows);

    /** The events that add a key whose parts are attributes. */
    abstract List<DdlEvent> key(Located key);

    /** The names that the target may have given to a key, the one that a new key gets first. */
    abstract List<String> keyNames(Located key);

    abstract SchemaObject table(SchemaObject table);

    /** For whatever is no table and no part of one. */
    abstract List<DdlEvent> other(DdlEvent event);

    /** Whether the target's column, brought to the source, would have this column's type. */
    abstract boolean standsFor(SchemaObject live, SchemaObject column);

    /** The events that keep what the translation has added to a column in step with it; null is no column. */
    abstract List<DdlEvent> companions(Located table, @Nullable SchemaObject before, @Nullable SchemaObject after);

    List<DdlEvent> of(DdlEvent event) {
        if (event.subject().top().kind() != ObjectKind.TABLE) {
            return other(event);
        } else if (pairing.to() == Dialect.MYSQL
                && Stream.of(event.subject(), event.before())
                        .anyMatch(table -> !table.schema().equals(pairing.database()))) {
            throw new Untranslatable("a table outside the schema " + pairing.database());
        }
        Located table = new Located(event.subject().top(), event.subject().schema(), null);
        return switch (event.kind()) {
            case TABLE -> ofTable(event);
            case COLUMN -> ofColumn(event, table);
            case PRIMARY_KEY, UNIQUE_KEY, INDEX, FOREIGN_KEY, CHECK -> ofKey(event);
            default -> unsupported(event);
        };
    }

    /** What was never made needs no changing. */
    static List<DdlEvent> unsupported(DdlEvent event) {
        if (event.action() != Action.CREATE) {
            return List.of();
        }
        throw new Untranslatable("this kind of object ("
                + event.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ")");
    }

    /** The target's table and its parts, as the events so far leave them. Empty if there is none. */
    List<SchemaObject> live(Located object) {
        SchemaObject table = object.top();
        String name = tableRenames.stream()
                .filter(rename -> rename.object().id().equals(table.id()))
                .map(rename -> rename.before().object().name())
                .findFirst()
                .orElse(table.name());
        return tables.computeIfAbsent(
                new TableName(object.schema(), name),
                key -> session.describe(key).stream()
                        .map(part -> part.kind().isConstraint() || part.kind() == ObjectKind.INDEX
                                ? KeyText.structured(part, pairing.to())
                                : part)
                        .collect(Collectors.toCollection(ArrayList::new)));
    }

    boolean isTaken(Located beside, String name) {
        return taken.computeIfAbsent(new TableName(beside.schema(), name), session::isTaken);
    }

    Optional<SchemaObject> liveColumn(Located table, String name) {
        return live(table).stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN && part.name().equals(name))
                .findFirst();
    }

    /** A part of the target's table. */
    Located placed(Located table, SchemaObject part) {
        return new Located(
                part,
                table.schema(),
                new SchemaObject(
                        table.top().id(),
                        ObjectKind.TABLE,
                        null,
                        table.top().name(),
                        Map.of(Attribute.RECURSIVE, List.of("true"))));
    }

    DdlEvent adding(Located table, SchemaObject part) {
        live(table).add(part);
        if (isIndex(part)) {
            taken.put(new TableName(table.schema(), part.name()), true);
        }
        return DdlEvent.create(placed(table, part), List.of());
    }

    DdlEvent dropping(Located table, SchemaObject part) {
        live(table).remove(part);
        if (isIndex(part)) {
            taken.put(new TableName(table.schema(), part.name()), false);
        }
        return DdlEvent.drop(placed(table, part));
    }

    List<DdlEvent> changing(Located table, SchemaObject part, SchemaObject wanted) {
        live(table).replaceAll(each -> each.equals(part) ? wanted : each);
        DdlEvent event = part.name().equals(wanted.name())
                ? DdlEvent.alter(placed(table, part), placed(table, wanted))
                : DdlEvent.rename(placed(table, part), placed(table, wanted));
        return event.action() == Action.ALTER && event.changes().isEmpty() ? List.of() : List.of(event);
    }

    private static Located bare(Located table, SchemaObject attributes) {
        return new Located(
                new SchemaObject(
                        table.object().id(),
                        ObjectKind.TABLE,
                        null,
                        table.object().name(),
                        attributes.attributes()),
                table.schema(),
                null);
    }

    private List<DdlEvent> ofTable(DdlEvent event) {
        Located table = bare(event.subject(), table(event.object()));
        return switch (event.action()) {
            case CREATE -> newTable(event, table);
            case DROP -> {
                List.copyOf(live(table)).forEach(part -> dropping(table, part));
                yield List.of(DdlEvent.drop(table));
            }
            case RENAME -> List.of(DdlEvent.rename(bare(event.before(), table.object()), table));
            default -> {
                note(event, Set.of(Attribute.COMMENT));
                yield event.changes().contains(Attribute.COMMENT)
                        ? List.of(DdlEvent.alter(
                                bare(event.subject(), table(event.before().object())), table))
                        : List.of();
            }
        };
    }

    private void note(DdlEvent event, Set<Attribute> translated) {
        event.changes().stream()
                .filter(attribute -> !translated.contains(attribute))
                .forEach(attribute -> omissions.add(new Omission(
                        "its " + attribute.key().replace('_', ' '),
                        attribute != Attribute.GRANTS && attribute != Attribute.ROW_SECURITY)));
    }

    private List<DdlEvent> newTable(DdlEvent event, Located table) {
        List<SchemaObject> parts = live(table);
        if (!parts.isEmpty()) {
            return List.of();
        }
        parts.add(table.object());
        List<DdlEvent> before = new ArrayList<>();
        List<DdlEvent> after = new ArrayList<>();
        for (SchemaObject member : event.members()) {
            List<DdlEvent> steps = column(event.subject().part(member), false);
            for (DdlEvent step : steps) {
                if (step.type().equals("ADD_COLUMN")) {
                    parts.add(step.object());
                } else {
                    (step.action() == Action.CREATE ? before : after).add(step);
                }
            }
        }
        before.add(DdlEvent.create(table, List.copyOf(parts.subList(1, parts.size()))));
        event.members().forEach(member -> after.addAll(companions(table, null, member)));
        before.addAll(after);
        return before;
    }

    private List<DdlEvent> ofColumn(DdlEvent event, Located table) {
        SchemaObject column = event.object();
        Optional<SchemaObject> live = liveColumn(table, event.before().object().name());
        if (event.action() == Action.CREATE && live.isEmpty()) {
            List<DdlEvent> steps = new ArrayList<>();
            column(event.subject(), true)
                    .forEach(step -> steps.add(
                            step.type().equals("ADD_COLUMN")
                                    ? adding(table, step.object())
                                    : step.kind() == ObjectKind.COLUMN
                                            ? new DdlEvent(
                                                    step.action(),
                                                    placed(table, step.object()),
                                                    placed(table, step.before().object()),
                                                    List.of())
                                            : step));
            steps.addAll(companions(table, null, column));
            return steps;
        } else if (live.isEmpty()) {
            boolean done = event.action() == Action.DROP
                    || (event.action() == Action.RENAME
                            && liveColumn(table, column.name()).isPresent())
                    || column.has(Attribute.GENERATED_AS);
            return done
                    ? List.of()
                    : List.of(new DdlEvent(
                            event.action(),
                            placed(table, column),
                            placed(table, event.before().object()),
                            List.of()));
        }
        return switch (event.action()) {
            case DROP ->
                Stream.concat(companions(table, column, null).stream(), Stream.of(dropping(table, live.get())))
                        .toList();
            case RENAME -> {
                String old = live.get().name();
                live(table)
                        .replaceAll(part ->
                                part.kind() == ObjectKind.TABLE || !Mentions.any(part, old::equals, pairing.to())
                                        ? part
                                        : Mentions.renamed(part, old::equals, column.name(), pairing.to()));
                yield changing(table, live.get(), live.get().renamed(column.name()));
            }
            // It was added without this while its rows were still on their way.
            case CREATE ->
                changing(
                        table,
                        live.get(),
                        column.has(Attribute.NOT_NULL)
                                ? changed(live.get(), event.subject(), List.of(Attribute.NOT_NULL))
                                : live.get());
            default -> altered(event, table, live.get());
        };
    }

    private List<DdlEvent> altered(DdlEvent event, Located table, SchemaObject live) {
        Map<Boolean, List<DdlEvent>> companions = companions(
                        table, event.before().object(), event.object())
                .stream()
                .collect(Collectors.partitioningBy(step -> step.action() == Action.DROP));
        SchemaObject wanted = changed(live, event.subject(), event.changes());
        note(event, OF_COLUMN);
        boolean retyped = wanted.differs(Attribute.TYPE, live);
        List<DdlEvent> steps = new ArrayList<>(requireNonNull(companions.get(true)));
        steps.addAll(retyped ? beforeRetyping(table, wanted) : List.of());
        steps.addAll(changing(table, live, wanted));
        steps.addAll(retyped ? afterRetyping(table, wanted) : List.of());
        steps.addAll(requireNonNull(companions.get(false)));
        return steps;
    }

    /** The target's column with the translation of these attributes of the source's. */
    SchemaObject changed(SchemaObject live, Located column, List<Attribute> attributes) {
        int known = omissions.size();
        SchemaObject translated = column(column, false).stream()
                .filter(step -> step.type().equals("ADD_COLUMN"))
                .map(DdlEvent::object)
                .findFirst()
                .orElse(live);
        if (!attributes.contains(Attribute.DEFAULT) && !attributes.contains(Attribute.GENERATED_AS)) {
            omissions.subList(known, omissions.size()).clear();
        }
        SchemaObject wanted = live;
        for (Attribute attribute : attributes) {
            wanted = switch (attribute) {
                case NOT_NULL, DEFAULT, COMMENT, IDENTITY -> wanted.with(attribute, translated.list(attribute));
                case GENERATED_AS ->
                    wanted.with(attribute, translated.list(attribute))
                            .with(Attribute.GENERATED, translated.list(Attribute.GENERATED));
                case TYPE -> standsFor(live, column.object()) ? wanted : retyped(wanted, translated, column.object());
                default -> wanted;
            };
        }
        return wanted;
    }

    /** What has to give way before the target's column can have its new type. */
    List<DdlEvent> beforeRetyping(Located table, SchemaObject live) {
        return List.of();
    }

    /** What else has to change with it. */
    List<DdlEvent> afterRetyping(Located table, SchemaObject live) {
        return List.of();
    }

    /** The target's column with its new type, which stays as near to its old one as the source's allows. */
    abstract SchemaObject retyped(SchemaObject live, SchemaObject translated, SchemaObject column);

    private List<DdlEvent> ofKey(DdlEvent event) {
        Located key = event.subject().with(KeyText.structured(event.object(), pairing.from()));
        // A like index under another name may then be the target's own, which is still on its way to the source.
        boolean byNameAlone = contested && (key.kind() == ObjectKind.INDEX || key.kind() == ObjectKind.UNIQUE_KEY);
        if (event.action() == Action.CREATE) {
            return twins(key).findAny().isPresent()
                            && (key.kind() == ObjectKind.PRIMARY_KEY
                                    || counterpart(key).isPresent()
                                    || (!byNameAlone && isOnlyOneOfItsKind(key)))
                    ? List.of()
                    : key(key);
        }
        Located old = key.with(key.object().renamed(event.before().object().name()));
        Optional<SchemaObject> live = counterpart(old)
                .or(() -> !byNameAlone && isOnlyOneOfItsKind(key) ? twins(key).findFirst() : Optional.empty());
        return live.map(found -> switch (event.action()) {
                    case DROP -> withoutKey(key, found);
                    case RENAME ->
                        key.kind() == ObjectKind.PRIMARY_KEY
                                ? List.<DdlEvent>of()
                                : changing(
                                        key, found, found.renamed(keyNames(key).get(0)));
                    default -> List.<DdlEvent>of();
                })
                .orElse(List.of());
    }

    List<DdlEvent> withoutKey(Located table, SchemaObject live) {
        return List.of(dropping(table, live));
    }

    private Optional<SchemaObject> counterpart(Located key) {
        List<String> names = keyNames(key);
        return live(key).stream()
                .skip(1)
                .filter(part -> key.kind() == ObjectKind.PRIMARY_KEY
                        ? part.kind() == key.kind()
                        : role(part).equals(role(key.object())) && names.contains(part.name()))
                .findFirst()
                // Its table may have had another name when the key was given that in front of its own.
                .or(() -> twins(key)
                        .filter(part -> part.name().endsWith("_" + key.object().name()))
                        .findFirst());
    }

    /** Whether the source has no other key that the same one on the target could stand for. */
    private boolean isOnlyOneOfItsKind(Located key) {
        return source.children(key.top().id()).stream()
                .filter(part ->
                        !part.id().equals(key.object().id()) && role(part).equals(role(key.object())))
                .noneMatch(part -> isTwin(KeyText.structured(part, pairing.from()), key.object()));
    }

    private Stream<SchemaObject> twins(Located key) {
        return live(key).stream().skip(1).filter(part -> isTwin(part, key.object()));
    }

    private static boolean isTwin(SchemaObject one, SchemaObject other) {
        return role(one).equals(role(other))
                && one.has(Attribute.KEY)
                && !one.differs(Attribute.KEY, other)
                && !one.differs(Attribute.REFERENCES, other)
                && !one.list(Attribute.KEY).contains("")
                && !one.has(Attribute.CONDITION)
                && !other.has(Attribute.CONDITION)
                && method(one).equals(method(other));
    }

    static String method(SchemaObject key) {
        return key.text(Attribute.METHOD).toLowerCase(Locale.ROOT).replaceAll("btree|hash", "");
    }

    /** A unique index is a unique key to MySQL. */
    static ObjectKind role(SchemaObject key) {
        return key.kind() == ObjectKind.INDEX && key.has(Attribute.UNIQUE) ? ObjectKind.UNIQUE_KEY : key.kind();
    }

    static boolean isIndex(SchemaObject part) {
        return part.kind() == ObjectKind.PRIMARY_KEY
                || part.kind() == ObjectKind.UNIQUE_KEY
                || part.kind() == ObjectKind.INDEX;
    }
}
