package dev.tandem.model;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One element of a key or an index: a column, or else an expression. What does not apply is empty.
 *
 * @param prefix how many of the column's characters are indexed
 * @param order what follows the element, such as DESC or an operator class
 */
public record KeyPart(String column, String expression, String prefix, String order) {

    public static KeyPart of(String column) {
        return new KeyPart(column, "", "", "");
    }

    public static List<KeyPart> of(SchemaObject key) {
        return IntStream.range(0, key.list(Attribute.KEY).size())
                .mapToObj(i -> new KeyPart(
                        at(key, Attribute.KEY, i),
                        at(key, Attribute.KEY_EXPRESSIONS, i),
                        at(key, Attribute.KEY_PREFIXES, i),
                        at(key, Attribute.KEY_ORDERS, i)))
                .toList();
    }

    private static String at(SchemaObject key, Attribute attribute, int place) {
        return key.has(attribute) ? key.list(attribute).get(place) : "";
    }

    public static Map<Attribute, List<String>> attributes(List<KeyPart> parts) {
        return Map.of(
                Attribute.KEY, parts.stream().map(KeyPart::column).toList(),
                Attribute.KEY_EXPRESSIONS, ifAny(parts, KeyPart::expression),
                Attribute.KEY_PREFIXES, ifAny(parts, KeyPart::prefix),
                Attribute.KEY_ORDERS, ifAny(parts, KeyPart::order));
    }

    private static List<String> ifAny(List<KeyPart> parts, Function<KeyPart, String> field) {
        for (KeyPart part : parts) {
            if (!field.apply(part).isEmpty()) {
                return parts.stream().map(field).toList();
            }
        }
        return List.of();
    }
}
