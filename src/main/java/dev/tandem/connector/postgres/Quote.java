package dev.tandem.connector.postgres;

import dev.tandem.model.KeyRange;
import dev.tandem.model.TableName;
import java.util.ArrayList;
import java.util.List;

/** The one place where names and values become SQL text. */
final class Quote {
    private Quote() {}

    static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    static String name(String schema, String name) {
        return name(schema) + "." + name(name);
    }

    static String name(TableName table) {
        return name(table.schema(), table.name());
    }

    /** Every connection of ours has standard_conforming_strings on, so a backslash is an ordinary character. */
    static String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** The condition for a range's rows. */
    static String range(KeyRange range) {
        List<String> terms = new ArrayList<>(List.of("true"));
        if (range.column() != null && range.above() != null) {
            terms.add(name(range.column()) + " > " + text(range.above()));
        }
        if (range.column() != null && range.upTo() != null) {
            terms.add(name(range.column()) + " <= " + text(range.upTo()));
        }
        return String.join(" AND ", terms);
    }
}
