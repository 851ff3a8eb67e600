package dev.tandem.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * News about a schema object. Attributes that are left out are unchanged, and an empty list removes one. Without a
 * {@code kind} it has attributes only, and means nothing for an object that is not known yet.
 */
public record ObjectUpdate(
        String id,
        @Nullable ObjectKind kind,
        @Nullable String parent,
        String name,
        Map<Attribute, List<String>> attributes) {

    public Optional<SchemaObject> applyTo(@Nullable SchemaObject known) {
        if (kind == null) {
            return Optional.ofNullable(known).map(object -> object.with(attributes));
        }
        return Optional.of(new SchemaObject(id, kind, parent, name, known == null ? Map.of() : known.attributes())
                .with(attributes));
    }
}
