package dev.tandem.schema.cross;

import dev.tandem.ddl.parse.KeyText;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.schema.Catalog;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the source's foreign keys that one engine minds and the other does not, while their tables change. */
final class ForeignKeys {
    private ForeignKeys() {}

    /** MySQL lets a table or a key go that others refer to. */
    static List<Located> inTheWayOf(List<DdlEvent> events, Catalog source, Dialect dialect) {
        return touching(
                tables(events, event -> event.action() == Action.DROP && isReferable(event)),
                Set.of(),
                source,
                dialect);
    }

    /** Those that may have had no parent, no key there, or two types at their ends until now. */
    static List<Located> madePossibleBy(List<DdlEvent> events, Catalog source, Dialect dialect) {
        Set<String> retyped = tables(
                events,
                event -> event.kind() == ObjectKind.COLUMN && event.changes().contains(Attribute.TYPE));
        Set<String> parents = tables(events, ForeignKeys::isReferable);
        parents.addAll(retyped);
        Set<String> stated = events.stream().map(event -> event.object().id()).collect(Collectors.toSet());
        return touching(parents, retyped, source, dialect).stream()
                .filter(key -> !stated.contains(key.object().id()))
                .toList();
    }

    private static boolean isReferable(DdlEvent event) {
        return event.kind() == ObjectKind.TABLE
                || event.kind() == ObjectKind.PRIMARY_KEY
                || event.kind() == ObjectKind.UNIQUE_KEY;
    }

    private static Set<String> tables(List<DdlEvent> events, Predicate<DdlEvent> which) {
        return events.stream()
                .filter(which)
                .map(event -> event.subject().top().name())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static List<Located> touching(Set<String> parents, Set<String> children, Catalog source, Dialect dialect) {
        return parents.isEmpty()
                ? List.of()
                : source.all().stream()
                        .filter(object -> object.kind() == ObjectKind.FOREIGN_KEY)
                        .flatMap(key -> source.locate(key.id()).stream())
                        .filter(source::isSelected)
                        .filter(key -> children.contains(key.top().name())
                                || (parents.stream().anyMatch(key.object().text(Attribute.DEFINITION)::contains)
                                        && KeyText.structured(key.object(), dialect).list(Attribute.REFERENCES).stream()
                                                .skip(1)
                                                .anyMatch(parents::contains)))
                        .toList();
    }
}
