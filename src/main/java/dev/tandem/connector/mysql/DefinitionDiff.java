package dev.tandem.connector.mysql;

import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How some tables' definitions have changed, and in which of them that changed values that another node might not arrive at. */
final class DefinitionDiff {
    private final List<SchemaChange.Drop> drops = new ArrayList<>();
    private final List<ObjectUpdate> updates = new ArrayList<>();
    private final Set<String> recomputed = new HashSet<>();
    private final boolean strict;
    private final boolean foreignPeer;

    DefinitionDiff(Collection<Definition> before, Collection<Definition> after, boolean strict, boolean foreignPeer) {
        this.strict = strict;
        this.foreignPeer = foreignPeer;
        Map<String, SchemaObject> old = new HashMap<>();
        before.forEach(table -> table.objects().forEach(object -> old.put(object.id(), object)));
        for (Definition table : after) {
            boolean existed = old.containsKey(table.id());
            for (SchemaObject object : table.objects()) {
                SchemaObject earlier = old.remove(object.id());
                if (!object.equals(earlier)) {
                    update(earlier, object);
                    recomputed.addAll(
                            existed && object.kind() == ObjectKind.COLUMN && changesValues(earlier, object)
                                    ? Set.of(table.id())
                                    : Set.of());
                }
            }
        }
        before.forEach(table -> table.objects().stream()
                .filter(object -> old.containsKey(object.id()))
                .forEach(object -> drops.add(new SchemaChange.Drop(
                        object.id(),
                        null,
                        object.kind() == ObjectKind.COLUMN
                                ? List.of(Server.SCHEMA, table.name(), object.name())
                                : List.of(),
                        List.of()))));
    }

    List<SchemaChange.Drop> drops() {
        return drops;
    }

    List<ObjectUpdate> updates() {
        return updates;
    }

    Set<String> recomputed() {
        return recomputed;
    }

    private void update(@Nullable SchemaObject earlier, SchemaObject object) {
        Map<Attribute, List<String>> attributes = new EnumMap<>(Attribute.class);
        Optional.ofNullable(earlier)
                .ifPresent(old -> old.attributes().keySet().forEach(attribute -> attributes.put(attribute, List.of())));
        attributes.putAll(object.attributes());
        updates.add(new ObjectUpdate(object.id(), object.kind(), object.parent(), object.name(), attributes));
    }

    private boolean changesValues(@Nullable SchemaObject old, SchemaObject column) {
        LogicalType.Family family =
                Types.of(column.text(Attribute.TYPE), Dialect.MYSQL).family();
        if (old == null) {
            // Without a default, the rows get a value that only MySQL knows.
            boolean implied = column.has(Attribute.NOT_NULL)
                    && !column.has(Attribute.DEFAULT)
                    && !family.isNumber()
                    && (!family.isText() || column.text(Attribute.TYPE).startsWith("enum"));
            return foreignPeer && (implied || column.has(Attribute.GENERATED_AS));
        }
        LogicalType.Family was =
                Types.of(old.text(Attribute.TYPE), Dialect.MYSQL).family();
        boolean retyped = old.differs(Attribute.TYPE, column) || old.differs(Attribute.COLLATION, column);
        boolean keepsOrFails = strict
                && ((was.isInteger() && family.isInteger())
                        || (was == LogicalType.Family.VARCHAR
                                && was == family
                                && !column.text(Attribute.TYPE).startsWith("set")));
        return (retyped && !keepsOrFails)
                || old.differs(Attribute.GENERATED_AS, column)
                || (column.has(Attribute.IDENTITY) && !old.has(Attribute.IDENTITY))
                || (!strict && column.has(Attribute.NOT_NULL) && !old.has(Attribute.NOT_NULL));
    }
}
