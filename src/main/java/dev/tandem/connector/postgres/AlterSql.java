package dev.tandem.connector.postgres;

import static dev.tandem.connector.postgres.ObjectSql.alter;
import static dev.tandem.connector.postgres.ObjectSql.alterHolder;
import static dev.tandem.connector.postgres.ObjectSql.name;
import static dev.tandem.connector.postgres.ObjectSql.top;

import dev.tandem.model.Attribute;
import dev.tandem.model.Grant;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.List;

/** The statements that take one attribute of an object from its live value to the wanted one. */
final class AlterSql {
    /** One change, with other ways to make it if the first is rejected. */
    record Step(List<String> ways) {
        static List<Step> of(String... ways) {
            return List.of(new Step(List.of(ways)));
        }
    }

    /** The last way of a type change. A resync brings the rows back. */
    static final String EMPTYING = "DELETE FROM ";

    private final Located subject;
    private final SchemaObject wanted;
    private final SchemaObject live;
    private final int serverVersion;

    AlterSql(Located subject, SchemaObject live, int serverVersion) {
        this.subject = subject;
        this.wanted = subject.object();
        this.live = live;
        this.serverVersion = serverVersion;
    }

    List<Step> steps(Attribute attribute) {
        String value = wanted.text(attribute);
        boolean set = wanted.has(attribute);
        return switch (attribute) {
            case OWNER -> set ? Step.of(alter(subject) + "OWNER TO " + Quote.name(value)) : List.of();
            case SCHEMA -> Step.of(alter(subject.with(live)) + "SET SCHEMA " + value);
            case VERSION -> Step.of(alter(subject) + "UPDATE TO " + Quote.text(value));
            case DEFINITION -> definition();
            case TYPE, COLLATION -> subject.kind() == ObjectKind.SEQUENCE ? sequence() : columnType();
            case GENERATED_AS ->
                Step.of(column(false) + (set ? "SET EXPRESSION AS (" + value + ")" : "DROP EXPRESSION"));
            case DEFAULT -> Step.of(columnOrDomain(true) + (set ? "SET DEFAULT " + value : "DROP DEFAULT"));
            case NOT_NULL -> notNull(set);
            case NOT_NULL_NAME ->
                !set || !live.has(attribute) || wanted.has(Attribute.INHERITED)
                        ? List.of()
                        : Step.of(alterHolder(subject, false) + "RENAME CONSTRAINT " + Quote.name(live.text(attribute))
                                + " TO " + Quote.name(value));
            case IDENTITY ->
                Step.of(column(false)
                        + (!set
                                ? "DROP IDENTITY"
                                : live.has(attribute) ? "SET GENERATED " + value : "ADD" + CreateSql.identity(wanted)));
            case STORAGE ->
                Step.of(column(true) + "SET STORAGE " + (set ? value : serverVersion >= 16 ? "DEFAULT" : "EXTENDED"));
            case COMPRESSION -> Step.of(column(true) + "SET COMPRESSION " + (set ? value : "default"));
            case STATISTICS -> Step.of(column(true) + "SET STATISTICS " + (set ? value : "-1"));
            case OPTIONS -> options();
            case START, INCREMENT, MINIMUM, MAXIMUM, CACHE, CYCLE -> sequence();
            case UNLOGGED -> Step.of(alter(subject) + (set ? "SET UNLOGGED" : "SET LOGGED"));
            case ROW_SECURITY -> Step.of(alter(subject) + (set ? "ENABLE" : "DISABLE") + " ROW LEVEL SECURITY");
            case FORCE_ROW_SECURITY -> Step.of(alter(subject) + (set ? "" : "NO ") + "FORCE ROW LEVEL SECURITY");
            case DEFERRABLE ->
                Step.of(alterHolder(subject, false) + "ALTER CONSTRAINT " + name(subject) + " "
                        + (set ? value : "NOT DEFERRABLE"));
            case NOT_VALID ->
                set ? List.of() : Step.of(alterHolder(subject, false) + "VALIDATE CONSTRAINT " + name(subject));
            case FIRING -> Step.of(alterHolder(subject, false) + value + " " + subject.kind() + " " + name(subject));
            case ROLES, USING, WITH_CHECK -> Step.of(alter(subject) + CreateSql.policyClauses(wanted));
            case POPULATED, REFRESHED -> refresh();
            case GRANTS -> grants();
            case COMMENT ->
                Step.of("COMMENT ON " + ObjectSql.designation(subject) + " IS " + (set ? Quote.text(value) : "NULL"));
            case PARENTS -> parents();
            case ATTACHED_TO ->
                set ? Step.of("ALTER INDEX " + value + " ATTACH PARTITION " + ObjectSql.index(subject)) : List.of();
            case OWNED_BY -> Step.of(alter(subject) + "OWNED BY " + (set ? value : "NONE"));
            case CLUSTERED_ON -> Step.of(alter(subject) + (set ? "CLUSTER ON " + value : "SET WITHOUT CLUSTER"));
            case REPLICA_IDENTITY -> Step.of(alterHolder(subject, true) + "REPLICA IDENTITY " + value);
            default -> List.of();
        };
    }

    private String column(boolean sparingChildren) {
        return alterHolder(subject, sparingChildren) + "ALTER " + ObjectSql.columnWord(subject) + name(subject) + " ";
    }

    private String columnOrDomain(boolean sparingChildren) {
        return subject.kind() == ObjectKind.DOMAIN ? alter(subject) : column(sparingChildren);
    }

