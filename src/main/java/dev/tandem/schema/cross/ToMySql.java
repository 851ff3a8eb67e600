package dev.tandem.schema.cross;

import static dev.tandem.schema.cross.MySqlColumns.FIXED_KEY_BYTES;
import static dev.tandem.schema.cross.MySqlColumns.bytes;
import static dev.tandem.schema.cross.MySqlColumns.constant;
import static dev.tandem.schema.cross.MySqlColumns.defaultOf;
import static dev.tandem.schema.cross.MySqlColumns.withType;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.ddl.translate.MySqlTypes;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.PostgresExpression;
import dev.tandem.ddl.translate.Types;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Relations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** From PostgreSQL to MySQL. */
final class ToMySql extends Translation {

    /** Of a row's 65,535 bytes, some stay for the columns of fixed size. */
    private static final int ROW_BYTES = 60_000;

    private static final int COMMENT_CHARACTERS = 1024;

    private final UserTypes types;

    ToMySql(Catalog source, Pairing pairing, Relations session, List<DdlEvent> statement) {
        super(source, pairing, session, statement);
        this.types = new UserTypes(source);
    }

    @Override
    SchemaObject table(SchemaObject table) {
        return SchemaObject.named(ObjectKind.TABLE, table.name())
                .with(Map.of(
                        Attribute.COMMENT,
                        comment(table),
                        Attribute.COLLATION,
                        List.of(MySqlTypes.EXACT_COLLATION),
                        Attribute.OPTIONS,
                        List.of("ENGINE = InnoDB")));
    }

    private List<String> comment(SchemaObject object) {
        String comment = object.text(Attribute.COMMENT);
        int most = object.kind() == ObjectKind.TABLE ? 2 * COMMENT_CHARACTERS : COMMENT_CHARACTERS;
        if (comment.codePointCount(0, comment.length()) <= most) {
            return object.list(Attribute.COMMENT);
        }
        omissions.add(new Omission("the end of the comment on " + object.name(), false));
        return List.of(comment.substring(0, comment.offsetByCodePoints(0, most)));
    }

