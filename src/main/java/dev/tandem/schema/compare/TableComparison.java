package dev.tandem.schema.compare;

import dev.tandem.config.ObjectSettings;
import dev.tandem.config.ValueSettings;
import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Namesakes;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Exclusion;
import dev.tandem.schema.compare.Difference.Sort;
import dev.tandem.spi.Site;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds how a target table differs from a source table or view. Spelling, column order and the names of constraints do not count. */
final class TableComparison {
    private final Side source;
    private final Side target;
    private final Located ours;
    private final Located theirs;
    private final ObjectSettings settings;
    private final boolean sameDialect;
    private final boolean sameProduct;
    private final TypeMapping mapping;
    private final List<SchemaObject> ourParts;
    private final List<SchemaObject> theirParts;
    private final List<Difference> differences = new ArrayList<>();

    TableComparison(
            Side source, Side target, Located ours, Located theirs, ObjectSettings settings, ValueSettings values) {
        this.source = source;
        this.target = target;
        this.ours = ours;
        this.theirs = theirs.with(theirs.object().with(Attribute.RECURSIVE, List.of("true")));
        this.settings = settings;
        this.sameDialect = source.dialect() == target.dialect();
        this.sameProduct = sameDialect
                && (source.isScript() || target.isScript() || source.product().equals(target.product()));
        this.mapping = new TypeMapping(source, target, values, ours, theirs);
        this.ourParts = parts(source, ours);
        this.theirParts = parts(target, theirs);
    }

    private List<SchemaObject> parts(Side side, Located table) {
        List<SchemaObject> parts =
                new ArrayList<>(side.catalog().children(table.object().id()));
        parts.removeAll(Exclusion.among(parts, settings, side.dialect()));
        return parts;
    }

