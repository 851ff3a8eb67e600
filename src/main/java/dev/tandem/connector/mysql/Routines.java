package dev.tandem.connector.mysql;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TandemException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A database's stored functions and procedures, each with the SQL mode that it was written under. */
final class Routines {
    private Routines() {}

    /** One whose text the user may not see has no definition. */
    static List<SchemaObject> all(Link link, Server server) {
        return link
                .jdbc()
                .query(
                        "SELECT routine_type, routine_name FROM information_schema.routines WHERE routine_schema = database() AND routine_type IN ('FUNCTION', 'PROCEDURE')",
                        (row, number) -> new SchemaObject(
                                row.getString(1) + " " + row.getString(2),
                                ObjectKind.valueOf(row.getString(1)),
                                Definition.SCHEMA_ID,
                                server.folded(row.getString(2)),
                                Map.of()))
                .stream()
                .map(routine -> link.jdbc()
                        .query(
                                "SHOW CREATE " + routine.kind() + " " + Quote.name(routine.name()),
                                (row, number) -> routine.with(Map.of(
                                        Attribute.OPTIONS, List.of(row.getString(2)),
                                        Attribute.DEFINITION,
                                                Stream.ofNullable(row.getString(3))
                                                        .toList())))
                        .get(0))
                .toList();
    }

    /** It runs with its caller's rights, since its definer here is the job's user. */
    static void create(Link link, SchemaObject routine) {
        if (!routine.has(Attribute.DEFINITION)) {
            throw TandemException.refused(
                    "NO_DEFINITION",
                    "the source does not show its text to the job's user; grant that user SHOW_ROUTINE");
        }
        link.execute("SET sql_mode = "
                + Quote.text(routine.text(Attribute.OPTIONS).replaceAll("NO_AUTO_CREATE_USER,?", "")));
        try {
            link.execute(routine.text(Attribute.DEFINITION)
                    .replaceFirst("^CREATE DEFINER=.*? (?=FUNCTION|PROCEDURE)", "CREATE "));
        } finally {
            link.execute("SET sql_mode = " + Quote.text(Connections.STRICT_MODE));
        }
        link.execute("ALTER " + routine.kind() + " " + Quote.name(routine.name()) + " SQL SECURITY INVOKER");
    }
}
