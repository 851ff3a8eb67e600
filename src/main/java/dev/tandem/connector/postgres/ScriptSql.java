package dev.tandem.connector.postgres;

import static dev.tandem.connector.postgres.ObjectSql.top;
import static java.util.stream.Collectors.joining;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statements for one event as a script would have them: without a look at a node, and with one way to do each thing. */
final class ScriptSql {
    private static final int NEWEST_SERVER = 18;
    /** What CREATE leaves to statements of their own. */
    private static final List<Attribute> ADDED_LATER =
            List.of(Attribute.STORAGE, Attribute.COMPRESSION, Attribute.OWNED_BY, Attribute.COMMENT);

    private static final Set<Attribute> OF_COUNTER = EnumSet.range(Attribute.START, Attribute.CYCLE);
    private static final Pattern OBJECT_WORD = Pattern.compile(
            "^(CREATE|DROP) (UNLOGGED |TEMPORARY |UNIQUE |MATERIALIZED )*(TABLE|INDEX|VIEW|SEQUENCE|SCHEMA) ");

    private final DdlEvent event;
    private final Located subject;
    private final SchemaObject object;
    private final boolean conditional;

    ScriptSql(DdlEvent event) {
        this.event = event;
        this.subject = event.subject();
        this.object = event.object();
        this.conditional = object.has(Attribute.CONDITIONAL);
    }

    List<String> statements() {
        String cascade = object.has(Attribute.CASCADE) ? " CASCADE" : "";
        List<String> statements = switch (event.action()) {
            case CREATE -> creation();
            case DROP -> List.of(drop() + cascade);
            case RENAME -> rename();
            case TRUNCATE -> List.of("TRUNCATE " + top(subject) + cascade);
            case ALTER -> changes();
        };
        if (object.has(Attribute.CONCURRENTLY)) {
            return statements.stream()
                    .map(sql -> OBJECT_WORD.matcher(sql).replaceFirst("$0CONCURRENTLY "))
                    .toList();
        }
        return conditional && event.action() != DdlEvent.Action.CREATE
                ? statements.stream()
                        .map(sql -> sql.replaceFirst("^ALTER (TABLE|INDEX|VIEW|SEQUENCE) ", "$0IF EXISTS "))
                        .toList()
                : statements;
    }

    private List<String> creation() {
        List<String> statements = new ArrayList<>(List.of(conditional ? ifNotThere(create()) : create()));
        if (event.kind() == ObjectKind.COLUMN
                && object.has(Attribute.NOT_NULL)
                && !object.has(Attribute.DEFAULT)
                && !object.has(Attribute.IDENTITY)) {
            statements.addAll(steps(subject, Attribute.NOT_NULL));
        }
        Stream.concat(Stream.of(subject), event.members().stream().map(subject::part))
                .forEach(each -> ADDED_LATER.stream()
                        .filter(each.object()::has)
                        .forEach(attribute -> statements.addAll(steps(each, attribute))));
        return statements;
    }

    private String create() {
        if (event.kind() == ObjectKind.MATERIALIZED_VIEW) {
            return CreateSql.of(subject, List.of()).replaceFirst(" WITH NO DATA$", "");
        } else if (event.kind() == ObjectKind.VIEW && !object.has(Attribute.REPLACES) && !conditional) {
            return CreateSql.view(subject).replaceFirst("OR REPLACE ", "");
        } else if (event.kind() != ObjectKind.TABLE) {
            boolean checkable = event.kind() == ObjectKind.CHECK || event.kind() == ObjectKind.FOREIGN_KEY;
            return CreateSql.of(
                    checkable ? subject : subject.with(object.with(Attribute.NOT_VALID, List.of())), event.members());
        }
        String head = "CREATE " + (object.has(Attribute.TEMPORARY) ? "TEMPORARY " : "") + "TABLE " + top(subject);
        if (object.has(Attribute.DEFINITION)) {
            return head + " AS " + object.text(Attribute.DEFINITION);
        } else if (object.has(Attribute.LIKE) && event.members().isEmpty()) {
            List<String> like = object.list(Attribute.LIKE);
            return head + " (LIKE "
                    + top(new Located(SchemaObject.named(ObjectKind.TABLE, like.get(1)), like.get(0), null))
                    + object.list(Attribute.CLAUSES).stream()
                            .filter(clause -> clause.matches("..CLUDING .*"))
                            .map(clause -> " " + clause)
                            .collect(joining())
                    + ")";
        } else if (object.has(Attribute.PARTITION_BOUND)) {
            return head + " PARTITION OF " + object.text(Attribute.PARENTS) + " "
                    + object.text(Attribute.PARTITION_BOUND)
                    + (object.has(Attribute.PARTITION_BY)
                            ? " PARTITION BY " + object.text(Attribute.PARTITION_BY)
                            : "");
        }
        return CreateSql.of(subject, event.members())
                .replaceFirst("^CREATE (?=TABLE)", object.has(Attribute.TEMPORARY) ? "CREATE TEMPORARY " : "CREATE ");
    }

