package dev.tandem.schema.cross;

import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Catalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of a MySQL source's views rest on which tables. */
final class Views {
    private Views() {}

    /** Every name in a view's query. */
    static Set<String> names(SchemaObject view) {
        Set<String> names = new HashSet<>();
        for (Tokens in = Tokens.of(view.text(Attribute.DEFINITION), Dialect.MYSQL); !in.atEnd(); ) {
            Token token = in.next();
            names.addAll(token.isName() ? Set.of(token.value()) : Set.of());
        }
        return names;
    }

    /** The views that PostgreSQL would not let these events pass under, each behind those that it rests on. MySQL does not mind. */
    static List<Located> inTheWayOf(List<DdlEvent> events, Catalog source) {
        Set<String> changing = events.stream()
                .filter(event -> event.destroysData()
                        || event.type().equals("DROP_VIEW")
                        || (event.kind() == ObjectKind.COLUMN && event.changes().contains(Attribute.TYPE)))
                .map(event -> event.subject().top().name())
                .collect(Collectors.toCollection(HashSet::new));
        List<Located> views = new ArrayList<>();
        for (boolean more = !changing.isEmpty(); more; ) {
            List<Located> next = source.children(source.children(null).get(0).id()).stream()
                    .filter(view -> view.kind() == ObjectKind.VIEW
                            && !changing.contains(view.name())
                            && !Collections.disjoint(names(view), changing))
                    .flatMap(view -> source.locate(view.id()).stream())
                    .filter(source::isSelected)
                    .toList();
            next.forEach(view -> changing.add(view.object().name()));
            more = views.addAll(next);
        }
        return views;
    }
}
