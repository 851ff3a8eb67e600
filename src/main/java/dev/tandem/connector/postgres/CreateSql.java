package dev.tandem.connector.postgres;

import static dev.tandem.connector.postgres.ObjectSql.alterHolder;
import static dev.tandem.connector.postgres.ObjectSql.name;
import static dev.tandem.connector.postgres.ObjectSql.top;
import static java.util.stream.Collectors.joining;

import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.stream.Stream;

/** The statement that brings an object into being. Its settings and links follow through {@link AlterSql}. */
final class CreateSql {
    private CreateSql() {}

    static String of(Located subject, List<SchemaObject> members) {
        SchemaObject object = subject.object();
        String definition = object.text(Attribute.DEFINITION);
        return switch (subject.kind()) {
            case SCHEMA -> "CREATE SCHEMA " + top(subject);
            case EXTENSION -> "CREATE EXTENSION " + top(subject) + " SCHEMA " + object.text(Attribute.SCHEMA);
            case ENUM ->
                "CREATE TYPE " + top(subject) + " AS ENUM "
                        + list(members.stream().map(value -> Quote.text(value.name())));
            case ENUM_VALUE -> ObjectSql.alter(subject) + "ADD VALUE " + Quote.text(object.name()) + enumPlace(object);
            case DOMAIN -> "CREATE DOMAIN " + top(subject) + " AS " + definition;
            case RANGE -> "CREATE TYPE " + top(subject) + " AS RANGE (" + definition + ")";
            case COMPOSITE ->
                "CREATE TYPE " + top(subject) + " AS " + list(members.stream().map(CreateSql::column));
            case FUNCTION, PROCEDURE, AGGREGATE, STATISTICS, TRIGGER, RULE -> definition;
            case SEQUENCE -> "CREATE SEQUENCE " + top(subject) + " " + sequenceOptions(object);
            case TABLE -> table(subject, members);
            case VIEW -> view(subject);
            case MATERIALIZED_VIEW ->
                "CREATE MATERIALIZED VIEW " + top(subject) + columnNames(object) + options(object) + " AS " + definition
                        + " WITH NO DATA";
            case COLUMN ->
                alterHolder(subject, false) + "ADD " + ObjectSql.columnWord(subject) + column(forExistingRows(object));
            case PRIMARY_KEY, UNIQUE_KEY, EXCLUSION ->
                alterHolder(subject, true) + "ADD CONSTRAINT " + name(subject) + " " + key(object, members);
            case CHECK, FOREIGN_KEY, CONSTRAINT ->
                alterHolder(subject, false) + "ADD CONSTRAINT " + name(subject) + " " + definition
                        + (object.has(Attribute.NOT_VALID) ? " NOT VALID" : "");
            case INDEX -> index(subject, false);
            case POLICY ->
                "CREATE POLICY " + name(subject) + " ON " + top(subject) + " " + definition + policyClauses(object);
        };
    }

    private static String columnNames(SchemaObject view) {
        return view.has(Attribute.COLUMN_NAMES)
                ? " " + list(view.list(Attribute.COLUMN_NAMES).stream().map(Quote::name))
                : "";
    }

    private static String list(Stream<String> items) {
        return items.collect(joining(", ", "(", ")"));
    }

    private static String clause(SchemaObject object, Attribute attribute, String before, String after) {
        return object.has(attribute) ? before + object.text(attribute) + after : "";
    }

    private static String enumPlace(SchemaObject value) {
        if (value.has(Attribute.FOLLOWS)) {
            return " AFTER " + Quote.text(value.text(Attribute.FOLLOWS));
        }
        return value.has(Attribute.PRECEDES) ? " BEFORE " + Quote.text(value.text(Attribute.PRECEDES)) : "";
    }

    /** A partition starts as a table of its own, and is attached once its indexes have their names. */
    private static String table(Located subject, List<SchemaObject> columns) {
        SchemaObject table = subject.object();
        boolean partition = table.has(Attribute.PARTITION_BOUND);
        return "CREATE " + (table.has(Attribute.UNLOGGED) ? "UNLOGGED " : "") + "TABLE " + top(subject) + " "
                + list(columns.stream()
                        .filter(column -> partition || !column.has(Attribute.INHERITED))
                        .map(CreateSql::column))
                + (partition ? "" : clause(table, Attribute.PARENTS, " INHERITS (", ")"))
                + clause(table, Attribute.PARTITION_BY, " PARTITION BY ", "")
                + options(table);
    }

