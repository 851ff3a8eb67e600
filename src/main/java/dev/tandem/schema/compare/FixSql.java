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
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The statements that end a difference, also in the dialects that Tandem does not write to. */
final class FixSql {
    private FixSql() {}

    /** Whether a statement is known that gives the present column the wanted one's trait. */
    static boolean canChange(Trait trait, SchemaObject wanted, Column present) {
        return switch (trait) {
            case TS_COLUMN_TYPE, AUTO_COLUMN, SCHEMA, STORAGE_FORMAT -> false;
            case IDENTITY, GENERATED_AS -> present.dialect == Dialect.POSTGRESQL || present.dialect == Dialect.MYSQL;
            case CHARACTER_TYPE, UDT_NAME -> present.dialect != Dialect.TERADATA;
            case FORMAT -> wanted.has(Attribute.FORMAT);
            case UPPER_CASE -> wanted.has(Attribute.UPPERCASE) || !present.object.has(Attribute.UPPERCASE);
            // SQL Server drops a default by its name, which a script need not give.
            case DEFAULT ->
                present.dialect != Dialect.SQLSERVER
                        || !present.object.has(Attribute.DEFAULT)
                        || present.object.has(Attribute.DEFAULT_NAME);
            default -> true;
        };
    }

    /** Oracle keeps in capitals a name that a script gave without quotes. */
    private static String stored(String name, Dialect dialect) {
        return dialect == Dialect.ORACLE && name.matches("[A-Za-z][\\w$#]*") ? name.toUpperCase(Locale.ROOT) : name;
    }

    static String quoted(String name, Dialect dialect) {
        return Names.quoted(stored(name, dialect), dialect);
    }

    static String quoted(TableName table, Dialect dialect) {
        return Names.quoted(new TableName(stored(table.schema(), dialect), stored(table.name(), dialect)), dialect);
    }

    static List<String> of(DdlEvent event, Dialect dialect) {
        Located subject = event.subject();
        String alter = "ALTER TABLE "
                + quoted(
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
        String name = quoted(object.name(), dialect);
        boolean drops = event.action() == DdlEvent.Action.DROP;
        if (drops && event.kind() == ObjectKind.INDEX) {
            return List.of(dropOfIndex(subject, dialect));
        } else if (drops && event.kind() == ObjectKind.CHECK && object.name().isEmpty()) {
            // Only the server knows the name that it gave the check.
            return List.of();
        } else if (event.kind() != ObjectKind.COLUMN) {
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
        if (event.action() != DdlEvent.Action.CREATE && dialect != Dialect.HIVE) {
            return changes(name, object, event.before().object(), dialect)
                    .map(change -> alter + change)
                    .toList();
        }
        String column = name + " " + object.text(Attribute.TYPE) + attributes(object, object, dialect);
        return List.of(alter
                + switch (dialect) {
                    case HIVE ->
                        event.action() == DdlEvent.Action.CREATE
                                ? " ADD COLUMNS (" + column + ")"
                                : " CHANGE " + name + " " + column;
                    case ORACLE -> " ADD (" + column + ")";
                    default -> " ADD " + column;
                });
    }

    private static String dropOfIndex(Located index, Dialect dialect) {
        String name = index.object().name();
        return "DROP INDEX "
                + (dialect == Dialect.ORACLE
                        ? quoted(new TableName(index.schema(), name), dialect)
                        : (name.isEmpty()
                                        ? "(" + Names.list(index.object().list(Attribute.KEY), dialect) + ")"
                                        : quoted(name, dialect))
                                + " ON " + quoted(index.topName(), dialect));
    }

    /** Only what differs is stated: Oracle refuses a NOT NULL that is there already. */
    private static Stream<String> changes(String name, SchemaObject after, SchemaObject before, Dialect dialect) {
        Map<Attribute, List<String>> unchanged = new EnumMap<>(Attribute.class);
        Stream.of(Attribute.values())
                .filter(attribute -> !after.differs(attribute, before))
                .forEach(attribute -> unchanged.put(attribute, List.of()));
        String type = after.differs(Attribute.TYPE, before) ? " " + after.text(Attribute.TYPE) : "";
        String rest = attributes(after.with(unchanged), before.with(unchanged), dialect);
        return switch (dialect) {
            case ORACLE -> Stream.of(" MODIFY (" + name + type + rest + ")");
            case SQLSERVER -> sqlServerChanges(name, after, before);
            default -> Stream.of(type, rest).filter(part -> !part.isEmpty()).map(part -> " ADD " + name + part);
        };
    }

    /** A default is a constraint there, and ALTER COLUMN states all the rest. */
    private static Stream<String> sqlServerChanges(String name, SchemaObject after, SchemaObject before) {
        Stream.Builder<String> changes = Stream.builder();
        boolean newDefault = after.differs(Attribute.DEFAULT, before);
        if (newDefault && before.has(Attribute.DEFAULT_NAME)) {
            changes.add(" DROP CONSTRAINT " + quoted(before.text(Attribute.DEFAULT_NAME), Dialect.SQLSERVER));
        }
        if (Stream.of(Attribute.TYPE, Attribute.COLLATION, Attribute.NOT_NULL)
                .anyMatch(attribute -> after.differs(attribute, before))) {
            changes.add(" ALTER COLUMN " + name + " " + after.text(Attribute.TYPE)
                    + (after.has(Attribute.COLLATION) ? " COLLATE " + after.text(Attribute.COLLATION) : "")
                    + (after.has(Attribute.NOT_NULL) ? " NOT NULL" : " NULL"));
        }
        if (newDefault && after.has(Attribute.DEFAULT)) {
            changes.add(" ADD DEFAULT " + after.text(Attribute.DEFAULT) + " FOR " + name);
        }
        return changes.build();
    }

    private static String attributes(SchemaObject column, SchemaObject before, Dialect dialect) {
        BiFunction<Attribute, String, String> clause =
                (attribute, words) -> column.has(attribute) ? " " + words + " " + column.text(attribute) : "";
        BiFunction<Attribute, String, String> removal =
                (attribute, words) -> before.has(attribute) && !column.has(attribute) ? " " + words : "";
        String compression = column.text(Attribute.COMPRESSION);
        return clause.apply(Attribute.STORAGE, "STORAGE FORMAT")
                + clause.apply(Attribute.SCHEMA, "WITH SCHEMA")
                + clause.apply(Attribute.CHARACTER_SET, "CHARACTER SET")
                + clause.apply(Attribute.COLLATION, "COLLATE")
                + (column.has(Attribute.UPPERCASE) ? " UPPERCASE" : "")
                + (column.text(Attribute.CASE_SPECIFIC).equals("true")
                        ? " CASESPECIFIC"
                        : before.has(Attribute.CASE_SPECIFIC) ? " NOT CASESPECIFIC" : "")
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
