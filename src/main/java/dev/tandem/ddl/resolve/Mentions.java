package dev.tandem.ddl.resolve;

import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.SchemaObject;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds and renames the columns that expressions and keys name. */
public final class Mentions {
    private static final List<Attribute> TEXTS =
            List.of(Attribute.CONDITION, Attribute.KEY_EXPRESSIONS, Attribute.GENERATED_AS);
    private static final List<Attribute> NAMES = List.of(Attribute.KEY, Attribute.INCLUDED);

    private Mentions() {}

    public static Stream<String> names(String expression, Dialect dialect) {
        Tokens in = Tokens.of(expression, dialect);
        Stream.Builder<String> names = Stream.builder();
        while (!in.atEnd()) {
            Token token = in.next();
            if (token.isName() && !in.is("(")) {
                names.add(token.value());
            }
        }
        return names.build();
    }

    public static boolean any(SchemaObject key, Predicate<String> column, Dialect dialect) {
        return NAMES.stream().flatMap(attribute -> key.list(attribute).stream()).anyMatch(column)
                || TEXTS.stream()
                        .flatMap(attribute -> key.list(attribute).stream())
                        .flatMap(text -> names(text, dialect))
                        .anyMatch(column);
    }

    public static SchemaObject renamed(SchemaObject part, Predicate<String> column, String name, Dialect dialect) {
        Map<Attribute, List<String>> changes = new EnumMap<>(Attribute.class);
        NAMES.forEach(attribute -> changes.put(attribute, renamed(part.list(attribute), column, name)));
        TEXTS.forEach(attribute -> changes.put(
                attribute,
                part.list(attribute).stream()
                        .map(text -> renamed(text, column, name, dialect))
                        .toList()));
        return part.with(changes);
    }

    static List<String> renamed(List<String> names, Predicate<String> column, String name) {
        return names.stream().map(each -> column.test(each) ? name : each).toList();
    }

    public static String renamed(String expression, Predicate<String> column, String name, Dialect dialect) {
        Tokens in = Tokens.of(expression, dialect);
        StringBuilder text = new StringBuilder();
        while (!in.atEnd()) {
            Token token = in.next();
            text.append(token.gap() == Token.Gap.NONE || text.isEmpty() ? "" : " ")
                    .append(
                            token.isName() && !in.is("(") && column.test(token.value())
                                    ? Names.quoted(name, dialect)
                                    : token.text());
        }
        return text.toString();
    }
}
