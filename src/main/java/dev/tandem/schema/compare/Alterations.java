package dev.tandem.schema.compare;

import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.schema.ColumnChanges;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The events by which alter-and-apply makes a target table follow its source. */
public final class Alterations {
    private Alterations() {}

    /** {@code notes} hears of each change of precision that is not made. */
    public static List<DdlEvent> of(List<Difference> differences, Dialect dialect, Consumer<String> notes) {
        Set<DdlEvent> events = new LinkedHashSet<>();
        for (Difference difference : differences) {
            if (difference.sort() == Difference.Sort.COLUMN) {
                difference.fix().forEach(event -> events.addAll(ColumnChanges.keepingData(event, dialect)));
            } else if (difference.sort() == Difference.Sort.PRECISION) {
                Located column = difference.fix().get(0).before();
                DdlEvent retyping = DdlEvent.alter(
                        column,
                        column.with(column.object()
                                .with(
                                        Attribute.TYPE,
                                        difference.fix().get(0).object().list(Attribute.TYPE))));
                List<DdlEvent> kept = dialect != Dialect.HIVE || lengthensText(retyping)
                        ? ColumnChanges.keepingData(retyping, dialect)
                        : List.of();
                if (kept.isEmpty()) {
                    notes.accept("column %s keeps its type %s, since %s"
                            .formatted(
                                    column,
                                    column.object().text(Attribute.TYPE),
                                    dialect == Dialect.HIVE
                                            ? "only char and varchar can change in Hive, and only grow"
                                            : "its values would be rounded"));
                }
                events.addAll(kept);
            }
        }
        return List.copyOf(events);
    }

    private static boolean lengthensText(DdlEvent event) {
        LogicalType before = Types.of(event.before().object().text(Attribute.TYPE), Dialect.HIVE);
        LogicalType after = Types.of(event.object().text(Attribute.TYPE), Dialect.HIVE);
        return before.family().isText()
                && (after.family() == before.family() || after.family() == Family.VARCHAR)
                && before.size() != LogicalType.ANY
                && (after.size() == LogicalType.ANY || after.size() >= before.size());
    }
}
