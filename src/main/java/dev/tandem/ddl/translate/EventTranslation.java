package dev.tandem.ddl.translate;

import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates one event. */
final class EventTranslation {
    /** {@code leftOut} are the tables and views that had no translation. */
    record Context(Dialect from, Naming naming, Functions functions, SchemaModel target, Set<String> leftOut) {}

    private static final List<Attribute> KEPT = List.of(
            Attribute.COMMENT,
            Attribute.CONDITIONAL,
            Attribute.REPLACES,
            Attribute.CASCADE,
            Attribute.NOT_VALID,
            Attribute.DEFERRABLE,
            Attribute.UNIQUE);
    private static final List<Attribute> OF_STORAGE = List.of(
            Attribute.CHARACTER_SET,
            Attribute.COMPRESSION,
            Attribute.STORAGE,
            Attribute.FORMAT,
            Attribute.MAP,
            Attribute.COLOCATE,
            Attribute.PRIMARY_INDEX,
            Attribute.PARTITION_BY,
            Attribute.AFTER);
    private static final List<Attribute> OF_MEANING =
            List.of(Attribute.COLLATION, Attribute.UPPERCASE, Attribute.CASE_SPECIFIC, Attribute.TIME_INDEX);

    private static final Pattern AROUND_QUERY = Pattern.compile("(?i)^LOCK(ING)? ROW (FOR )?ACCESS | WITH READ ONLY$");

    private final Context context;
    private final Naming naming;
    private final DdlEvent event;
    private final List<Omission> omissions;
    private final Located subject;
    private final Expressions expressions;

    EventTranslation(Context context, DdlEvent event, List<Omission> omissions) {
        this.context = context;
        this.naming = context.naming();
        this.event = event;
        this.omissions = omissions;
        this.subject = naming.of(event.subject(), event.action() == Action.CREATE || event.action() == Action.RENAME);
        this.expressions = new Expressions(context, subject, event.members());
    }

    static void listClauses(SchemaObject object, String owner, List<Omission> omissions) {
        Stream.of(Attribute.PHYSICAL, Attribute.HINTS, Attribute.CLAUSES)
                .forEach(attribute -> object.list(attribute)
                        .forEach(
                                clause -> omissions.add(new Omission(owner + clause, attribute != Attribute.CLAUSES))));
    }

    List<DdlEvent> events() {
        SchemaObject object = event.object();
        Map<Attribute, List<String>> stated = new EnumMap<>(Attribute.class);
        KEPT.stream().filter(this::states).forEach(attribute -> stated.put(attribute, object.list(attribute)));
        return switch (event.action()) {
            case CREATE -> creation(stated);
            case ALTER -> change(stated);
            case RENAME ->
                List.of(DdlEvent.rename(
                        naming.of(event.before(), false),
                        subject.with(subject.object().with(stated))));
            case DROP, TRUNCATE -> {
                if (object.has(Attribute.CLAUSES)) {
                    throw new Untranslatable(event.action() + " " + object.text(Attribute.CLAUSES));
                } else if (object.name().isEmpty()
                        && event.kind() != ObjectKind.PRIMARY_KEY
                        && context.target()
                                .find(subject.with(
                                        subject.object().with(Attribute.KEY, naming.of(object.list(Attribute.KEY)))))
                                .isEmpty()) {
                    throw new Untranslatable("a key that is named by its columns");
                } else if (context.from() == Dialect.MYSQL && event.kind() == ObjectKind.COLUMN) {
                    context.target().keysOf(subject).stream()
                            .filter(key -> key.list(Attribute.KEY).size() > 1
                                    && key.list(Attribute.KEY)
                                            .contains(subject.object().name()))
                            .forEach(key -> omissions.add(new Omission(
                                    "what MySQL keeps of " + key.name() + ", which PostgreSQL drops with the column",
                                    false)));
                }
                listClauses(object, "", omissions);
                stated.put(
                        Attribute.KEY,
                        subject.object().name().isEmpty() ? naming.of(object.list(Attribute.KEY)) : List.of());
                // PostgreSQL never made the index that MySQL adds for a foreign key.
                stated.merge(
                        Attribute.CONDITIONAL,
                        object.list(Attribute.INHERITED),
                        (given, implied) -> given.isEmpty() ? implied : given);
                Located dropped = subject.with(subject.object().with(stated));
                yield List.of(new DdlEvent(event.action(), dropped, dropped, List.of()));
            }
        };
    }

    /** Whether the event says something of the attribute, and does not just carry it along. */
    private boolean states(Attribute attribute) {
        return event.action() == Action.ALTER
                ? event.object().differs(attribute, event.before().object())
                        && (event.object().has(attribute)
                                || event.knowsOld(attribute)
                                || attribute != Attribute.COMMENT)
                : event.object().has(attribute);
    }

