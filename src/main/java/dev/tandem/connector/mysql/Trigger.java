package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.jdbc.Link;
import dev.tandem.model.Dialect;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A trigger. No session can turn one off, so its body has to leave Tandem's writes alone, whose effects arrive as rows. */
record Trigger(String database, String name, String table, String timing, String body, String definer, String sqlMode) {
    static final String VARIABLE = "@tandem_job";
    static final String FIX = "put its body inside IF " + VARIABLE + " IS NULL THEN ... END IF, or drop it";

    private static final Pattern GUARDED = Pattern.compile(
            "(?is)(BEGIN )?(DECLARE [^;]*; )*IF (\\( )?@ ?tandem_job IS NULL (\\) )?THEN (.*) END IF( ;)?( END)?");
    private static final Pattern IF_STATEMENT =
            Pattern.compile("END IF|(?<=^|; |THEN |ELSE |BEGIN |DO |LOOP |REPEAT )(ELSEIF|ELSE|IF)\\b");

    /** Those on some tables, or with none given on all, in the order in which they fire. */
    static List<Trigger> on(Link link, Collection<String> tables) {
        return where(
                link,
                "event_object_schema = database()"
                        + (tables.isEmpty()
                                ? ""
                                : tables.stream()
                                        .map(Quote::text)
                                        .collect(joining(", ", " AND event_object_table IN (", ")"))));
    }

    static List<Trigger> everywhere(Link link) {
        return where(link, "true");
    }

    private static List<Trigger> where(Link link, String condition) {
        return link.jdbc()
                .query(
                        """
            SELECT event_object_schema, trigger_name, event_object_table, concat(action_timing, ' ', event_manipulation), action_statement, definer, sql_mode
            FROM information_schema.triggers WHERE %s ORDER BY action_order""".formatted(condition),
                        (row, number) -> new Trigger(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5),
                                row.getString(6),
                                row.getString(7)));
    }

    /** Those of pt-online-schema-change keep its copy of the table up to date, whoever writes. */
    boolean firesForTandem() {
        return !name.startsWith("pt_osc_") && !isGuarded();
    }

    private boolean isGuarded() {
        StringJoiner words = new StringJoiner(" ");
        try {
            for (Tokens in = Tokens.of(body, Dialect.MYSQL); !in.atEnd(); ) {
                Token token = in.next();
                words.add(
                        token.kind() == Token.Kind.TERMINATOR
                                ? ";"
                                : token.key().isEmpty() ? "?" : token.key());
            }
        } catch (SyntaxException e) {
            return false;
        }
        Matcher guarded = GUARDED.matcher(words.toString());
        if (!guarded.matches()) {
            return false;
        }
        int depth = 0;
        for (Matcher word = IF_STATEMENT.matcher(guarded.group(5)); word.find(); ) {
            if (depth == 0 && !word.group().equals("IF")) {
                return false;
            }
            depth += word.group().equals("IF") ? 1 : word.group().equals("END IF") ? -1 : 0;
        }
        return true;
    }

    String problem() {
        return "trigger " + name + " on " + table + " would fire again for the rows that Tandem writes";
    }

    /** For the mysql client. The lock keeps writes from slipping in while the trigger is gone. */
    List<String> guarding() {
        int at = definer.lastIndexOf('@');
        return List.of(
                "SET sql_mode = " + Quote.text(sqlMode),
                "LOCK TABLES " + Quote.name(table) + " WRITE",
                "DROP TRIGGER " + Quote.name(name),
                "DELIMITER ;;;\nCREATE DEFINER = %s@%s TRIGGER %s %s ON %s FOR EACH ROW IF %s IS NULL THEN\n%s\n; END IF ;;;\nDELIMITER ;\nUNLOCK TABLES"
                        .formatted(
                                Quote.name(definer.substring(0, at)),
                                Quote.name(definer.substring(at + 1)),
                                Quote.name(name),
                                timing,
                                Quote.name(table),
                                VARIABLE,
                                body));
    }
}
