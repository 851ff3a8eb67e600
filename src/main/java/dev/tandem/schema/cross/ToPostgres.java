package dev.tandem.schema.cross;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.SqlType;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.translate.MySqlMeaning;
import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.ddl.translate.MySqlTypes;
import dev.tandem.ddl.translate.Omission;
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
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Relations;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** From MySQL to PostgreSQL. */
final class ToPostgres extends Translation {
    private static final Pattern LISTED = Pattern.compile("(?s)enum\\(.*");

    private @Nullable Map<String, Long> nameCounts;

    ToPostgres(Catalog source, Pairing pairing, Relations session, List<DdlEvent> statement) {
        super(source, pairing, session, statement);
    }

    private List<SchemaObject> columns(Located object) {
        return source.children(object.top().id()).stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .toList();
    }

    private MySqlParts parts(Located object) {
        return new MySqlParts(columns(object), Set.of(object.top().name()), omissions);
    }

    @Override
    SchemaObject table(SchemaObject table) {
        return SchemaObject.named(ObjectKind.TABLE, table.name())
                .with(Attribute.COMMENT, table.list(Attribute.COMMENT));
    }

    @Override
    List<DdlEvent> column(Located column, boolean toExistingRows) {
        SchemaObject given = column.object();
        if (!MySqlParts.fitted(given.name()).equals(given.name())
                || !MySqlParts.fitted(column.top().name()).equals(column.top().name())) {
            throw new Untranslatable("a table's or a column's name of more than 63 bytes");
        }
        Family family = Types.of(given.text(Attribute.TYPE), Dialect.MYSQL).family();
        boolean emptiable = family.isMoment() && pairing.values().zeroDatesToNull();
        SchemaObject wanted = emptiable ? given.with(Attribute.NOT_NULL, List.of()) : given;
        boolean sameValues = MySqlMeaning.computesAlike(given.text(Attribute.GENERATED_AS), columns(column))
                && (!MySqlMeaning.isLiteral(given.text(Attribute.DEFAULT)) || MySqlMeaning.hasExactDefault(given));
        if (plain || !sameValues) {
            Stream.of(Attribute.GENERATED_AS, Attribute.DEFAULT)
                    .filter(given::has)
                    .forEach(attribute -> omissions.add(new Omission(
                            "column " + given.name() + ": " + given.text(attribute)
                                    + " (it might give other values here)",
                            false)));
            wanted = wanted.with(Map.of(Attribute.GENERATED_AS, List.of(), Attribute.DEFAULT, List.of()));
        }
        List<DdlEvent> steps = parts(column).column(column.with(wanted), toExistingRows);
        omissions.removeIf(omission -> omission.text().endsWith("enum are not enforced"));
        Optional<String> override =
                pairing.values().typeOn(pairing.node(), column.top().name(), given.name());
        return steps.stream()
                .map(step -> step.type().equals("ADD_COLUMN") && override.isPresent()
                        ? DdlEvent.create(
                                step.subject().with(step.object().with(Attribute.TYPE, List.of(override.get()))),
                                List.of())
                        : step)
                .toList();
    }

    @Override
    SchemaObject changed(SchemaObject live, Located column, List<Attribute> attributes) {
        // A counter may be a default here.
        SchemaObject wanted = super.changed(
                live,
                column,
                attributes.contains(Attribute.IDENTITY)
                        ? Stream.concat(attributes.stream(), Stream.of(Attribute.DEFAULT))
                                .toList()
                        : attributes);
        // In quotes, a number also suits a column that is a boolean here.
        return attributes.contains(Attribute.DEFAULT)
                        && wanted.text(Attribute.DEFAULT).matches("\\d+")
                ? wanted.with(Attribute.DEFAULT, List.of("'" + wanted.text(Attribute.DEFAULT) + "'"))
                : wanted;
    }

    @Override
    boolean standsFor(SchemaObject live, SchemaObject column) {
        return MySqlTypes.of(Types.of(live.text(Attribute.TYPE), Dialect.POSTGRESQL))
                .equals(column.text(Attribute.TYPE));
    }

    /** What MySQL only has as text keeps its own type here, and a time keeps its kind when its precision changes. */
    @Override
    SchemaObject retyped(SchemaObject live, SchemaObject translated, SchemaObject column) {
        LogicalType home = Types.of(live.text(Attribute.TYPE), Dialect.POSTGRESQL);
        LogicalType given = Types.of(column.text(Attribute.TYPE), Dialect.MYSQL);
        if (given.family().isText()
                && !home.family().isText()
                && home.family() != Family.INTERVAL
                && MySqlTypes.of(home).matches(".*(char|text).*")) {
            return live;
        }
        boolean keepsKind = (home.family() == Family.INSTANT && given.family() == Family.TIMESTAMP)
                || (home.family() == Family.TIME && given.family() == Family.INTERVAL);
        return live.with(
                Attribute.TYPE,
                keepsKind
                        ? List.of(Types.postgresql(home.family().of(given.size())))
                        : translated.list(Attribute.TYPE));
    }