    private String ifNotThere(String sql) {
        if (event.kind() == ObjectKind.COLUMN) {
            return afterHolder(sql, "ADD COLUMN ", "IF NOT EXISTS ");
        } else if (event.kind().isConstraint()) {
            // PostgreSQL has no IF NOT EXISTS for a constraint.
            return "DO "
                    + Quote.text(
                            "BEGIN " + sql
                                    + "; EXCEPTION WHEN duplicate_object OR duplicate_table OR invalid_table_definition THEN NULL; END");
        }
        return OBJECT_WORD.matcher(sql).replaceFirst("$0IF NOT EXISTS ");
    }

    /** Puts words behind the action of an ALTER TABLE, whatever the table's name holds. */
    private String afterHolder(String sql, String action, String words) {
        int end = ObjectSql.alterHolder(subject, false).length() + action.length();
        return sql.substring(0, end) + words + sql.substring(end);
    }

    private String drop() {
        if (event.kind() == ObjectKind.COLUMN || event.kind().isConstraint()) {
            // Only a primary key is dropped without its name, and this is the name that it gets here.
            String sql = ObjectSql.drop(
                    object.name().isEmpty()
                            ? subject.with(object.renamed(subject.top().name() + "_pkey"))
                            : subject);
            return conditional
                    ? afterHolder(
                            sql, event.kind() == ObjectKind.COLUMN ? "DROP COLUMN " : "DROP CONSTRAINT ", "IF EXISTS ")
                    : sql;
        }
        return OBJECT_WORD.matcher(ObjectSql.drop(subject)).replaceFirst("$0IF EXISTS ");
    }

    private List<String> rename() {
        Located old = event.before();
        if (old.schema().equals(subject.schema())) {
            return old.object().name().equals(object.name()) ? List.of() : List.of(ObjectSql.rename(old, subject));
        }
        Located moved = new Located(old.object(), subject.schema().isEmpty() ? "public" : subject.schema(), null);
        return Stream.concat(
                        Stream.of(ObjectSql.rename(old, moved)),
                        old.object().name().equals(object.name())
                                ? Stream.empty()
                                : Stream.of(ObjectSql.rename(moved, subject)))
                .toList();
    }

    private List<String> changes() {
        Set<String> statements = new LinkedHashSet<>();
        if (object.has(Attribute.CONVERSION)) {
            statements.add(steps(subject, Attribute.TYPE).get(0) + " USING " + object.text(Attribute.CONVERSION));
        }
        for (Attribute attribute : event.changes()) {
            if (event.kind() == ObjectKind.SEQUENCE && OF_COUNTER.contains(attribute)) {
                String word = attribute == Attribute.MINIMUM
                        ? "MINVALUE"
                        : attribute == Attribute.MAXIMUM ? "MAXVALUE" : attribute.name();
                statements.add(ObjectSql.alter(subject)
                        + (!object.has(attribute)
                                ? attribute == Attribute.CACHE ? "CACHE 1" : "NO " + word
                                : attribute == Attribute.CYCLE ? word : word + " " + object.text(attribute)));
            } else if (!OF_COUNTER.contains(attribute)
                    && !(object.has(Attribute.CONVERSION)
                            && (attribute == Attribute.TYPE || attribute == Attribute.COLLATION))) {
                statements.addAll(steps(subject, attribute));
            }
        }
        return List.copyOf(statements);
    }

    private List<String> steps(Located wanted, Attribute attribute) {
        SchemaObject old = event.action() == DdlEvent.Action.ALTER && event.knowsOld(attribute)
                ? event.before().object()
                : SchemaObject.named(wanted.kind(), "");
        Located reaching = wanted.holder() == null || event.action() == DdlEvent.Action.ALTER
                ? wanted
                : new Located(
                        wanted.object(), wanted.schema(), wanted.top().with(Attribute.RECURSIVE, List.of("true")));
        return new AlterSql(reaching, old, NEWEST_SERVER)
                .steps(attribute).stream().map(step -> step.ways().get(0)).toList();
    }
}
