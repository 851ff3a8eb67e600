package dev.tandem.ddl.resolve;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts renames that happened at once into an order in which they can be made one by one. */
public final class Renames {
    private Renames() {}

    /** The events rename objects of one kind in one place. Names that go round in a circle take a detour. */
    public static List<DdlEvent> inOrder(List<DdlEvent> renames) {
        List<DdlEvent> open = new ArrayList<>(renames);
        List<DdlEvent> steps = new ArrayList<>();
        while (!open.isEmpty()) {
            Optional<DdlEvent> free = open.stream()
                    .filter(event -> open.stream()
                            .noneMatch(other -> other.before()
                                    .object()
                                    .name()
                                    .equals(event.object().name())))
                    .findFirst();
            if (free.isPresent()) {
                open.remove(free.get());
                steps.add(free.get());
            } else {
                DdlEvent first = open.get(0);
                Located aside = first.subject().with(first.object().renamed("tandem_renaming_" + steps.size()));
                steps.add(DdlEvent.rename(first.before(), aside));
                open.set(0, DdlEvent.rename(aside, first.subject()));
            }
        }
        return steps;
    }

    /** The name of an event's table once the statement's tables are renamed. A dropped part is known by the old one. */
    public static String tableOf(DdlEvent event, List<DdlEvent> tableRenames) {
        SchemaObject table = event.subject().top();
        return tableRenames.stream()
                .filter(rename -> !table.id().isEmpty() && rename.object().id().equals(table.id()))
                .map(rename -> rename.object().name())
                .findFirst()
                .orElse(table.name());
    }
}