    /** A counter that outgrows 64 bits can no longer be an identity, and gets a sequence. */
    @Override
    List<DdlEvent> of(DdlEvent event) {
        Located column = event.subject();
        Optional<SchemaObject> live = event.type().equals("MODIFY_COLUMN")
                        && event.object().has(Attribute.IDENTITY)
                        && event.object().text(Attribute.TYPE).startsWith("bigint unsigned")
                ? liveColumn(column, event.object().name())
                        .filter(found -> !found.text(Attribute.DEFAULT).startsWith("nextval("))
                : Optional.empty();
        if (live.isEmpty()) {
            return super.of(event);
        }
        SchemaObject uncounted = live.get().with(Attribute.IDENTITY, List.of());
        List<DdlEvent> steps = new ArrayList<>(changing(column, live.get(), uncounted));
        for (DdlEvent step : column(column, false)) {
            steps.addAll(
                    step.kind() == ObjectKind.COLUMN
                            ? changing(
                                    column,
                                    uncounted,
                                    uncounted.with(step.object().attributes()))
                            : List.of(step));
        }
        return steps;
    }

    /** Labels that MySQL's column has gained, for an enum that is at home here. */
    private List<DdlEvent> newLabels(SchemaObject live, SchemaObject before, SchemaObject after) {
        List<String> path =
                Tokens.of(live.text(Attribute.TYPE), Dialect.POSTGRESQL).path();
        if (path.size() != 2
                || !Stream.of(before, after)
                        .allMatch(column ->
                                LISTED.matcher(column.text(Attribute.TYPE)).matches())) {
            return List.of();
        }
        List<String> labels = labels(after);
        return labels.stream()
                .filter(label -> !labels(before).contains(label))
                .map(label -> DdlEvent.create(
                        new Located(
                                SchemaObject.named(ObjectKind.ENUM_VALUE, label)
                                        .with(
                                                Attribute.FOLLOWS,
                                                labels.subList(
                                                        Math.max(0, labels.indexOf(label) - 1), labels.indexOf(label))),
                                path.get(0),
                                SchemaObject.named(ObjectKind.ENUM, path.get(1))),
                        List.of()))
                .toList();
    }

    private static List<String> labels(SchemaObject column) {
        return Types.labels(SqlType.parse(column.text(Attribute.TYPE), Dialect.MYSQL));
    }

    /** An enum is text with a check, so that its labels can be reordered and removed as MySQL's can. The empty one is MySQL's error value. */
    @Override
    List<DdlEvent> companions(Located table, @Nullable SchemaObject before, @Nullable SchemaObject after) {
        if (before != null && after != null && !before.differs(Attribute.TYPE, after)) {
            return List.of();
        }
        List<DdlEvent> steps = new ArrayList<>();
        String column = requireNonNull(after != null ? after : before).name();
        Predicate<SchemaObject> ours = part -> part.kind() == ObjectKind.CHECK
                && part.name().startsWith(Crossing.LABELS)
                && Tokens.of(part.text(Attribute.CONDITION).replace("(", ""), Dialect.POSTGRESQL)
                        .peek()
                        .value()
                        .equals(column);
        List.copyOf(live(table)).stream().filter(ours).forEach(check -> steps.add(dropping(table, check)));
        if (before != null && after != null) {
            liveColumn(table, column).ifPresent(live -> steps.addAll(newLabels(live, before, after)));
        }
        boolean isText = liveColumn(table, column)
                .filter(live -> live.text(Attribute.TYPE).equals("text")
                        || (before != null
                                && !LISTED.matcher(before.text(Attribute.TYPE)).matches()))
                .isPresent();
        if (after != null
                && isText
                && LISTED.matcher(after.text(Attribute.TYPE)).matches()) {
            String condition = Stream.concat(labels(after).stream(), Stream.of(""))
                    .distinct()
                    .map(label -> "'" + label.replace("'", "''") + "'")
                    .collect(joining(", ", Names.quoted(column, Dialect.POSTGRESQL) + " IN (", ")"));
            steps.add(adding(
                    table,
                    SchemaObject.named(
                                    ObjectKind.CHECK,
                                    MySqlParts.fitted(Crossing.LABELS + column + "_"
                                            + HexFormat.of()
                                                    .toHexDigits(after.id().hashCode())))
                            .with(Map.of(
                                    Attribute.CONDITION,
                                    List.of(condition),
                                    Attribute.DEFINITION,
                                    List.of("CHECK (" + condition + ")")))));
        }
        return steps;
    }