    private List<Step> notNull(boolean set) {
        return Step.of(columnOrDomain(false) + (set ? "SET" : "DROP") + " NOT NULL");
    }

    private List<Step> definition() {
        String definition = wanted.text(Attribute.DEFINITION);
        return switch (subject.kind()) {
            case FUNCTION, PROCEDURE, AGGREGATE -> Step.of(definition);
            case TRIGGER, RULE -> Step.of(definition.replaceFirst("^CREATE ", "CREATE OR REPLACE "));
            case VIEW -> Step.of(CreateSql.view(subject));
            default -> List.of();
        };
    }

    /** The source's USING expression is not in the catalog. Where the values need one, a resync follows. */
    private List<Step> columnType() {
        String change = "ALTER " + ObjectSql.columnWord(subject) + name(subject) + " TYPE " + CreateSql.type(wanted);
        if (subject.top().kind() != ObjectKind.TABLE) {
            return subject.top().kind() == ObjectKind.COMPOSITE
                    ? Step.of(alterHolder(subject, false) + change)
                    : List.of();
        }
        String table = alterHolder(subject, false);
        String bare =
                table + (live.has(Attribute.DEFAULT) ? "ALTER " + name(subject) + " DROP DEFAULT, " : "") + change;
        return Step.of(
                table + change,
                bare + " USING " + name(subject) + "::text::" + wanted.text(Attribute.TYPE),
                EMPTYING + top(subject) + "; " + bare + " USING NULL");
    }

    /** The counter has to start again if it lies outside the new bounds. */
    private List<Step> sequence() {
        String change = alter(subject) + CreateSql.sequenceOptions(wanted);
        return Step.of(change, change + " RESTART");
    }

    private List<Step> refresh() {
        String plain = "REFRESH MATERIALIZED VIEW " + top(subject);
        if (!wanted.has(Attribute.POPULATED)) {
            return Step.of(plain + " WITH NO DATA");
        }
        return live.has(Attribute.POPULATED)
                ? Step.of("REFRESH MATERIALIZED VIEW CONCURRENTLY " + top(subject), plain)
                : Step.of(plain);
    }

    private List<Step> options() {
        String start = subject.kind() == ObjectKind.COLUMN ? column(true) : alter(subject);
        List<Step> steps = new ArrayList<>();
        List<String> reset = without(optionNames(live), optionNames(wanted));
        if (!reset.isEmpty()) {
            steps.addAll(Step.of(start + "RESET (" + String.join(", ", reset) + ")"));
        }
        List<String> set = without(wanted.list(Attribute.OPTIONS), live.list(Attribute.OPTIONS));
        if (!set.isEmpty()) {
            steps.addAll(Step.of(start + "SET " + CreateSql.optionList(set)));
        }
        return steps;
    }

    private static List<String> optionNames(SchemaObject object) {
        return object.list(Attribute.OPTIONS).stream()
                .map(option -> option.split("=", 2)[0])
                .toList();
    }

    private List<Step> grants() {
        List<Step> steps = new ArrayList<>();
        without(live.list(Attribute.GRANTS), wanted.list(Attribute.GRANTS)).stream()
                .map(Grant::parse)
                .forEach(grant -> steps.addAll(Step.of("REVOKE " + privilege(grant) + " FROM " + grantee(grant))));
        without(wanted.list(Attribute.GRANTS), live.list(Attribute.GRANTS)).stream()
                .map(Grant::parse)
                .filter(grant -> serverVersion >= 17 || !grant.privilege().equals("MAINTAIN"))
                .forEach(grant -> steps.addAll(Step.of("GRANT " + privilege(grant) + " TO " + grantee(grant)
                        + (grant.grantable() ? " WITH GRANT OPTION" : ""))));
        return steps;
    }

    private String privilege(Grant grant) {
        if (subject.kind() == ObjectKind.COLUMN) {
            return grant.privilege() + " (" + name(subject) + ") ON " + top(subject);
        }
        return grant.privilege() + " ON "
                + (subject.kind().isRelation()
                        ? top(subject)
                        : subject.kind().isRoutine()
                                ? "ROUTINE " + top(subject).replace("(*)", "()")
                                : ObjectSql.designation(subject));
    }

    private static String grantee(Grant grant) {
        return grant.role().isEmpty() ? "PUBLIC" : Quote.name(grant.role());
    }

    private List<Step> parents() {
        List<Step> steps = new ArrayList<>();
        for (String parent : without(live.list(Attribute.PARENTS), wanted.list(Attribute.PARENTS))) {
            steps.addAll(Step.of(
                    live.has(Attribute.PARTITION_BOUND)
                            ? "ALTER TABLE " + parent + " DETACH PARTITION " + top(subject)
                            : alter(subject) + "NO INHERIT " + parent));
        }
        for (String parent : without(wanted.list(Attribute.PARENTS), live.list(Attribute.PARENTS))) {
            steps.addAll(Step.of(
                    wanted.has(Attribute.PARTITION_BOUND)
                            ? "ALTER TABLE " + parent + " ATTACH PARTITION " + top(subject) + " "
                                    + wanted.text(Attribute.PARTITION_BOUND)
                            : alter(subject) + "INHERIT " + parent));
        }
        return steps;
    }

    static List<String> without(List<String> items, List<String> others) {
        return items.stream().filter(item -> !others.contains(item)).toList();
    }
}