    private static List<Column> columns(Side side, Located table, List<SchemaObject> parts) {
        List<String> key = primaryKey(parts);
        return parts.stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN)
                .map(column -> new Column(
                        column, table.object(), key.stream().anyMatch(column.name()::equalsIgnoreCase), side.dialect()))
                .toList();
    }

    private static List<String> primaryKey(List<SchemaObject> parts) {
        return parts.stream()
                .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY)
                .flatMap(key -> key.list(Attribute.KEY).stream())
                .toList();
    }

    /** With {@code layout}, any difference in partitioning counts. */
    List<Difference> run(boolean layout) {
        List<Column> one = columns(source, ours, ourParts);
        List<Column> other = columns(target, theirs, theirParts);
        Map<Column, Column> partners = Namesakes.of(one, other, Column::name);
        for (Column column : one) {
            Column partner = partners.get(column);
            if (partner != null) {
                compare(column, partner);
            } else if (!column.isTimeColumn()) {
                missing(
                        column.name(),
                        Difference.PRESENT,
                        Difference.ABSENT,
                        DdlEvent.create(theirs.part(wanted(column)), List.of()));
            }
        }
        Set<Column> matched = Set.copyOf(partners.values());
        other.stream()
                .filter(column -> !matched.contains(column) && !column.isTimeColumn())
                .forEach(column -> missing(
                        column.name(),
                        Difference.ABSENT,
                        Difference.PRESENT,
                        DdlEvent.drop(theirs.part(column.object))));
        if (ours.kind() == ObjectKind.TABLE && target.dialect() != Dialect.HIVE) {
            constraints();
        }
        if (ours.kind() == ObjectKind.TABLE && sameDialect) {
            timeIndex(
                    TimeIndex.of(ours.object(), one, source.dialect()),
                    TimeIndex.of(theirs.object(), other, target.dialect()));
        }
        for (Attribute attribute : layout && sameProduct
                ? List.of(Attribute.PARTITION_BY, Attribute.PARTITION_BOUND)
                : List.<Attribute>of()) {
            if (!Spelling.expression(ours.object().text(attribute), source.dialect())
                    .equals(Spelling.expression(theirs.object().text(attribute), target.dialect()))) {
                add(
                        Sort.OTHER,
                        attribute.key().replace('_', ' '),
                        ours.object().text(attribute),
                        theirs.object().text(attribute),
                        List.of(),
                        List.of());
            }
        }
        placement(Attribute.MAP, settings.map());
        placement(Attribute.COLOCATE, settings.colocate());
        return differences;
    }

    private void add(
            Sort sort, String aspect, String onSource, String onTarget, List<String> columns, List<DdlEvent> fix) {
        differences.add(new Difference(
                ours.topName(),
                sort,
                aspect,
                onSource.isEmpty() ? Difference.NOT_SET : onSource,
                onTarget.isEmpty() ? Difference.NOT_SET : onTarget,
                columns,
                fix));
    }

    private void missing(String column, String onSource, String onTarget, DdlEvent fix) {
        add(Sort.COLUMN, "column " + column, onSource, onTarget, List.of(column), List.of(fix));
    }

    private SchemaObject wanted(Column column) {
        return sameDialect
                ? column.object.with(Map.of(
                        Attribute.FILL,
                        List.of(),
                        Attribute.IDENTITY_SEQUENCE,
                        List.of(),
                        Attribute.NOT_NULL_NAME,
                        List.of()))
                : mapping.wanted(column);
    }

    private void compare(Column one, Column other) {
        List<Trait> traits = (sameDialect
                        ? inOneDialect(one, other)
                        : mapping.between(one, other, primaryKey(ourParts).indexOf(one.name()) == 0))
                .stream()
                        // Of a view's column only the type is known, and another driver tells no more than whether it
                        // takes NULL.
                        .filter(trait -> trait.isOfType()
                                || (ours.kind() == ObjectKind.TABLE
                                        && (trait == Trait.NULLABLE
                                                || !source.product().equals(Site.ANY_JDBC))))
                        .toList();
        if (traits.isEmpty()) {
            return;
        }
        SchemaObject wanted = wanted(one);
        boolean wider = isWidth(one.logical.family())
                && isWidth(other.logical.family())
                && one.logical.family().isInteger() == other.logical.family().isInteger();
        wider |= one.logical.family().isText()
                && other.logical.family().isText()
                && !(one.typeText() + other.typeText()).matches("(?s).*(enum|set)\\(.*");
        // One statement for all that differs in a column, since MySQL states the whole of it each time.
        Map<Attribute, List<String>> changes = new EnumMap<>(Attribute.class);
        List<Trait> alterable = traits.stream()
                .filter(trait -> FixSql.canChange(trait, wanted, other))
                .toList();
        alterable.forEach(
                trait -> trait.attributes.forEach(attribute -> changes.put(attribute, wanted.list(attribute))));
        if (traits.contains(Trait.TYPE)
                && !wider
                && target.dialect() == Dialect.POSTGRESQL
                && !one.logical.family().isText()) {
            changes.put(
                    Attribute.CONVERSION,
                    List.of(Names.quoted(other.name(), Dialect.POSTGRESQL) + "::" + wanted.text(Attribute.TYPE)));
        }
        SchemaObject present = theirParts.stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN && part.name().equals(other.name()))
                .findFirst()
                .orElseThrow();
        DdlEvent fix = DdlEvent.alter(theirs.part(present), theirs.part(present.with(changes)));
        for (Trait trait : traits) {
            add(
                    trait == Trait.TYPE && wider ? Sort.PRECISION : trait.sort,
                    "column " + one.name() + " " + trait.label,
                    one.shown(trait),
                    other.shown(trait),
                    List.of(one.name()),
                    alterable.contains(trait) ? List.of(fix) : List.of());
        }
    }

    private static boolean isWidth(LogicalType.Family family) {
        return family.isNumber() && family != LogicalType.Family.DECIMAL;
    }

    private List<Trait> inOneDialect(Column one, Column other) {
        boolean retyped = !one.value(Trait.TYPE).equals(other.value(Trait.TYPE));
        // MySQL has MariaDB's uuid and inet types as text.
        boolean standsIn = !sameProduct
                && Stream.of(one, other).anyMatch(column -> column.typeText().matches("uuid|inet[46]"));
        return Stream.of(Trait.values())
                .filter(trait -> !one.value(trait).equals(other.value(trait)))
                .filter(trait -> switch (trait) {
                    case TYPE, UDT_NAME -> trait == one.typeTrait(other) && !standsIn;
                    case LENGTH, TOTAL_DIGITS, FRACTION_DIGITS -> !retyped;
                    case CHARACTER_TYPE ->
                        one.logical.family().isText() == other.logical.family().isText()
                                && differsInCharacters(one, other);
                    case GENERATED_AS, COMPRESSIBLE -> sameProduct;
                    case NULLABLE ->
                        sameProduct
                                || !(one.object.has(Attribute.GENERATED_AS)
                                        || other.object.has(Attribute.GENERATED_AS));
                    case DEFAULT ->
                        sameProduct
                                || Stream.of(one, other)
                                        .allMatch(column -> column.value(trait).matches("|'.*|" + Spelling.NOW));
                    default -> true;
                })
                .toList();
    }

    /** A MySQL script may leave the collation, or the character set too, to its server, and each product has collations of its own. */
    private boolean differsInCharacters(Column one, Column other) {
        if (source.dialect() != Dialect.MYSQL) {
            return true;
        }
        List<String> names = Stream.of(one, other)
                .map(column -> column.value(Trait.CHARACTER_TYPE))
                .toList();
        boolean collations = sameProduct && names.stream().allMatch(name -> name.contains("_"));
        return !names.contains("")
                && (collations
                        || names.stream()
                                        .map(name -> name.replaceFirst("_.*", ""))
                                        .distinct()
                                        .count()
                                > 1);
    }

    private void constraints() {
        Constraints ourKeys = new Constraints(source, sameProduct);
        Constraints theirKeys = new Constraints(target, sameProduct);
        Predicate<SchemaObject> known =
                key -> key.kind() == ObjectKind.PRIMARY_KEY || !source.product().equals(Site.ANY_JDBC);
        Map<String, List<SchemaObject>> one = byMeaning(ourKeys, ourParts, known);
        Map<String, List<SchemaObject>> other = byMeaning(theirKeys, theirParts, known);
        other.forEach((meaning, keys) -> {
            int wanted = one.getOrDefault(meaning, List.of()).size();
            if (wanted < keys.size() && (wanted == 0 || sameProduct)) {
                constraint(keys.get(0), wanted, keys.size(), DdlEvent.drop(theirs.part(keys.get(keys.size() - 1))));
            }
        });
        one.forEach((meaning, keys) -> {
            SchemaObject key = keys.get(keys.size() - 1);
            int present = other.getOrDefault(meaning, List.of()).size();
            boolean possible = key.kind() != ObjectKind.FOREIGN_KEY
                    || target.isScript()
                    || target.find(Constraints.parent(key)).isPresent();
            if (present < keys.size() && (present == 0 || sameProduct) && possible) {
                constraint(key, keys.size(), present, DdlEvent.create(theirs.part(portable(key)), List.of()));
            }
        });
    }

    private static Map<String, List<SchemaObject>> byMeaning(
            Constraints constraints, List<SchemaObject> parts, Predicate<SchemaObject> known) {
        return constraints.among(parts).stream()
                .filter(known)
                .collect(Collectors.groupingBy(constraints::meaning, LinkedHashMap::new, Collectors.toList()));
    }

    private SchemaObject portable(SchemaObject key) {
        boolean asItIs = sameDialect
                && (target.dialect() != Dialect.MYSQL || key.kind() != ObjectKind.INDEX)
                && key.has(Attribute.DEFINITION)
                && !key.name().isEmpty();
        String table = theirs.object().name();
        return asItIs
                ? key
                : key.as(Constraints.isUnique(key) ? ObjectKind.UNIQUE_KEY : key.kind())
                        .renamed(MySqlParts.fitted(table + "_" + String.join("_", key.list(Attribute.KEY)) + "_"
                                + key.kind().name().toLowerCase(Locale.ROOT)))
                        .with(Attribute.DEFINITION, List.of(Constraints.text(key, target.dialect(), true)));
    }

    private void constraint(SchemaObject key, int onSource, int onTarget, DdlEvent fix) {
        boolean counted = onSource > 0 && onTarget > 0;
        IntFunction<String> shown =
                count -> counted ? Integer.toString(count) : count > 0 ? Difference.PRESENT : Difference.ABSENT;
        add(
                key.kind() == ObjectKind.PRIMARY_KEY ? Sort.PRIMARY_KEY : Sort.CONSTRAINT,
                (counted ? "constraint count of " : "constraint ") + Constraints.text(key, source.dialect(), false),
                shown.apply(onSource),
                shown.apply(onTarget),
                Stream.concat(
                                key.list(Attribute.KEY).stream(),
                                Mentions.names(
                                        key.text(Attribute.CONDITION), (onSource > 0 ? source : target).dialect()))
                        .toList(),
                List.of(fix));
    }

    private void timeIndex(Map<String, TimeIndex.Property> one, Map<String, TimeIndex.Property> other) {
        TimeIndex.Property absent = new TimeIndex.Property(Difference.ABSENT, Difference.ABSENT);
        Stream.concat(one.keySet().stream(), other.keySet().stream())
                .distinct()
                .limit(one.isEmpty() || other.isEmpty() ? 1 : Long.MAX_VALUE)
                .filter(name -> !one.getOrDefault(name, absent)
                        .value()
                        .equals(other.getOrDefault(name, absent).value()))
                .forEach(name -> add(
                        Sort.OTHER,
                        name,
                        one.getOrDefault(name, absent).shown(),
                        other.getOrDefault(name, absent).shown(),
                        List.of(),
                        List.of()));
    }

    /** The two tables may lie anywhere, unless the job says where the target's does. */
    private void placement(Attribute attribute, String wanted) {
        String present = Stream.concat(
                        theirs.object().list(attribute).stream(),
                        Stream.concat(
                                        theirs.object().list(Attribute.PHYSICAL).stream(),
                                        theirs.object().list(Attribute.OPTIONS).stream())
                                .filter(clause -> attribute == Attribute.MAP && clause.matches("(?i)TABLESPACE\\b.*"))
                                .map(clause -> clause.replaceAll("(?i)^TABLESPACE\\W+|[`\"]", "")))
                .findFirst()
                .orElse("");
        if (!wanted.isEmpty() && !wanted.equalsIgnoreCase(present)) {
            add(Sort.OTHER, attribute.key(), wanted + " (the job's)", present, List.of(), move(attribute));
        }
    }

    /** One statement sets both, since Teradata states the map each time and colocates only within one. */
    private List<DdlEvent> move(Attribute differing) {
        SchemaObject placed = theirs.object();
        placed = settings.map().isEmpty() ? placed : placed.with(Attribute.MAP, List.of(settings.map()));
        placed = settings.colocate().isEmpty() ? placed : placed.with(Attribute.COLOCATE, List.of(settings.colocate()));
        return differing == Attribute.MAP || (target.dialect() == Dialect.TERADATA && placed.has(Attribute.MAP))
                ? List.of(DdlEvent.alter(theirs, theirs.with(placed)))
                : List.of();
    }
}
