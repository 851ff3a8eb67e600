package dev.tandem.connector.postgres;

import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The statements for objects that are known not to be there, which saves the look at the catalog that forwarding needs. */
record FreshSql(Link link, Rights rights) {
    private static final List<Attribute> AFTER_CREATION =
            List.of(Attribute.FIRING, Attribute.COMMENT, Attribute.ROW_SECURITY, Attribute.FORCE_ROW_SECURITY);
    private static final List<Attribute> OF_ADOPTED_COLUMN =
            List.of(Attribute.DEFAULT, Attribute.IDENTITY, Attribute.STATISTICS, Attribute.OPTIONS, Attribute.COMMENT);

    List<String> of(DdlEvent event) {
        Located subject = event.subject();
        SchemaObject object = event.object();
        if (event.action() == DdlEvent.Action.ALTER) {
            return event.changes().stream()
                    .flatMap(attribute -> steps(subject, event.before().object(), attribute))
                    .distinct()
                    .toList();
        } else if (event.action() != DdlEvent.Action.CREATE || event.kind() == ObjectKind.COLUMN) {
            return new ScriptSql(event).statements();
        }
        List<String> statements = new ArrayList<>();
        statements.add(
                event.kind() == ObjectKind.TABLE
                        ? new ScriptSql(event).statements().get(0)
                        : CreateSql.of(subject, event.members())
                                .replaceFirst(
                                        "^CREATE OR REPLACE ", object.has(Attribute.REPLACES) ? "$0" : "CREATE "));
        if (event.kind() == ObjectKind.SEQUENCE) {
            statements.set(0, statements.get(0).replaceFirst("SEQUENCE", "SEQUENCE IF NOT EXISTS"));
        }
        statements.addAll(settings(
                subject,
                event.kind() == ObjectKind.DOMAIN ? List.of(Attribute.DEFAULT, Attribute.NOT_NULL) : List.of()));
        statements.addAll(settings(subject, AFTER_CREATION));
        event.members().stream()
                .filter(member -> member.kind() == ObjectKind.COLUMN)
                .forEach(column -> statements.addAll(settings(subject.part(column), List.of(Attribute.COMMENT))));
        if (object.has(Attribute.COUNTER)) {
            statements.add(
                    "SELECT setval(seqrelid, greatest(%s, pg_sequence_last_value(seqrelid))) FROM pg_sequence WHERE seqrelid = %s::regclass"
                            .formatted(object.text(Attribute.COUNTER), Quote.text(ObjectSql.top(subject))));
        }
        if (subject.holder() == null && event.kind() != ObjectKind.EXTENSION) {
            statements.addAll(rights.of(link, subject));
        }
        return statements;
    }

    private Stream<String> steps(Located wanted, SchemaObject present, Attribute attribute) {
        return new AlterSql(wanted, present, rights.serverVersion)
                .steps(attribute).stream().map(step -> step.ways().get(0));
    }

    private List<String> settings(Located wanted, List<Attribute> attributes) {
        return attributes.stream()
                .filter(attribute -> wanted.object().has(attribute)
                        && !(attribute == Attribute.FIRING
                                && wanted.object().text(attribute).equals("ENABLE")))
                .flatMap(attribute -> steps(wanted, SchemaObject.named(wanted.kind(), ""), attribute))
                .toList();
    }

    /** One that becomes its table has all that would take a pass over the rows later. Any other is not even logged. */
    List<String> stage(Target target, boolean becomesTable) {
        SchemaObject table = target.table().object();
        Located stage = new Located(
                becomesTable
                        ? table.renamed(target.stage().name()).with(Attribute.PARENTS, List.of())
                        : SchemaObject.named(ObjectKind.TABLE, target.stage().name())
                                .with(Attribute.UNLOGGED, List.of("true")),
                target.stage().schema(),
                null);
        List<SchemaObject> columns = becomesTable
                ? target.columns().stream()
                        .map(column -> column.with(Map.of(
                                Attribute.DEFAULT, List.of(),
                                Attribute.IDENTITY, List.of(),
                                Attribute.NOT_NULL_NAME,
                                        column.has(Attribute.NOT_NULL_NAME)
                                                ? column.list(Attribute.NOT_NULL_NAME)
                                                : List.of(MySqlParts.fitted(
                                                        table.name() + "_" + column.name() + "_not_null")))))
                        .toList()
                : target.stagedColumns();
        String map = target.settings().map();
        List<String> statements = new ArrayList<>(List.of(CreateSql.of(stage, columns)
                + (map.isEmpty() || map.equals("pg_default") || !becomesTable
                        ? ""
                        : " TABLESPACE " + Quote.name(map))));
        columns.forEach(column ->
                statements.addAll(settings(stage.part(column), List.of(Attribute.STORAGE, Attribute.COMPRESSION))));
        return statements;
    }

    List<String> adoption(Target target) {
        Located table = target.table();
        List<String> statements = new ArrayList<>(List.of("ALTER TABLE " + Quote.name(target.stage()) + " RENAME TO "
                + Quote.name(table.object().name())));
        target.before().forEach(event -> statements.addAll(of(event)));
        target.columns().forEach(column -> statements.addAll(settings(table.part(column), OF_ADOPTED_COLUMN)));
        target.parts().stream()
                .filter(part -> part.kind() == ObjectKind.PRIMARY_KEY)
                .forEach(key -> statements.addAll(of(DdlEvent.create(table.part(key), List.of()))));
        statements.addAll(settings(table, AFTER_CREATION));
        statements.addAll(rights.of(link, table));
        target.columns().stream()
                .filter(column -> column.has(Attribute.GRANTS))
                .forEach(column -> statements.addAll(rights.of(link, table.part(column))));
        target.after().forEach(event -> statements.addAll(of(event)));
        return statements;
    }
}
