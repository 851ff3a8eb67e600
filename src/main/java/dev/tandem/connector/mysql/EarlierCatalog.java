package dev.tandem.connector.mysql;

import dev.tandem.jdbc.SchemaJson;
import dev.tandem.model.SchemaObject;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps what DDL has replaced, so that a token can lead from the catalog at the applied position back to the one at the floor. */
final class EarlierCatalog {
    /** By a statement's position and an object's id: what the object was before it, if it was there. */
    private final NavigableMap<Long, Map<String, Optional<SchemaObject>>> replaced = new TreeMap<>();

    static Collection<SchemaObject> restore(Collection<SchemaObject> catalog, String token) {
        Map<String, SchemaObject> objects = byId(catalog);
        if (!token.isEmpty()) {
            JsonNode undo = SchemaJson.parse(token);
            SchemaJson.texts(undo.path("absent")).forEach(objects::remove);
            objects.putAll(byId(SchemaJson.objects(undo.path("objects"))));
        }
        return objects.values();
    }

    private static Map<String, SchemaObject> byId(Collection<SchemaObject> objects) {
        Map<String, SchemaObject> byId = new LinkedHashMap<>();
        objects.forEach(object -> byId.put(object.id(), object));
        return byId;
    }

    synchronized void note(long position, Collection<SchemaObject> before, Collection<SchemaObject> after) {
        Map<String, SchemaObject> old = byId(before);
        Map<String, SchemaObject> now = byId(after);
        Stream.concat(old.keySet().stream(), now.keySet().stream())
                .filter(id -> !Objects.equals(old.get(id), now.get(id)))
                .forEach(id -> replaced.computeIfAbsent(position, key -> new LinkedHashMap<>())
                        .putIfAbsent(id, Optional.ofNullable(old.get(id))));
    }

    synchronized String token(long floor, long applied) {
        Map<String, Optional<SchemaObject>> undo = new LinkedHashMap<>();
        replaced.subMap(floor, false, Math.max(floor, applied), true)
                .values()
                .forEach(statement -> statement.forEach(undo::putIfAbsent));
        return undo.isEmpty()
                ? ""
                : JsonMapper.shared()
                        .writeValueAsString(Map.of(
                                "absent",
                                        undo.entrySet().stream()
                                                .filter(entry ->
                                                        entry.getValue().isEmpty())
                                                .map(Map.Entry::getKey)
                                                .toList(),
                                "objects",
                                        SchemaJson.tree(undo.values().stream()
                                                .flatMap(Optional::stream)
                                                .toList())));
    }

    synchronized void forgetUpTo(long floor) {
        replaced.headMap(floor, true).clear();
    }
}
