package dev.tandem.ddl.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyPart;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The names that PostgreSQL and MySQL give to what a statement leaves unnamed. The other engines' are random. */
final class GeneratedNames {
    private static final int POSTGRESQL_BYTES = 63;

    private final Dialect dialect;
    private final Relations relations;
    /** Spares a statement with thousands of unnamed keys from counting up from the start for each. */
    private final Map<String, Integer> lastNumbers = new HashMap<>();

    GeneratedNames(Dialect dialect, Relations relations) {
        this.dialect = dialect;
        this.relations = relations;
    }

    /** Call whenever a name may have become free. */
    void countAfresh() {
        lastNumbers.clear();
    }

    String of(Relation table, SchemaObject key) {
        if (dialect == Dialect.MYSQL) {
            return key.kind() == ObjectKind.PRIMARY_KEY
                    ? "PRIMARY"
                    : key.name().isEmpty() ? mysql(table, key) : key.name();
        }
        return dialect == Dialect.POSTGRESQL && key.name().isEmpty() ? postgresql(table, key) : key.name();
    }

    private String mysql(Relation table, SchemaObject key) {
        if (key.kind() == ObjectKind.FOREIGN_KEY || key.kind() == ObjectKind.CHECK) {
            String stem = table.name() + (key.kind() == ObjectKind.CHECK ? "_chk_" : "_ibfk_");
            int number = lastNumbers.computeIfAbsent(
                            stem,
                            unused -> table.keys().stream()
                                    .map(SchemaObject::name)
                                    .filter(name -> name.startsWith(stem)
                                            && name.substring(stem.length()).matches("\\d{1,9}"))
                                    .mapToInt(name -> Integer.parseInt(name.substring(stem.length())))
                                    .max()
                                    .orElse(0))
                    + 1;
            lastNumbers.put(stem, number);
            return stem + number;
        }
        String first = key.has(Attribute.KEY) ? key.list(Attribute.KEY).get(0) : "";
        SchemaObject column = table.get(ObjectKind.COLUMN, first);
        String stem = column != null ? column.name() : first.isEmpty() ? "functional_index" : first;
        return firstFree(
                stem,
                number -> number == 0 ? stem : stem + "_" + (number + 1),
                name -> table.find(SchemaObject.named(ObjectKind.INDEX, name)).isPresent());
    }

    private String firstFree(String stem, IntFunction<String> candidate, Predicate<String> taken) {
        int number = lastNumbers.getOrDefault(stem, 0);
        while (taken.test(candidate.apply(number))) {
            number++;
        }
        lastNumbers.put(stem, number);
        return candidate.apply(number);
    }

    private String postgresql(Relation table, SchemaObject key) {
        String columns = Stream.concat(
                        KeyPart.of(key).stream().map(GeneratedNames::nameOf), key.list(Attribute.INCLUDED).stream())
                .collect(joining("_"));
        return switch (key.kind()) {
            case PRIMARY_KEY -> postgresql(table, "", "pkey");
            case UNIQUE_KEY -> postgresql(table, columns, "key");
            case FOREIGN_KEY -> postgresql(table, columns, "fkey");
            case EXCLUSION ->
                postgresql(table, String.join("_", mentioned(table, key.text(Attribute.DEFINITION))), "excl");
            case CHECK -> {
                List<String> mentioned = mentioned(table, key.text(Attribute.CONDITION));
                yield postgresql(table, mentioned.size() == 1 ? mentioned.get(0) : "", "check");
            }
            default -> postgresql(table, columns, "idx");
        };
    }

    private static String nameOf(KeyPart part) {
        Tokens expression = Tokens.of(part.expression(), Dialect.POSTGRESQL);
        while (expression.is("(")) {
            expression.next();
        }
        boolean named = expression.peek().isName()
                && (expression.peek(1).is("(")
                        || expression.peek(1).is(")")
                        || expression.peek(1).is("::"));
        return !part.column().isEmpty()
                ? part.column()
                : named ? expression.peek().value() : "expr";
    }

    private static List<String> mentioned(Relation table, String expression) {
        return Mentions.names(expression, Dialect.POSTGRESQL)
                .filter(name -> table.get(ObjectKind.COLUMN, name) != null)
                .distinct()
                .toList();
    }

    String postgresql(Relation table, String columns, String label) {
        String schema = table.self().schema();
        return firstFree(
                relations.key(table) + " " + columns + " " + label,
                number -> shortened(table.name(), columns, label + (number == 0 ? "" : number)),
                name -> relations.get(relations.key(schema, name)).isPresent()
                        || relations.holderOf(schema, name).isPresent());
    }

    /** The longer of the two names loses a character until the whole fits. */
    private static String shortened(String table, String columns, String label) {
        int first = Math.min(table.length(), POSTGRESQL_BYTES);
        int second = Math.min(columns.length(), POSTGRESQL_BYTES);
        while (true) {
            String name = table.substring(0, first) + (columns.isEmpty() ? "" : "_" + columns.substring(0, second))
                    + "_" + label;
            if (name.getBytes(UTF_8).length <= POSTGRESQL_BYTES) {
                return name;
            } else if (first > second) {
                first--;
            } else {
                second--;
            }
        }
    }
}
