package dev.tandem.schema;

import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.LogicalType;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Alter-and-apply: what a target table gets of the changes to its source's columns. It never loses a column or a digit. */
public final class ColumnChanges {
    private static final List<Attribute> NULLABILITY = List.of(Attribute.NOT_NULL, Attribute.NOT_NULL_NAME);

    private ColumnChanges() {}

    /** The events that take the place of one on a column. */
    public static List<DdlEvent> keepingData(DdlEvent event, Dialect dialect) {
        return switch (event.action()) {
            case CREATE -> List.of(added(event.subject()));
            case RENAME ->
                Stream.concat(Stream.of(added(event.subject())), leftBehind(event.before()).stream())
                        .toList();
            case DROP -> leftBehind(event.subject());
            case ALTER, TRUNCATE ->
                rounds(event.before().object(), event.object(), dialect) ? List.of() : List.of(event);
        };
    }

    /** The rows that the target has need a value for it. */
    private static DdlEvent added(Located column) {
        return DdlEvent.create(
                column.object().has(Attribute.DEFAULT)
                        ? column
                        : column.with(nullable(column.object()).with(Attribute.IDENTITY, List.of())),
                List.of());
    }

    /** New rows bring no value for it. */
    private static List<DdlEvent> leftBehind(Located column) {
        SchemaObject object = column.object();
        boolean needsValue = object.has(Attribute.NOT_NULL)
                && Stream.of(Attribute.DEFAULT, Attribute.IDENTITY, Attribute.GENERATED_AS)
                        .noneMatch(object::has);
        return needsValue ? List.of(DdlEvent.alter(column, column.with(nullable(object)))) : List.of();
    }

    private static SchemaObject nullable(SchemaObject column) {
        return column.with(
                NULLABILITY.stream().collect(Collectors.toMap(attribute -> attribute, attribute -> List.of())));
    }

    /** A server refuses a type that is too short for its values, but takes one with fewer digits behind the point. */
    private static boolean rounds(SchemaObject before, SchemaObject after, Dialect dialect) {
        return before.differs(Attribute.TYPE, after) && fraction(after, dialect) < fraction(before, dialect);
    }

    private static int fraction(SchemaObject column, Dialect dialect) {
        LogicalType type = Types.of(column.text(Attribute.TYPE), dialect);
        return switch (type.family()) {
            case SMALLINT, INTEGER, BIGINT -> 0;
            case DECIMAL -> type.size() == LogicalType.ANY ? Integer.MAX_VALUE : type.scale();
            case TIME, TIME_WITH_OFFSET, TIMESTAMP, INSTANT, INTERVAL -> type.size();
            case REAL -> Integer.MAX_VALUE - 1;
            default -> Integer.MAX_VALUE;
        };
    }
}
