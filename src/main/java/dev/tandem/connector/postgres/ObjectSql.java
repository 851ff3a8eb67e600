package dev.tandem.connector.postgres;

import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;

/** How statements refer to an object, and the statements that need nothing more: DROP and RENAME. */
final class ObjectSql {
    private ObjectSql() {}

    static String name(Located object) {
        return Quote.name(object.object().name());
    }

    /** The qualified name of the table, type or routine that is or holds the object. */
    static String top(Located object) {
        SchemaObject top = object.top();
        return (object.schema().isEmpty() ? Quote.name(top.name()) : Quote.name(object.topName()))
                + (top.kind().isRoutine() ? "(" + arguments(top) + ")" : "");
    }

    private static String arguments(SchemaObject routine) {
        return routine.kind() == ObjectKind.AGGREGATE && !routine.has(Attribute.ARGUMENTS)
                ? "*"
                : routine.text(Attribute.ARGUMENTS);
    }

    /** "TABLE s.t", "CONSTRAINT c ON s.t" and so on, as COMMENT ON takes it. */
    static String designation(Located object) {
        return switch (object.kind()) {
            case SCHEMA, EXTENSION, DOMAIN, FUNCTION, PROCEDURE, AGGREGATE, SEQUENCE, TABLE, VIEW ->
                object.kind() + " " + top(object);
            case MATERIALIZED_VIEW -> "MATERIALIZED VIEW " + top(object);
            case ENUM, ENUM_VALUE, RANGE, COMPOSITE -> "TYPE " + top(object);
            case COLUMN -> "COLUMN " + top(object) + "." + name(object);
            case PRIMARY_KEY, UNIQUE_KEY, EXCLUSION, CHECK, FOREIGN_KEY, CONSTRAINT ->
                "CONSTRAINT " + name(object) + " ON " + (object.top().kind() == ObjectKind.DOMAIN ? "DOMAIN " : "")
                        + top(object);
            case INDEX -> "INDEX " + index(object);
            case STATISTICS -> "STATISTICS " + object.object().text(Attribute.SCHEMA) + "." + name(object);
            case TRIGGER, RULE, POLICY -> object.kind() + " " + name(object) + " ON " + top(object);
        };
    }

    /** An index, or the index of a key, which has the key's name. */
    static String index(Located object) {
        return object.schema().isEmpty()
                ? name(object)
                : Quote.name(object.schema(), object.object().name());
    }

    static String alter(Located object) {
        return "ALTER " + designation(object) + " ";
    }

    /** Begins the statement that changes a column or a constraint. */
    static String alterHolder(Located part, boolean sparingChildren) {
        return sparingChildren
                        && part.top().kind() == ObjectKind.TABLE
                        && !part.top().has(Attribute.RECURSIVE)
                ? "ALTER TABLE ONLY " + top(part) + " "
                : alter(new Located(part.top(), part.schema(), null));
    }

    static String columnWord(Located column) {
        return column.top().kind() == ObjectKind.COMPOSITE ? "ATTRIBUTE " : "COLUMN ";
    }

    /** Never CASCADE: what the source dropped comes as events, and the target's own objects are not ours to drop. */
    static String drop(Located object) {
        if (object.kind() == ObjectKind.COLUMN) {
            return alterHolder(object, false) + "DROP " + columnWord(object) + name(object);
        }
        return object.kind().isConstraint()
                ? alterHolder(object, false) + "DROP CONSTRAINT " + name(object)
                : "DROP " + designation(object);
    }

    static String rename(Located from, Located to) {
        if (from.object().name().equals(to.object().name())) {
            return alter(from) + "SET SCHEMA " + Quote.name(to.schema());
        }
        if (from.kind() == ObjectKind.ENUM_VALUE) {
            return alter(from) + "RENAME VALUE " + Quote.text(from.object().name()) + " TO "
                    + Quote.text(to.object().name());
        }
        if (from.kind() == ObjectKind.COLUMN || from.kind().isConstraint()) {
            return alterHolder(from, false) + "RENAME "
                    + (from.kind().isConstraint() ? "CONSTRAINT " : columnWord(from)) + name(from) + " TO " + name(to);
        }
        return alter(from) + "RENAME TO " + name(to);
    }
}
