package dev.tandem.jdbc;

import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaObject;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Schema objects as JSON, the form in which nodes describe them and checkpoints store them. */
public final class SchemaJson {
    private static final JsonMapper JSON = JsonMapper.shared();

    private SchemaJson() {}

    public static JsonNode parse(String json) {
        return JSON.readTree(json);
    }

    public static SchemaObject object(String json) {
        return object(parse(json));
    }

    static SchemaObject object(JsonNode json) {
        return update(json).applyTo(null).orElseThrow();
    }

    public static List<SchemaObject> objects(JsonNode array) {
        return array.valueStream().map(SchemaJson::object).toList();
    }

    public static ObjectUpdate update(JsonNode json) {
        Map<Attribute, List<String>> attributes = new EnumMap<>(Attribute.class);
        json.path("attributes")
                .forEachEntry(
                        (key, value) -> attributes.put(Attribute.valueOf(key.toUpperCase(Locale.ROOT)), texts(value)));
        return new ObjectUpdate(
                json.path("id").asString(),
                json.hasNonNull("kind") ? ObjectKind.valueOf(json.path("kind").asString()) : null,
                json.path("parent").stringValue(null),
                json.path("name").asString(""),
                attributes);
    }

    /** A list's items, or a single value as a list of one. Null and false give none. */
    public static List<String> texts(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(JsonNode::asString).toList();
        }
        boolean unset = value.isNull() || value.isMissingNode() || (value.isBoolean() && !value.asBoolean());
        return unset ? List.of() : List.of(value.asString());
    }

    public static String write(SchemaObject object) {
        return tree(object).toString();
    }

    public static JsonNode tree(List<SchemaObject> objects) {
        return JSON.createArrayNode()
                .addAll(objects.stream().map(SchemaJson::tree).toList());
    }

    static JsonNode tree(SchemaObject object) {
        Map<String, List<String>> attributes = new TreeMap<>();
        object.attributes().forEach((attribute, values) -> attributes.put(attribute.key(), values));
        return JSON.createObjectNode()
                .put("id", object.id())
                .put("kind", object.kind().name())
                .put("parent", object.parent())
                .put("name", object.name())
                .set("attributes", JSON.valueToTree(attributes));
    }
}