    /** Rows that are already there get the value that the source's rows got, and not a default evaluated again. */
    private static SchemaObject forExistingRows(SchemaObject column) {
        if (column.has(Attribute.FILL)) {
            return column.with(Attribute.DEFAULT, List.of(Quote.text(column.text(Attribute.FILL))));
        }
        return column.has(Attribute.DEFAULT) ? column : column.with(Attribute.NOT_NULL, List.of());
    }

    static String column(SchemaObject column) {
        String notNull = (column.has(Attribute.NOT_NULL_NAME)
                        ? " CONSTRAINT " + Quote.name(column.text(Attribute.NOT_NULL_NAME))
                        : "")
                + " NOT NULL";
        return Quote.name(column.name()) + " " + type(column)
                + clause(column, Attribute.DEFAULT, " DEFAULT (", ")")
                + clause(
                        column,
                        Attribute.GENERATED_AS,
                        " GENERATED ALWAYS AS (",
                        ") " + column.text(Attribute.GENERATED))
                + (column.has(Attribute.NOT_NULL) ? notNull : "")
                + (column.has(Attribute.IDENTITY) ? identity(column) : "");
    }

    static String type(SchemaObject column) {
        return column.text(Attribute.TYPE) + clause(column, Attribute.COLLATION, " COLLATE ", "");
    }

    static String identity(SchemaObject column) {
        String options = (clause(column, Attribute.IDENTITY_SEQUENCE, "SEQUENCE NAME ", "") + bounds(column)).strip();
        return " GENERATED " + column.text(Attribute.IDENTITY) + " AS IDENTITY"
                + (options.isEmpty() ? "" : " (" + options + ")");
    }

    private static String key(SchemaObject key, List<SchemaObject> adoptedIndex) {
        if (adoptedIndex.isEmpty()) {
            return key.text(Attribute.DEFINITION);
        }
        return (key.kind() == ObjectKind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE") + " USING INDEX "
                + Quote.name(adoptedIndex.get(0).name()) + clause(key, Attribute.DEFERRABLE, " ", "");
    }

    static String index(Located subject, boolean concurrently) {
        return "CREATE " + (subject.object().has(Attribute.UNIQUE) ? "UNIQUE " : "") + "INDEX "
                + (concurrently ? "CONCURRENTLY " : "") + name(subject)
                + (subject.top().has(Attribute.RECURSIVE) ? " ON " : " ON ONLY ") + top(subject) + " "
                + subject.object().text(Attribute.DEFINITION);
    }

    static String view(Located subject) {
        return "CREATE OR REPLACE VIEW " + top(subject) + columnNames(subject.object()) + options(subject.object())
                + " AS " + subject.object().text(Attribute.DEFINITION);
    }

    private static String options(SchemaObject object) {
        return object.has(Attribute.OPTIONS) ? " WITH " + optionList(object.list(Attribute.OPTIONS)) : "";
    }

    static String optionList(List<String> options) {
        return list(options.stream()
                .map(option -> option.split("=", 2))
                .map(pair -> pair[0] + " = " + Quote.text(pair[1])));
    }

    static String sequenceOptions(SchemaObject sequence) {
        return clause(sequence, Attribute.TYPE, "AS ", "")
                + bounds(sequence)
                + (sequence.has(Attribute.CYCLE) ? " CYCLE" : " NO CYCLE");
    }

    private static String bounds(SchemaObject sequence) {
        return clause(sequence, Attribute.INCREMENT, " INCREMENT ", "")
                + clause(sequence, Attribute.MINIMUM, " MINVALUE ", "")
                + clause(sequence, Attribute.MAXIMUM, " MAXVALUE ", "")
                + clause(sequence, Attribute.START, " START ", "")
                + clause(sequence, Attribute.CACHE, " CACHE ", "");
    }

    static String policyClauses(SchemaObject policy) {
        return " TO "
                + (policy.has(Attribute.ROLES)
                        ? policy.list(Attribute.ROLES).stream().map(Quote::name).collect(joining(", "))
                        : "PUBLIC")
                + clause(policy, Attribute.USING, " USING (", ")")
                + clause(policy, Attribute.WITH_CHECK, " WITH CHECK (", ")");
    }
}
