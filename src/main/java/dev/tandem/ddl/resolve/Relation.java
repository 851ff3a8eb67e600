package dev.tandem.ddl.resolve;

import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, view or sequence of a {@link SchemaModel}, with its parts. */
final class Relation {
    private record PartName(ObjectKind kind, String name) {}

    private final UnaryOperator<String> folding;
    private final Map<PartName, SchemaObject> parts = new LinkedHashMap<>();
    private Map<String, SchemaObject> columns = new LinkedHashMap<>();
    private Located self;
    private int unnamed;

    Relation(Located self, UnaryOperator<String> folding) {
        this.self = self;
        this.folding = folding;
    }

    Located self() {
        return self;
    }

    void self(Located changed) {
        self = changed;
    }

    String name() {
        return self.object().name();
    }

    Collection<SchemaObject> columns() {
        return columns.values();
    }

    /** The constraints and indexes. */
    Collection<SchemaObject> keys() {
        return parts.values();
    }

    boolean same(String name, String other) {
        return folding.apply(name).equals(folding.apply(other));
    }

    @Nullable
    SchemaObject get(ObjectKind kind, String name) {
        return kind == ObjectKind.COLUMN
                ? columns.get(folding.apply(name))
                : parts.get(new PartName(kind, folding.apply(name)));
    }

    /** A script may call a key an index, say only that it is a constraint, or describe it without its name. */
    Optional<SchemaObject> find(SchemaObject wanted) {
        if (wanted.name().isEmpty()) {
            return keys().stream()
                    .filter(key -> key.kind() == wanted.kind()
                            && (!wanted.has(Attribute.KEY)
                                    || same(key.text(Attribute.KEY), wanted.text(Attribute.KEY))))
                    .findFirst();
        }
        Stream<ObjectKind> kinds = switch (wanted.kind()) {
            case CONSTRAINT -> Stream.of(ObjectKind.values()).filter(ObjectKind::isConstraint);
            case INDEX -> Stream.of(ObjectKind.INDEX, ObjectKind.UNIQUE_KEY, ObjectKind.PRIMARY_KEY);
            default -> Stream.of(wanted.kind());
        };
        return kinds.map(kind -> get(kind, wanted.name()))
                .filter(Objects::nonNull)
                .findFirst();
    }

    void put(SchemaObject part) {
        if (part.kind() == ObjectKind.COLUMN) {
            columns.put(folding.apply(part.name()), part);
        } else {
            parts.put(
                    new PartName(part.kind(), part.name().isEmpty() ? "\0" + unnamed++ : folding.apply(part.name())),
                    part);
        }
    }

    void remove(SchemaObject part) {
        if (part.kind() == ObjectKind.COLUMN) {
            columns.remove(folding.apply(part.name()));
        } else if (parts.remove(new PartName(part.kind(), folding.apply(part.name()))) == null) {
            parts.values().remove(part);
        }
    }

    /** Changes each key and column in its place; names must stay. */
    void replaceAll(UnaryOperator<SchemaObject> change) {
        parts.replaceAll((name, part) -> change.apply(part));
        columns.replaceAll((name, column) -> change.apply(column));
    }

    void renameColumn(SchemaObject old, String name) {
        arrange(columns().stream()
                .map(column -> same(column.name(), old.name()) ? column.renamed(name) : column)
                .toList());
    }

    /** With the empty name, the column comes first. */
    void moveAfter(SchemaObject column, String predecessor) {
        remove(column);
        List<SchemaObject> order = new ArrayList<>(columns());
        SchemaObject before = get(ObjectKind.COLUMN, predecessor);
        order.add(predecessor.isEmpty() ? 0 : before == null ? order.size() : order.indexOf(before) + 1, column);
        arrange(order);
    }

    private void arrange(List<SchemaObject> order) {
        columns = new LinkedHashMap<>();
        order.forEach(this::put);
    }
}