    private String type(Located column) {
        String base = types.base(column.object().text(Attribute.TYPE));
        String type = types.userType(base)
                .map(found -> UserTypes.enumOf(types.labels(found)))
                .orElse(MySqlTypes.of(Types.of(base, Dialect.POSTGRESQL)));
        long used = live(column).stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN
                        && !part.name().equals(column.object().name()))
                .mapToLong(part -> Math.max(0, bytes(part.text(Attribute.TYPE))))
                .sum();
        return pairing.values()
                .typeOn(pairing.node(), column.top().name(), column.object().name())
                .orElse(type.startsWith("varchar") && used + bytes(type) > ROW_BYTES ? "text" : type);
    }

    private static boolean isCounter(SchemaObject column) {
        return column.has(Attribute.IDENTITY) || column.text(Attribute.DEFAULT).startsWith("nextval(");
    }

    @Override
    List<DdlEvent> column(Located column, boolean toExistingRows) {
        SchemaObject given = column.object();
        String type = type(column);
        Family family = Types.of(types.base(given.text(Attribute.TYPE)), Dialect.POSTGRESQL)
                .family();
        boolean emptiable =
                pairing.values().infinityToNull() && (family.isMoment() || (family.isNumber() && !family.isInteger()));
        Map<Attribute, List<String>> attributes = new EnumMap<>(Attribute.class);
        attributes.put(Attribute.TYPE, List.of(type));
        attributes.put(Attribute.NOT_NULL, emptiable ? List.of() : given.list(Attribute.NOT_NULL));
        attributes.put(Attribute.COMMENT, comment(given));
        attributes.put(
                Attribute.COLLATION,
                !type.matches("(?s)(char|varchar|\\w*text|enum).*")
                        ? List.of()
                        : List.of(family == Family.UUID ? "ascii_general_ci" : MySqlTypes.EXACT_COLLATION));
        if (given.has(Attribute.GENERATED_AS)) {
            attributes.put(
                    Attribute.GENERATED_AS, expression(given, Attribute.GENERATED_AS, PostgresExpression::inMySql));
            attributes.put(Attribute.GENERATED, List.of("STORED"));
            attributes.put(Attribute.NOT_NULL, List.of());
            if (requireNonNull(attributes.get(Attribute.GENERATED_AS)).isEmpty()
                    && !(pairing.hasGeneratedValues()
                            && given.text(Attribute.GENERATED).equals("STORED"))) {
                omissions.add(
                        new Omission("column " + given.name() + " itself, whose values are not in the log", false));
                return List.of();
            }
        } else if (isCounter(given)) {
            attributes.put(
                    Attribute.IDENTITY,
                    canCount(column, given.name(), type) && leadsKey(column, given.name())
                            ? List.of("BY DEFAULT")
                            : List.of());
            if (source.children(column.top().id()).stream()
                            .noneMatch(part ->
                                    isIndex(part) && part.list(Attribute.KEY).indexOf(given.name()) == 0)
                    && (toExistingRows || given.has(Attribute.IDENTITY))) {
                omissions.add(
                        new Omission("column " + given.name() + ": its counter, until a key begins with it", true));
            }
        } else if (given.has(Attribute.DEFAULT)) {
            attributes.put(
                    Attribute.DEFAULT, expression(given, Attribute.DEFAULT, text -> defaultOf(text, type, family)));
        }
        if (toExistingRows
                && !given.has(Attribute.GENERATED_AS)
                && (given.has(Attribute.FILL) || given.has(Attribute.DEFAULT))) {
            attributes.put(
                    Attribute.FILL,
                    List.of(
                            given.has(Attribute.FILL) && !plain
                                    ? constant(given.text(Attribute.FILL), type, family)
                                    : ""));
        }
        return List.of(DdlEvent.create(
                column.with(SchemaObject.named(ObjectKind.COLUMN, given.name()).with(attributes)), List.of()));
    }

    private List<String> expression(SchemaObject column, Attribute attribute, UnaryOperator<String> translation) {
        try {
            if (plain) {
                throw new Untranslatable("an expression that the server refuses");
            }
            return column.text(attribute).startsWith("NULL::")
                    ? List.of()
                    : List.of(translation.apply(column.text(attribute)));
        } catch (Untranslatable e) {
            omissions.add(new Omission(
                    "column " + column.name() + ": " + column.text(attribute) + " (" + e.reason() + ")", false));
            return List.of();
        }
    }

    private boolean leadsKey(Located table, String column) {
        return live(table).stream()
                .anyMatch(part -> isIndex(part) && part.list(Attribute.KEY).indexOf(column) == 0);
    }

    /** A table can have one counter, in a whole number. */
    private boolean canCount(Located table, String column, String type) {
        return type.matches("\\w*int\\b.*")
                && live(table).stream()
                        .noneMatch(part ->
                                part.has(Attribute.IDENTITY) && !part.name().equals(column));
    }

    @Override
    SchemaObject changed(SchemaObject live, Located column, List<Attribute> attributes) {
        Set<Attribute> all = new LinkedHashSet<>(attributes);
        // A counter is a default on one side, and a default's spelling goes with its type on the other.
        if (all.contains(Attribute.DEFAULT)
                || all.contains(Attribute.IDENTITY)
                || (all.contains(Attribute.TYPE) && !standsFor(live, column.object()))) {
            all.addAll(List.of(Attribute.DEFAULT, Attribute.IDENTITY));
        }
        SchemaObject wanted = super.changed(live, column, List.copyOf(all));
        // The translation's default is for the translation's type, and the column may have kept its own.
        if (wanted.text(Attribute.DEFAULT).startsWith("CURRENT_TIMESTAMP")) {
            wanted = wanted.with(
                    Attribute.DEFAULT,
                    List.of("CURRENT_TIMESTAMP" + wanted.text(Attribute.TYPE).replaceAll("[a-z]", "")));
        } else if (bytes(wanted.text(Attribute.TYPE)) >= 0
                && !wanted.text(Attribute.TYPE).equals("json")) {
            wanted = withType(wanted, wanted.text(Attribute.TYPE));
        }
        boolean indexed = live(column).stream()
                .anyMatch(part -> part.has(Attribute.KEY)
                        && part.kind() != ObjectKind.INDEX
                        && part.kind() != ObjectKind.TABLE
                        && part.list(Attribute.KEY).contains(live.name()));
        // Its keys need it bounded.
        return indexed && bytes(wanted.text(Attribute.TYPE)) < 0 && bytes(live.text(Attribute.TYPE)) > FIXED_KEY_BYTES
                ? withType(wanted, live.text(Attribute.TYPE))
                : wanted;
    }

    @Override
    boolean standsFor(SchemaObject live, SchemaObject column) {
        LogicalType home = Types.of(live.text(Attribute.TYPE), Dialect.MYSQL);
        return Types.postgresql(home).equals(column.text(Attribute.TYPE))
                || (Set.of(Family.INTERVAL, Family.JSON).contains(home.family())
                        && home.family()
                                == Types.of(column.text(Attribute.TYPE), Dialect.POSTGRESQL)
                                        .family());
    }

    /** Text keeps its collation, and a TIMESTAMP stays one. */
    @Override
    SchemaObject retyped(SchemaObject live, SchemaObject translated, SchemaObject column) {
        boolean instant = live.text(Attribute.TYPE).startsWith("timestamp")
                && Types.of(column.text(Attribute.TYPE), Dialect.POSTGRESQL).family() == Family.INSTANT;
        String type = instant
                ? translated.text(Attribute.TYPE).replace("datetime", "timestamp")
                : translated.text(Attribute.TYPE);
        return live.with(Attribute.TYPE, List.of(type))
                .with(
                        Attribute.ON_UPDATE,
                        type.matches("(datetime|timestamp).*") && live.has(Attribute.ON_UPDATE)
                                ? List.of("CURRENT_TIMESTAMP" + type.replaceAll("[a-z]", ""))
                                : List.of())
                .with(
                        Attribute.COLLATION,
                        (live.has(Attribute.COLLATION)
                                                && translated.has(Attribute.COLLATION)
                                                && !live.text(Attribute.COLLATION)
                                                        .startsWith("ascii")
                                        ? live
                                        : translated)
                                .list(Attribute.COLLATION));
    }

    @Override
    List<DdlEvent> companions(Located table, @Nullable SchemaObject before, @Nullable SchemaObject after) {
        return List.of();
    }

    @Override
    List<String> keyNames(Located key) {
        String own = key.object().name();
        String prefixed = MySqlParts.fitted(key.top().name() + "_" + own);
        // The name of a foreign key or a check belongs to its table in PostgreSQL, and to the whole database here.
        boolean shared = !isIndex(key.object())
                && source.all().stream()
                        .anyMatch(other -> other.kind() == key.kind()
                                && other.name().equals(own)
                                && !key.top().id().equals(other.parent()));
        return List.of(shared ? prefixed : own, own, prefixed);
    }

    @Override
    List<DdlEvent> key(Located key) {
        SchemaObject given = key.object();
        if (given.name().startsWith(Crossing.LABELS)) {
            return List.of();
        } else if (given.has(Attribute.DEFERRABLE) || given.has(Attribute.INCLUDED) || given.has(Attribute.CLAUSES)) {
            omissions.add(new Omission(
                    Stream.of(Attribute.DEFERRABLE, Attribute.INCLUDED, Attribute.CLAUSES)
                            .filter(given::has)
                            .map(attribute -> attribute.key() + " " + given.text(attribute))
                            .collect(joining(", ")),
                    true));
        }
        SchemaObject named = SchemaObject.named(role(given), keyNames(key).get(0));
        if (key.kind() == ObjectKind.CHECK) {
            return List.of(adding(
                    key,
                    named.with(
                            Attribute.CONDITION,
                            List.of(PostgresExpression.inMySql(given.text(Attribute.CONDITION))))));
        } else if (given.list(Attribute.KEY).contains("")
                || given.has(Attribute.CONDITION)
                || !method(given).isEmpty()) {
            throw new Untranslatable(
                    given.has(Attribute.CONDITION)
                            ? "an index on some rows"
                            : method(given).isEmpty()
                                    ? "an index on an expression"
                                    : "an index of the kind " + method(given));
        } else if (given.has(Attribute.DEFERRABLE) && named.kind() == ObjectKind.UNIQUE_KEY) {
            throw new Untranslatable("a unique key that may be broken within a transaction");
        }
        List<DdlEvent> steps = new ArrayList<>();
        List<KeyPart> parts = new KeyRoom(this, types).fitted(key, named.kind() != ObjectKind.INDEX, steps);
        for (Attribute attribute :
                List.of(Attribute.REFERENCES, Attribute.REFERENCED_KEY, Attribute.ON_DELETE, Attribute.ON_UPDATE)) {
            named = named.with(attribute, given.list(attribute));
        }
        if (key.kind() == ObjectKind.FOREIGN_KEY
                && (!given.list(Attribute.REFERENCES).get(0).equals(pairing.database())
                        || (given.text(Attribute.ON_DELETE) + given.text(Attribute.ON_UPDATE)).contains("DEFAULT"))) {
            throw new Untranslatable("a foreign key into another schema, or with SET DEFAULT,");
        }
        steps.add(adding(key, named.with(KeyPart.attributes(parts))));
        source.children(key.top().id()).stream()
                .filter(column -> column.name().equals(parts.get(0).column())
                        && column.kind() == ObjectKind.COLUMN
                        && isCounter(column)
                        && isIndex(given))
                .flatMap(column -> liveColumn(key, column.name()).stream())
                .filter(live -> canCount(key, live.name(), live.text(Attribute.TYPE)))
                .forEach(live ->
                        steps.addAll(changing(key, live, live.with(Attribute.IDENTITY, List.of("BY DEFAULT")))));
        return steps;
    }

    /** The other columns of a key may have to make room, and a plain index may have to do with a beginning. */
    @Override
    List<DdlEvent> afterRetyping(Located table, SchemaObject live) {
        List<DdlEvent> steps = new ArrayList<>();
        for (SchemaObject key : List.copyOf(live(table))) {
            if (isIndex(key)
                    && key.list(Attribute.KEY).contains(live.name())
                    && !key.list(Attribute.KEY).contains("")
                    && method(key).isEmpty()) {
                SchemaObject fitting = key.with(KeyPart.attributes(
                        new KeyRoom(this, types).fitted(table.part(key), key.kind() != ObjectKind.INDEX, steps)));
                if (key.kind() == ObjectKind.INDEX && fitting.differs(Attribute.KEY_PREFIXES, key)) {
                    steps.addAll(List.of(dropping(table, key), adding(table, fitting)));
                }
            }
        }
        return steps;
    }

    /** A counter cannot be without a key, and a foreign key not without an index. */
    @Override
    List<DdlEvent> withoutKey(Located table, SchemaObject live) {
        List<DdlEvent> steps = new ArrayList<>(super.withoutKey(table, live));
        List.copyOf(live(table)).stream()
                .filter(column -> column.has(Attribute.IDENTITY) && !leadsKey(table, column.name()))
                .forEach(column -> steps.addAll(changing(table, column, column.with(Attribute.IDENTITY, List.of()))));
        List.copyOf(live(table)).stream()
                .filter(key -> key.kind() == ObjectKind.FOREIGN_KEY
                        && isIndex(live)
                        && live(table).stream()
                                .noneMatch(index -> isIndex(index)
                                        && Collections.indexOfSubList(
                                                        index.list(Attribute.KEY), key.list(Attribute.KEY))
                                                == 0))
                .forEach(key -> steps.add(adding(
                        table,
                        SchemaObject.named(ObjectKind.INDEX, key.name())
                                .with(Attribute.KEY, key.list(Attribute.KEY)))));
        return steps;
    }

    /** Types and counters have no objects of their own here: they are part of the columns that use them. */
    @Override
    List<DdlEvent> other(DdlEvent event) {
        ObjectKind top = event.subject().top().kind();
        if (event.kind() == ObjectKind.ENUM_VALUE) {
            return relabelled(event);
        }
        boolean absorbed = top == ObjectKind.ENUM
                || event.kind() == ObjectKind.DOMAIN
                || top == ObjectKind.SCHEMA
                || event.object().has(Attribute.INHERITED)
                || (top == ObjectKind.EXTENSION && event.object().name().equals("plpgsql"))
                || (top == ObjectKind.SEQUENCE
                        && (event.object().has(Attribute.OWNER_TABLE) || event.action() != Action.CREATE));
        return absorbed || (event.subject().holder() != null && top != ObjectKind.DOMAIN)
                ? List.of()
                : unsupported(event);
    }

    /** A renamed label stays on, since the rows have it until a copy brings the new one. */
    private List<DdlEvent> relabelled(DdlEvent event) {
        List<String> labels = types.labels(event.subject().top());
        if (event.action() == Action.RENAME) {
            labels.add(event.before().object().name());
        }
        return source.tables().stream()
                .flatMap(table -> source.children(table.object().id()).stream()
                        .filter(column -> column.kind() == ObjectKind.COLUMN
                                && types.userType(types.base(column.text(Attribute.TYPE)))
                                        .filter(type -> type.id()
                                                .equals(event.subject().top().id()))
                                        .isPresent())
                        .flatMap(column -> liveColumn(table, column.name()).stream())
                        .filter(live -> live.text(Attribute.TYPE).startsWith("enum"))
                        .flatMap(live ->
                                changing(table, live, live.with(Attribute.TYPE, List.of(UserTypes.enumOf(labels))))
                                        .stream()))
                .toList();
    }
}
