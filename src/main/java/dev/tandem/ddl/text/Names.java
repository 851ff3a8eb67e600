package dev.tandem.ddl.text;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.Dialect;
import dev.tandem.model.TableName;
import java.util.List;

/** Writes names as SQL text. */
public final class Names {
    private Names() {}

    public static String quoted(String name, Dialect dialect) {
        String quote = dialect == Dialect.MYSQL || dialect == Dialect.HIVE ? "`" : "\"";
        return quote + name.replace(quote, quote + quote) + quote;
    }

    public static String quoted(TableName table, Dialect dialect) {
        return (table.schema().isEmpty() ? "" : quoted(table.schema(), dialect) + ".") + quoted(table.name(), dialect);
    }

    /** The names in parentheses. */
    public static String list(List<String> names, Dialect dialect) {
        return names.stream().map(name -> quoted(name, dialect)).collect(joining(", ", "(", ")"));
    }
}
