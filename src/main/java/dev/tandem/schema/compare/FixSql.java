package dev.tandem.schema.compare;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.Names;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.Connector;
import java.util.List;
import java.util.function.BiFunction;

/** The statements that end a difference, also in the dialects that Tandem does not write to. */
final class FixSql {
    private FixSql() {}

    static List<String> of(DdlEvent event, Dialect dialect) {
        Located subject = event.subject();
        String alter = "ALTER TABLE "
                + Names.quoted(
                        dialect == Dialect.MYSQL
                                        || (dialect == Dialect.HIVE
                                                && subject.schema().equals(TableName.USUAL_SCHEMA))
                                ? new TableName("", subject.top().name())
                                : subject.topName(),
                        dialect);
        SchemaObject object = event.object();
        if (event.kind() == ObjectKind.TABLE) {
            return List.of(alter
                    + switch (dialect) {
                        case TERADATA ->
                            ", MAP = " + object.text(Attribute.MAP)
                                    + (object.has(Attribute.COLOCATE)
                                            ? " COLOCATE USING " + object.text(Attribute.COLOCATE)
                                            : "");
                        case ORACLE -> " MOVE TABLESPACE " + object.text(Attribute.MAP);
                        default ->
                            (dialect == Dialect.POSTGRESQL ? " SET" : "") + " TABLESPACE "
                                    + Names.quoted(object.text(Attribute.MAP), dialect);
                    });
        } else if (dialect == Dialect.POSTGRESQL || dialect == Dialect.MYSQL) {
            return Connector.of(dialect).render(event);
        }
        String name = Names.quoted(object.name(), dialect);
        boolean drops = event.action() == DdlEvent.Action.DROP;
        if (event.kind() != ObjectKind.COLUMN) {
            return List.of(alter
                    + (!drops
                            ? " ADD " + Constraints.text(object, dialect, true)
                            : object.name().isEmpty()
                                    ? " DROP " + Constraints.text(object, dialect, true)
                                    : " DROP CONSTRAINT " + name));
        } else if (drops) {
            return dialect == Dialect.HIVE
                    ? List.of()
                    : List.of(alter + (dialect == Dialect.TERADATA ? " DROP " : " DROP COLUMN ") + name);
        }
        boolean adds = event.action() == DdlEvent.Action.CREATE;
        String column = name + " " + definition(object, event.before().object(), dialect);
        return List.of(alter
                + switch (dialect) {
                    case HIVE -> adds ? " ADD COLUMNS (" + column + ")" : " CHANGE " + name + " " + column;
                    case ORACLE -> (adds ? " ADD (" : " MODIFY (") + column + ")";
                    case SQLSERVER -> (adds ? " ADD " : " ALTER COLUMN ") + column;
                    default -> " ADD " + column;
                });
    }

    private static String definition(SchemaObject column, SchemaObject before, Dialect dialect) {
        BiFunction<Attribute, String, String> clause =
                (attribute, words) -> column.has(attribute) ? " " + words + " " + column.text(attribute) : "";
        BiFunction<Attribute, String, String> removal =
                (attribute, words) -> before.has(attribute) && !column.has(attribute) ? " " + words : "";
        String compression = column.text(Attribute.COMPRESSION);
        return column.text(Attribute.TYPE)
                + clause.apply(Attribute.STORAGE, "STORAGE FORMAT")
                + clause.apply(Attribute.SCHEMA, "WITH SCHEMA")
                + clause.apply(Attribute.CHARACTER_SET, "CHARACTER SET")
                + clause.apply(Attribute.COLLATION, "COLLATE")
                + (column.has(Attribute.UPPERCASE) ? " UPPERCASE" : "")
                + (column.text(Attribute.CASE_SPECIFIC).equals("true")
                        ? " CASESPECIFIC"
                        : removal.apply(Attribute.CASE_SPECIFIC, "NOT CASESPECIFIC"))
                + (column.has(Attribute.FORMAT)
                        ? " FORMAT '" + column.text(Attribute.FORMAT).replace("'", "''") + "'"
                        : "")
                + clause.apply(Attribute.DEFAULT, "DEFAULT")
                + removal.apply(Attribute.DEFAULT, dialect == Dialect.TERADATA ? "NO DEFAULT" : "DEFAULT NULL")
                + (column.has(Attribute.IDENTITY)
                        ? " GENERATED " + column.text(Attribute.IDENTITY) + " AS IDENTITY"
                        : "")
                + column.list(Attribute.CLAUSES).stream()
                        .map(text -> " " + text)
                        .collect(joining())
                + (column.has(Attribute.NOT_NULL) ? " NOT NULL" : removal.apply(Attribute.NOT_NULL, "NULL"))
                + (compression.isEmpty()
                        ? removal.apply(Attribute.COMPRESSION, "NO COMPRESS")
                        : compression.regionMatches(true, 0, "COMPRESS", 0, "COMPRESS".length())
                                ? " " + compression
                                : " COMPRESS (" + compression + ")");
    }
}
