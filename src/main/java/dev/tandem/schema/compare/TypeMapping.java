package dev.tandem.schema.compare;

import dev.tandem.config.ValueSettings;
import dev.tandem.ddl.translate.Types;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.cross.Blueprint;
import dev.tandem.schema.cross.Pairing;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares the columns of one table in two engines, through the mapping that would create either from the other. */
final class TypeMapping {
    private static final int MYSQL_FRACTION_DIGITS = 6;

    private final Side source;
    private final Side target;
    private final ValueSettings values;
    private final Located ours;
    private final Located theirs;
    private final Map<Side, List<SchemaObject>> translated = new HashMap<>();

    TypeMapping(Side source, Side target, ValueSettings values, Located ours, Located theirs) {
        this.source = source;
        this.target = target;
        this.values = values;
        this.ours = ours;
        this.theirs = theirs;
    }

    /** A column as the other side would get it with its whole table. */
    private Optional<SchemaObject> translation(Side from, Column column) {
        Side to = from.equals(source) ? target : source;
        return translated
                .computeIfAbsent(from, key -> {
                    try {
                        return from.isScript()
                                        || !EnumSet.of(from.dialect(), to.dialect())
                                                .equals(EnumSet.of(Dialect.MYSQL, Dialect.POSTGRESQL))
                                ? List.of()
                                : Blueprint.of(
                                                asTable(from.equals(source) ? ours : theirs),
                                                from.catalog(),
                                                new Pairing(
                                                        from.dialect(),
                                                        to.dialect(),
                                                        to.name(),
                                                        values,
                                                        true,
                                                        (from.equals(source) ? ours : theirs).schema()),
                                                false)
                                        .family();
                    } catch (Untranslatable e) {
                        return List.of();
                    }
                })
                .stream()
                .filter(part -> part.kind() == ObjectKind.COLUMN && part.name().equals(column.name()))
                .findFirst();
    }

    private static Located asTable(Located relation) {
        return relation.with(relation.object().as(ObjectKind.TABLE));
    }

    /** The source's column in the target's dialect. */
    SchemaObject wanted(Column column) {
        return translation(source, column)
                .orElseGet(() -> SchemaObject.named(ObjectKind.COLUMN, column.name())
                        .with(Map.of(
                                Attribute.TYPE,
                                List.of(values.typeOn(
                                                target.name(), ours.object().name(), column.name())
                                        .or(() -> Types.in(target.dialect(), column.logical))
                                        .orElse(column.typeText())),
                                Attribute.NOT_NULL,
                                target.dialect() == Dialect.HIVE ? List.of() : column.object.list(Attribute.NOT_NULL),
                                Attribute.DEFAULT,
                                portableDefault(column),
                                Attribute.IDENTITY,
                                column.object.has(Attribute.IDENTITY) && (source.isScript() || target.isScript())
                                        ? List.of(Column.BY_DEFAULT)
                                        : List.of())));
    }

    private List<String> portableDefault(Column column) {
        String value = column.value(Trait.DEFAULT);
        boolean mysql = target.dialect() == Dialect.MYSQL;
        if (value.isEmpty() || !isPortable(column) || target.dialect() == Dialect.HIVE) {
            return List.of();
        } else if (value.equals(Spelling.NOW)) {
            int digits = Math.min(column.logical.size(), MYSQL_FRACTION_DIGITS);
            return List.of("CURRENT_TIMESTAMP" + (mysql && digits > 0 ? "(" + digits + ")" : ""));
        }
        // In quotes, 1 fits a number and a boolean alike.
        String text = value.substring(1);
        if (column.logical.family().isText() && !text.matches("[-+]?[\\d.]+")) {
            text = URLDecoder.decode(text, StandardCharsets.UTF_8);
        }
        return List.of("'" + (mysql ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'");
    }

    /** Each trait in which the two differ. */
    List<Trait> between(Column one, Column other, boolean isKey) {
        List<Trait> traits = new ArrayList<>();
        if (!standsFor(source, one, other) && !standsFor(target, other, one)) {
            Column wanted = new Column(wanted(one), theirs.object(), false, target.dialect());
            LogicalType expected = wanted.logical;
            boolean sameFamily = expected.family() == other.logical.family()
                    || (expected.family().isText() && other.logical.family().isText());
            traits.add(
                    !sameFamily
                            ? Trait.TYPE
                            : expected.family().isText()
                                            || expected.family() == Family.BITS
                                            || expected.family() == Family.BYTES
                                    ? Trait.LENGTH
                                    : expected.family() == Family.DECIMAL && expected.size() != other.logical.size()
                                            ? Trait.TOTAL_DIGITS
                                            : Trait.FRACTION_DIGITS);
        }
        if (target.dialect() == Dialect.HIVE
                || one.object.has(Attribute.GENERATED_AS)
                || other.object.has(Attribute.GENERATED_AS)) {
            return traits;
        }
        Family family = one.logical.family();
        boolean emptiable = (values.zeroDatesToNull() || values.infinityToNull())
                && (family.isMoment() || (family.isNumber() && !family.isInteger()));
        if (!emptiable && !one.value(Trait.NULLABLE).equals(other.value(Trait.NULLABLE))) {
            traits.add(Trait.NULLABLE);
        }
        if (!one.value(Trait.DEFAULT).equals(other.value(Trait.DEFAULT)) && isPortable(one) && isPortable(other)) {
            traits.add(Trait.DEFAULT);
        }
        // MySQL only counts in a key.
        if (isKey && family.isInteger() && one.object.has(Attribute.IDENTITY) != other.object.has(Attribute.IDENTITY)) {
            traits.add(Trait.IDENTITY);
        }
        return traits;
    }

    /** Whether both engines would print its default alike. */
    private static boolean isPortable(Column column) {
        String value = column.value(Trait.DEFAULT);
        Family family = column.logical.family();
        return value.isEmpty()
                || (family.isMoment() && value.equals(Spelling.NOW))
                || (value.startsWith("'") && (family.isNumber() || family.isText() || family == Family.BOOLEAN));
    }

    private boolean standsFor(Side side, Column home, Column other) {
        LogicalType type = home.logical;
        boolean sameUse = (type.family() == Family.JSON && other.logical.family() == Family.JSON)
                || (type.family() == Family.BYTES
                        && other.logical.family() == Family.BYTES
                        && home.dialect == Dialect.MYSQL);
        Predicate<String> isOthers = text -> {
            Column mapped =
                    new Column(other.object.with(Attribute.TYPE, List.of(text)), theirs.object(), false, other.dialect);
            return Stream.of(Trait.values())
                    .filter(Trait::isOfType)
                    .allMatch(trait -> mapped.value(trait).equals(other.value(trait)));
        };
        return sameUse
                || (type.equals(other.logical) && type.family() != Family.OTHER)
                || values.typeOn(
                                (side.equals(source) ? target : source).name(),
                                ours.object().name(),
                                home.name())
                        .isPresent()
                || Types.in(other.dialect, type).filter(isOthers).isPresent()
                || translation(side, home)
                        .map(column -> column.text(Attribute.TYPE))
                        .filter(isOthers)
                        .isPresent();
    }
}
