package dev.tandem.ddl.parse;

import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** An object as far as a statement has described it. An attribute with an empty list is one that it removes. */
final class Draft {
    private static final List<String> ON = List.of("true");

    private final Map<Attribute, List<String>> attributes = new EnumMap<>(Attribute.class);
    private final ObjectKind kind;
    private String name;
    private boolean refused;

    Draft(ObjectKind kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    ObjectKind kind() {
        return kind;
    }

    String name() {
        return name;
    }

    void name(String given) {
        name = given;
    }

    /** Keeps the object's event from being made. */
    void refuse() {
        refused = true;
    }

    boolean isRefused() {
        return refused;
    }

    Map<Attribute, List<String>> attributes() {
        return attributes;
    }

    boolean states(Attribute attribute) {
        return attributes.containsKey(attribute);
    }

    Draft set(Attribute attribute, String value) {
        return set(attribute, List.of(value));
    }

    Draft set(Attribute attribute, List<String> values) {
        attributes.put(attribute, values);
        return this;
    }

    Draft flag(Attribute attribute, boolean on) {
        return on ? set(attribute, ON) : this;
    }

    Draft clear(Attribute attribute) {
        return set(attribute, List.of());
    }

    Draft add(Attribute attribute, String value) {
        attributes.computeIfAbsent(attribute, key -> new ArrayList<>(2)).add(value);
        return this;
    }

    SchemaObject build() {
        SchemaObject named = SchemaObject.named(kind, name);
        return attributes.isEmpty() ? named : named.with(attributes);
    }
}
