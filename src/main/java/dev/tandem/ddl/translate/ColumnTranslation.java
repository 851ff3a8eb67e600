package dev.tandem.ddl.translate;

import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.translate.Term.Sort;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates the columns of one event. */
final class ColumnTranslation {
    private static final List<Attribute> OF_COUNTER =
            List.of(Attribute.START, Attribute.INCREMENT, Attribute.MINIMUM, Attribute.MAXIMUM, Attribute.CYCLE);
    private static final Pattern ZERO_DATE = Pattern.compile("'(0000|\\d{4}-00|\\d{4}-\\d\\d-00).*");

    private static final Pattern ISO_DATE = Pattern.compile("'(\\d{4}-\\d\\d-\\d\\d|\\d{8})([ T].*)?'");

    private final Dialect from;
    private final EventTranslation.Context context;
    private final Located subject;
    private final Expressions expressions;
    private final List<Omission> omissions;
    private final List<DdlEvent> before = new ArrayList<>();
    private final List<DdlEvent> after = new ArrayList<>();

    ColumnTranslation(
            EventTranslation.Context context, Located subject, Expressions expressions, List<Omission> omissions) {
        this.from = context.from();
        this.context = context;
        this.subject = subject;
        this.expressions = expressions;
        this.omissions = omissions;
    }

    /** A sequence's settings. A bound beyond 64 bits is Oracle's way of saying that there is none. */
    static Map<Attribute, List<String>> counter(SchemaObject object, Predicate<Attribute> stated) {
        Map<Attribute, List<String>> settings = new EnumMap<>(Attribute.class);
        OF_COUNTER.stream()
                .filter(stated)
                .filter(attribute ->
                        !object.has(attribute) || object.text(attribute).matches("true|[+-]?\\s*\\d{1,18}"))
                .forEach(attribute -> settings.put(attribute, object.list(attribute)));
        if (object.text(Attribute.START).matches("0|-.*")
                && settings.containsKey(Attribute.START)
                && !object.text(Attribute.INCREMENT).startsWith("-")) {
            settings.putIfAbsent(Attribute.MINIMUM, object.list(Attribute.START));
        }
        return settings;
    }

    /** The event, with the sequences that its columns need. */
    List<DdlEvent> around(DdlEvent event) {
        return Stream.of(before, List.of(event), after).flatMap(List::stream).toList();
    }

    Map<Attribute, List<String>> of(SchemaObject column, Predicate<Attribute> stated) {
        Map<Attribute, List<String>> attributes = new EnumMap<>(Attribute.class);
        Stream.of(Attribute.NOT_NULL, Attribute.COMMENT)
                .filter(stated)
                .forEach(attribute -> attributes.put(attribute, column.list(attribute)));
        Optional<LogicalType> type = Expressions.read(column, from).findFirst();
        Term generated =
                stated.test(Attribute.GENERATED_AS) && column.has(Attribute.GENERATED_AS) ? generated(column) : null;
        if (stated.test(Attribute.TYPE)) {
            LogicalType logical = type.orElseThrow(() ->
                    new Untranslatable("the type " + column.text(Attribute.TYPE) + " of column " + column.name()));
            attributes.put(Attribute.TYPE, List.of(Types.postgresql(logical)));
            Types.loss(column.text(Attribute.TYPE), logical, from)
                    .ifPresent(loss -> omit(column, loss, loss.contains("rounded")));
        } else if (subject.kind() != ObjectKind.COLUMN || (generated != null && !column.has(Attribute.TYPE))) {
            attributes.put(Attribute.TYPE, List.of(inferred(column, generated)));
        }
        if (stated.test(Attribute.GENERATED_AS)) {
            attributes.put(Attribute.GENERATED_AS, generated == null ? List.of() : List.of(generated.text()));
            attributes.put(Attribute.GENERATED, List.of("STORED"));
        }
        if (stated.test(Attribute.DEFAULT)) {
            attributes.put(Attribute.DEFAULT, column.has(Attribute.DEFAULT) ? defaultOf(column, type) : List.of());
        }
        if (stated.test(Attribute.IDENTITY) || column.text(Attribute.TYPE).equals("serial")) {
            identity(column, type.filter(known -> !known.family().isInteger()).isPresent(), attributes);
        }
        if (stated.test(Attribute.ON_UPDATE) && column.has(Attribute.ON_UPDATE)) {
            omit(column, "ON UPDATE " + column.text(Attribute.ON_UPDATE), false);
        }
        return attributes;
    }

    /** The rows that are there get what the other engine would give them, which need not be the default. */
    Map<Attribute, List<String>> added(SchemaObject column) {
        Map<Attribute, List<String>> attributes = of(column, column::has);
        List<String> lasting = attributes.getOrDefault(Attribute.DEFAULT, List.of());
        List<String> first = lasting;
        if (from == Dialect.SQLSERVER
                && !column.has(Attribute.NOT_NULL)
                && !column.has(Attribute.IDENTITY)
                && !column.text(Attribute.HINTS).toUpperCase(Locale.ROOT).contains("WITH VALUES")) {
            first = List.of();
        } else if (from == Dialect.MYSQL
                && column.has(Attribute.NOT_NULL)
                && Stream.of(Attribute.DEFAULT, Attribute.IDENTITY, Attribute.GENERATED_AS)
                        .noneMatch(column::has)) {
            first = Expressions.read(column, from)
                    .map(LogicalType::family)
                    .filter(family -> !column.text(Attribute.TYPE).startsWith("enum"))
                    .flatMap(family ->
                            family.isNumber() ? Stream.of("0") : family.isText() ? Stream.of("''") : Stream.empty())
                    .toList();
        }
        if (!first.equals(lasting)
                && !attributes.containsKey(Attribute.GENERATED_AS)
                && !column.text(Attribute.TYPE).equals("serial")) {
            attributes.put(Attribute.DEFAULT, first);
            after.add(DdlEvent.alter(subject, Map.of(Attribute.DEFAULT, lasting)));
        }
        return attributes;
    }

