package dev.tandem.schema;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables that a DDL script leaves behind. */
public final class ScriptCatalog {
    private static final Pattern TABLESPACE = Pattern.compile("(?i)(?:SET |MOVE )?TABLESPACE\\W+([^`\"]+)[`\"]?");

    private ScriptCatalog() {}

    /** A statement that cannot be read might be the one that differs, so it refuses the script. */
    public static List<SchemaObject> of(String name, String script, Dialect dialect, String unnamedSchema) {
        SchemaModel model = new SchemaModel(dialect);
        for (Statement statement : DdlParser.parse(script, dialect, DefaultRule.WHOLE_EXPRESSION)) {
            statement.problems().forEach(problem -> {
                throw TandemException.refused(
                        "BAD_SCRIPT",
                        "%s %s: %s; correct it, or name another dialect"
                                .formatted(name, problem.place(), problem.reason()));
            });
            model.apply(statement.events());
            model.apply(
                    statement.events().stream().flatMap(ScriptCatalog::moves).toList());
        }
        Map<String, SchemaObject> objects = new LinkedHashMap<>();
        String holder = "";
        for (Located located : model.objects()) {
            String schemaName = located.schema().isEmpty() ? unnamedSchema : located.schema();
            String schema = "schema " + schemaName;
            objects.putIfAbsent(schema, new SchemaObject(schema, ObjectKind.SCHEMA, null, schemaName, Map.of()));
            String id = Integer.toString(objects.size());
            holder = located.holder() == null ? id : holder;
            objects.put(
                    id,
                    new SchemaObject(
                            id,
                            located.kind(),
                            located.holder() == null ? schema : holder,
                            located.object().name(),
                            located.object().attributes()));
        }
        if (objects.values().stream().noneMatch(object -> object.kind() == ObjectKind.TABLE)) {
            throw TandemException.refused(
                    "BAD_SCRIPT", name + " creates no table; give a script with CREATE TABLE statements");
        }
        return List.copyOf(objects.values());
    }

    /** The model keeps no physical clause of an ALTER, but a job's map is compared with the tablespace. */
    private static Stream<DdlEvent> moves(DdlEvent event) {
        return event.object().list(Attribute.PHYSICAL).stream()
                .filter(clause -> event.action() == DdlEvent.Action.ALTER && event.kind() == ObjectKind.TABLE)
                .map(TABLESPACE::matcher)
                .filter(Matcher::matches)
                .map(move -> DdlEvent.alter(event.subject(), Map.of(Attribute.MAP, List.of(move.group(1)))));
    }
}