    private void listLosses(SchemaObject object, String owner, Predicate<Attribute> stated) {
        listClauses(object, owner, omissions);
        Stream.concat(OF_STORAGE.stream(), OF_MEANING.stream())
                .filter(stated)
                .filter(object::has)
                .forEach(attribute -> omissions.add(new Omission(
                        (owner + attribute.key().replace('_', ' ') + " " + object.text(attribute)).strip(),
                        OF_STORAGE.contains(attribute))));
    }

    private List<DdlEvent> creation(Map<Attribute, List<String>> attributes) {
        SchemaObject object = event.object();
        listLosses(object, "", this::states);
        ColumnTranslation columns = new ColumnTranslation(context, subject, expressions, omissions);
        List<SchemaObject> members = new ArrayList<>();
        switch (event.kind()) {
            case TABLE -> {
                table(attributes);
                for (SchemaObject column : event.members()) {
                    listLosses(column, "column " + column.name() + ": ", column::has);
                    SchemaObject counted = column.has(Attribute.IDENTITY) && object.has(Attribute.START)
                            ? column.with(Attribute.START, object.list(Attribute.START))
                            : column;
                    members.add(SchemaObject.named(ObjectKind.COLUMN, naming.of(column.name()))
                            .with(columns.of(counted, counted::has)));
                }
            }
            case COLUMN -> attributes.putAll(columns.added(object));
            case VIEW, MATERIALIZED_VIEW -> view(attributes);
            case SEQUENCE -> attributes.putAll(ColumnTranslation.counter(object, this::states));
            default -> attributes.putAll(new KeyTranslation(context, expressions, omissions).of(object));
        }
        return columns.around(DdlEvent.create(subject.with(subject.object().with(attributes)), members));
    }

    private void table(Map<Attribute, List<String>> attributes) {
        SchemaObject table = event.object();
        if (table.has(Attribute.TEMPORARY)) {
            throw new Untranslatable("a temporary table");
        } else if (table.has(Attribute.LIKE) && !table.text(Attribute.CLAUSES).matches("(?i).*WITH DATA.*")) {
            attributes.put(
                    Attribute.LIKE,
                    List.of(
                            naming.schema(table.list(Attribute.LIKE).get(0)),
                            naming.of(table.list(Attribute.LIKE).get(1))));
            attributes.put(Attribute.CLAUSES, List.of("INCLUDING ALL"));
        } else if (table.has(Attribute.DEFINITION) && event.members().isEmpty() && !table.has(Attribute.CLAUSES)) {
            attributes.put(Attribute.DEFINITION, List.of(expressions.query(table.text(Attribute.DEFINITION))));
        } else if (table.has(Attribute.DEFINITION) || event.members().isEmpty()) {
            throw new Untranslatable("a table that is made in this way");
        }
    }

    private void view(Map<Attribute, List<String>> attributes) {
        attributes.put(Attribute.COLUMN_NAMES, naming.of(event.object().list(Attribute.COLUMN_NAMES)));
        String query = AROUND_QUERY
                .matcher(event.object().text(Attribute.DEFINITION))
                .replaceAll(found -> {
                    omissions.add(new Omission(found.group().strip(), found.start() == 0));
                    return "";
                });
        attributes.put(Attribute.DEFINITION, List.of(expressions.query(query)));
    }

    private List<DdlEvent> change(Map<Attribute, List<String>> attributes) {
        SchemaObject object = event.object();
        listLosses(object, "", this::states);
        ColumnTranslation columns = new ColumnTranslation(context, subject, expressions, omissions);
        if (event.kind() == ObjectKind.COLUMN) {
            // MySQL's MODIFY removes what it does not say again, which is mostly not there.
            attributes.putAll(columns.of(
                    object,
                    attribute -> states(attribute)
                            && (object.has(attribute)
                                    || event.knowsOld(attribute)
                                    || attribute == Attribute.NOT_NULL
                                    || attribute == Attribute.DEFAULT)));
            columns.conversion(attributes)
                    .ifPresent(conversion -> attributes.put(Attribute.CONVERSION, List.of(conversion)));
        } else if (event.kind() == ObjectKind.SEQUENCE) {
            attributes.putAll(ColumnTranslation.counter(object, this::states));
        } else if (states(Attribute.DEFINITION)) {
            view(attributes);
        } else if (states(Attribute.START)) {
            omissions.add(new Omission("AUTO_INCREMENT = " + object.text(Attribute.START), false));
        }
        if (object.has(Attribute.CLAUSES)
                && (event.kind() == ObjectKind.SEQUENCE
                        || attributes.keySet().stream()
                                .allMatch(attribute -> attribute.role() == Attribute.Role.STATED))) {
            throw new Untranslatable(object.text(Attribute.CLAUSES));
        }
        return columns.around(DdlEvent.alter(subject, attributes));
    }
}
