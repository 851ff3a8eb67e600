package dev.tandem.connector.mysql;

import dev.tandem.model.Attribute;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says where the columns stand that were added in the middle or moved. */
final class ColumnOrder {
    private ColumnOrder() {}

    /** {@code placed} are the names, in lower case, of those that a statement is known to have moved. */
    static Definition marked(Definition old, Definition now, Set<String> placed) {
        List<SchemaObject> columns = now.columns();
        Map<String, SchemaObject> before =
                old.columns().stream().collect(Collectors.toMap(SchemaObject::id, column -> column));
        Set<String> unmoved = columns.stream()
                .filter(column -> !placed.contains(column.name().toLowerCase(Locale.ROOT)))
                .map(SchemaObject::id)
                .collect(Collectors.toSet());
        List<String> waiting = old.columns().stream()
                .map(SchemaObject::id)
                .filter(unmoved::contains)
                .collect(Collectors.toCollection(ArrayList::new));
        Map<String, List<String>> after = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            SchemaObject earlier = before.get(columns.get(i).id());
            boolean inPlace = waiting.isEmpty()
                    ? earlier == null && placed.isEmpty()
                    : waiting.get(0).equals(columns.get(i).id());
            waiting.remove(columns.get(i).id());
            after.put(
                    columns.get(i).id(),
                    !inPlace
                            ? List.of(i == 0 ? "" : columns.get(i - 1).name())
                            : earlier == null ? List.of() : earlier.list(Attribute.AFTER));
        }
        return now.withParts(part -> part.with(Attribute.AFTER, after.getOrDefault(part.id(), List.of())));
    }
}
