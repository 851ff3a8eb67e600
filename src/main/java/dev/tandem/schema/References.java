package dev.tandem.schema;

import dev.tandem.ddl.parse.KeyText;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The foreign keys in a catalog that change a table's rows when those of another change. */
public final class References {
    /** What becomes of the rows that refer to a key which is deleted or changed. */
    public enum Action {
        NONE,
        CASCADE,
        SET_NULL;

        static Action of(SchemaObject key, Attribute event) {
            return key.text(event).equals("CASCADE") ? CASCADE : key.text(event).equals("SET NULL") ? SET_NULL : NONE;
        }
    }

    public record Link(
            TableShape child,
            boolean selected,
            List<String> columns,
            List<String> parentColumns,
            Action onDelete,
            Action onUpdate) {}

    private final Map<TableName, List<Link>> byParent = new HashMap<>();

    public References(Catalog catalog, Dialect dialect) {
        for (SchemaObject object : catalog.all()) {
            if (object.kind() == ObjectKind.FOREIGN_KEY) {
                catalog.locate(object.id())
                        .ifPresent(key -> add(key, KeyText.structured(object, dialect), catalog, dialect));
            }
        }
    }

    private void add(Located place, SchemaObject key, Catalog catalog, Dialect dialect) {
        Action onDelete = Action.of(key, Attribute.ON_DELETE);
        Action onUpdate = Action.of(key, Attribute.ON_UPDATE);
        if (onDelete == Action.NONE && onUpdate == Action.NONE) {
            return;
        }
        List<String> parent = key.list(Attribute.REFERENCES);
        byParent.computeIfAbsent(new TableName(parent.get(0), parent.get(1)), name -> new ArrayList<>())
                .add(new Link(
                        shape(place, catalog, dialect),
                        catalog.isSelected(place),
                        key.list(Attribute.KEY),
                        key.list(Attribute.REFERENCED_KEY),
                        onDelete,
                        onUpdate));
    }

    private static TableShape shape(Located part, Catalog catalog, Dialect dialect) {
        SchemaObject table = part.top();
        return new TableShape(
                table.id(),
                part.topName(),
                Types.columns(catalog.children(table.id()), dialect),
                table.list(Attribute.KEY),
                table.has(Attribute.KEYLESS));
    }

    public List<Link> to(TableName parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    /** The ids of the job's tables that a change to this one can reach. */
    public Set<String> descendants(TableName parent) {
        Set<TableName> reached = new HashSet<>();
        Set<String> ids = new HashSet<>();
        Deque<Link> open = new ArrayDeque<>(to(parent));
        for (Link link = open.poll(); link != null; link = open.poll()) {
            if (reached.add(link.child().name())) {
                ids.addAll(link.selected() ? Set.of(link.child().id()) : Set.of());
                open.addAll(to(link.child().name()));
            }
        }
        return ids;
    }
}