    @Override
    List<DdlEvent> key(Located key) {
        if (!MySqlMeaning.comparesAlike(key.object().text(Attribute.CONDITION), columns(key))) {
            throw new Untranslatable("a comparison that ignores letter case");
        }
        SchemaObject translated = parts(key)
                .key(key.kind() == ObjectKind.INDEX ? key.with(onBeginnings(key)) : key)
                .with(Attribute.NOT_VALID, key.object().list(Attribute.NOT_VALID));
        return List.of(adding(
                key,
                translated
                        .renamed(keyNames(key).get(0))
                        .with(Attribute.REFERENCES, key.object().list(Attribute.REFERENCES))));
    }

    /** An index entry has room for some 2,700 bytes, so a long column is only indexed as far as MySQL does. */
    private SchemaObject onBeginnings(Located index) {
        Set<String> unbounded = columns(index).stream()
                .filter(column -> column.text(Attribute.TYPE).matches("\\w*(text|blob)"))
                .map(SchemaObject::name)
                .collect(Collectors.toSet());
        return index.object()
                .with(KeyPart.attributes(KeyPart.of(index.object()).stream()
                        .map(part -> part.prefix().isEmpty() || !unbounded.contains(part.column())
                                ? part
                                : new KeyPart(
                                        "",
                                        "substr(" + Names.quoted(part.column(), Dialect.MYSQL) + ", 1, " + part.prefix()
                                                + ")",
                                        "",
                                        part.order()))
                        .toList()));
    }

    /** PostgreSQL retypes no column that a generated one rests on. That one receives the source's values from then on. */
    @Override
    List<DdlEvent> beforeRetyping(Located table, SchemaObject live) {
        List<SchemaObject> resting = live(table).stream()
                .filter(part ->
                        part.kind() == ObjectKind.COLUMN && Mentions.any(part, live.name()::equals, Dialect.POSTGRESQL))
                .toList();
        resting.forEach(column -> omissions.add(
                new Omission("column " + column.name() + " loses its expression, which names " + live.name(), false)));
        return resting.stream()
                .flatMap(column -> changing(table, column, column.with(Attribute.GENERATED_AS, List.of())).stream())
                .toList();
    }

    /** An index's name belongs to its table in MySQL, and to the whole schema here. */
    @Override
    List<String> keyNames(Located key) {
        String own = key.object().name();
        String table = key.top().name();
        if (key.kind() == ObjectKind.PRIMARY_KEY) {
            return List.of(MySqlParts.fitted(table
                    + (isTaken(key, table + "_pkey")
                            ? "_" + HexFormat.of().toHexDigits(key.top().id().hashCode())
                            : "") + "_pkey"));
        }
        if (nameCounts == null) {
            nameCounts = source.all().stream()
                    .filter(object -> object.kind() == ObjectKind.INDEX
                            || object.kind() == ObjectKind.UNIQUE_KEY
                            || object.kind().isRelation())
                    .collect(Collectors.groupingBy(SchemaObject::name, Collectors.counting()));
        }
        boolean indexed = key.kind() == ObjectKind.INDEX || key.kind() == ObjectKind.UNIQUE_KEY;
        // An index that the server named after its column would soon meet a table of that name.
        boolean shared = indexed
                && (nameCounts.getOrDefault(own, 0L) > 1
                        || key.object().list(Attribute.KEY).contains(own)
                        || isTaken(key, own));
        String prefixed = table + "_" + own
                + (isTaken(key, table + "_" + own)
                        ? "_" + HexFormat.of().toHexDigits(key.object().id().hashCode())
                        : "");
        return Stream.of(
                        shared ? prefixed : own,
                        own,
                        table + "_" + own,
                        table + "_" + own + "_"
                                + HexFormat.of().toHexDigits(key.object().id().hashCode()))
                .map(MySqlParts::fitted)
                .toList();
    }

    @Override
    List<DdlEvent> other(DdlEvent event) {
        if (event.kind() != ObjectKind.VIEW) {
            return List.of();
        }
        Located view = event.subject()
                .with(SchemaObject.named(ObjectKind.VIEW, event.object().name()));
        if (event.action() == Action.DROP || event.action() == Action.RENAME) {
            return live(event.before()).isEmpty()
                    ? List.of()
                    : List.of(new DdlEvent(
                            event.action(),
                            view,
                            view.with(view.object()
                                    .renamed(event.before().object().name())),
                            List.of()));
        }
        Set<String> named = Views.names(event.object());
        List<SchemaObject> columns = named.stream()
                .flatMap(name -> source.find(new TableName(view.schema(), name)).stream())
                .flatMap(table -> source.children(table.object().id()).stream())
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .toList();
        Set<String> tables = named.stream()
                .filter(name -> source.find(new TableName(view.schema(), name)).isPresent())
                .collect(Collectors.toSet());
        return List.of(DdlEvent.create(
                view.with(view.object()
                        .with(Map.of(
                                Attribute.DEFINITION,
                                List.of(new MySqlParts(columns, tables, omissions).query(event.subject())),
                                Attribute.COLUMN_NAMES,
                                event.object().list(Attribute.COLUMN_NAMES),
                                Attribute.REPLACES,
                                List.of("true")))),
                List.of()));
    }
}
