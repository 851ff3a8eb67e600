package dev.tandem.schema.cross;

import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Untranslatable;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.ViewQuery;
import dev.tandem.spi.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table as another engine would get it, where nothing of it is there yet.
 *
 * @param family the table, followed by its parts
 * @param others the events on further objects that it needs, such as a sequence
 */
public record Blueprint(List<SchemaObject> family, List<DdlEvent> others, List<Omission> omissions) {
    /** With {@code plain}, it has no defaults and no generated columns that rest on expressions. */
    public static Blueprint of(Located table, Catalog source, Pairing pairing, boolean plain) {
        Translation translation = Translation.of(source, pairing, Relations.NONE, List.of());
        translation.plain = plain;
        List<DdlEvent> steps = new ArrayList<>();
        List<Located> objects = Stream.concat(
                        Stream.of(table),
                        source.children(table.object().id()).stream().map(table::part))
                .toList();
        for (DdlEvent event : source.creation(objects)) {
            try {
                steps.addAll(translation.of(event));
            } catch (Untranslatable e) {
                if (event.kind() == ObjectKind.TABLE) {
                    throw e;
                }
                translation.omissions.add(new Omission(event.object().name() + ": " + e.reason(), false));
            }
        }
        return new Blueprint(
                translation.live(table),
                steps.stream()
                        .filter(step -> step.subject().top().kind() != ObjectKind.TABLE)
                        .toList(),
                translation.omissions);
    }

    /** The view with its query in the other engine's words. */
    public static SchemaObject view(Located view, Catalog source, Pairing pairing) {
        return pairing.to() == Dialect.MYSQL
                ? SchemaObject.named(ObjectKind.VIEW, view.object().name())
                        .with(Map.of(
                                Attribute.DEFINITION,
                                        List.of(ViewQuery.of(view, pairing.from())
                                                .inMySql()),
                                Attribute.COLUMN_NAMES,
                                        source.columns(view).stream()
                                                .map(SchemaObject::name)
                                                .toList()))
                : Translation.of(source, pairing, Relations.NONE, List.of())
                        .of(DdlEvent.create(view, List.of()))
                        .get(0)
                        .object()
                        .with(Attribute.REPLACES, List.of());
    }
}
