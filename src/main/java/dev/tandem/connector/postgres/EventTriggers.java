package dev.tandem.connector.postgres;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The triggers through which a node records its DDL. They fire in replica sessions too. */
final class EventTriggers {
    private static final List<String> EVENTS =
            List.of("ddl_command_start", "table_rewrite", "sql_drop", "ddl_command_end");

    static final String INSTALLED = "SELECT count(*) = " + EVENTS.size()
            + " FROM pg_event_trigger WHERE evtname = 'tandem_' || evtevent AND evtenabled = 'A'";

    private EventTriggers() {}

    static List<String> installation() {
        return EVENTS.stream()
                .flatMap(event -> Stream.of(
                        "DROP EVENT TRIGGER IF EXISTS tandem_" + event,
                        "CREATE EVENT TRIGGER tandem_" + event + " ON " + event
                                + (event.equals("ddl_command_start") ? " WHEN TAG IN ('ALTER TABLE')" : "")
                                + " EXECUTE FUNCTION tandem.on_ddl()",
                        "ALTER EVENT TRIGGER tandem_" + event + " ENABLE ALWAYS"))
                .toList();
    }

    /** Points the triggers at an empty function, which the job's own role fills in when it first starts. */
    static List<String> administratorScript(String jobUser) {
        List<String> script = new ArrayList<>(List.of(
                "CREATE SCHEMA IF NOT EXISTS tandem AUTHORIZATION " + Quote.name(jobUser),
                "DO $$ BEGIN CREATE FUNCTION tandem.on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';"
                        + " EXCEPTION WHEN duplicate_function THEN NULL; END $$",
                "ALTER FUNCTION tandem.on_ddl() OWNER TO " + Quote.name(jobUser)));
        script.addAll(installation());
        return script;
    }
}