    private @Nullable Term generated(SchemaObject column) {
        try {
            return expressions.term(column.text(Attribute.GENERATED_AS), true);
        } catch (Untranslatable e) {
            if (!column.has(Attribute.TYPE)) {
                throw e;
            }
            omit(column, "its expression, so nothing fills it (" + e.reason() + ")", false);
            return null;
        }
    }

    private void omit(SchemaObject column, String what, boolean harmless) {
        omissions.add(new Omission("column " + column.name() + ": " + what, harmless));
    }

    private static String inferred(SchemaObject column, @Nullable Term expression) {
        return switch (expression == null ? Sort.UNKNOWN : expression.sort()) {
            case TEXT -> "text";
            case NUMBER, DIGITS -> "numeric";
            default -> throw new Untranslatable("column " + column.name() + ", whose type is not written,");
        };
    }

    private List<String> defaultOf(SchemaObject column, Optional<LogicalType> type) {
        try {
            Term value = expressions.term(column.text(Attribute.DEFAULT), false);
            Sort sort = type.map(known -> Sort.of(known.family())).orElseGet(() -> expressions.sortOf(column.name()));
            if (sort == Sort.MOMENT && (ZERO_DATE.matcher(value.text()).matches() || value.sort() == Sort.DIGITS)) {
                throw new Untranslatable("a zero date");
            } else if (sort == Sort.MOMENT
                    && value.sort() == Sort.TEXT
                    && !ISO_DATE.matcher(value.text()).matches()) {
                throw new Untranslatable("a date whose form depends on the session");
            } else if (sort == Sort.TEXT && value.text().startsWith("uuid_send(")) {
                return List.of("upper(encode(" + value.text() + ", 'hex'))");
            } else if (value.sort() == Sort.TEXT
                    && type.filter(known -> known.family() == Family.BYTES).isPresent()) {
                return List.of("convert_to(" + value.text() + ", 'UTF8')");
            }
            boolean bits = type.filter(known -> known.family() == Family.BITS).isPresent();
            if (bits) {
                return List.of(
                        "CAST(" + (value.sort() == Sort.DIGITS ? value.text() : "CAST(" + value.text() + " AS bigint)")
                                + " AS " + Types.postgresql(type.get()) + ")");
            }
            // In quotes, a number also suits a column whose type we do not know.
            return List.of(
                    value.sort() == Sort.DIGITS && sort != Sort.NUMBER
                            ? ExpressionTranslator.literal(value.text())
                            : value.text());
        } catch (Untranslatable e) {
            omit(column, "DEFAULT " + column.text(Attribute.DEFAULT) + " (" + e.reason() + ")", false);
            return List.of();
        }
    }

    /** PostgreSQL's identity columns are whole numbers of up to 64 bits. Any other gets a sequence of its own. */
    private void identity(SchemaObject column, boolean needsSequence, Map<Attribute, List<String>> attributes) {
        Map<Attribute, List<String>> counter = counter(column, column::has);
        if (!needsSequence) {
            attributes.put(Attribute.IDENTITY, column.list(Attribute.IDENTITY));
            attributes.putAll(counter);
            return;
        }
        String table = subject.top().name();
        String name = context.naming().of(column.name());
        Located sequence = new Located(
                SchemaObject.named(ObjectKind.SEQUENCE, context.naming().of(table + "_" + name + "_seq")),
                subject.schema(),
                null);
        counter.put(Attribute.CONDITIONAL, List.of("true"));
        before.add(DdlEvent.create(sequence.with(sequence.object().with(counter)), List.of()));
        after.add(DdlEvent.alter(
                sequence,
                Map.of(
                        Attribute.OWNED_BY,
                        List.of(Names.quoted(subject.topName(), Dialect.POSTGRESQL) + "."
                                + Names.quoted(name, Dialect.POSTGRESQL)))));
        attributes.put(Attribute.NOT_NULL, List.of("true"));
        attributes.put(
                Attribute.DEFAULT,
                List.of("nextval(" + ExpressionTranslator.literal(Names.quoted(sequence.topName(), Dialect.POSTGRESQL))
                        + ")"));
    }

    /** A cast to text with a length would cut values without a word, and the assignment that replaces it refuses them. */
    Optional<String> conversion(Map<Attribute, List<String>> attributes) {
        Sort old = expressions.sortOf(subject.object().name());
        return attributes.getOrDefault(Attribute.TYPE, List.of()).stream()
                .filter(type -> Types.read(type, Dialect.POSTGRESQL)
                        .map(logical -> Sort.of(logical.family()))
                        .filter(sort -> sort != Sort.TEXT && (sort != old || sort == Sort.UNKNOWN))
                        .isPresent())
                .map(type -> "CAST(" + Names.quoted(subject.object().name(), Dialect.POSTGRESQL) + " AS " + type + ")")
                .findFirst();
    }
}
