package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.ddl.text.Names;
import dev.tandem.model.Dialect;
import java.util.List;
import java.util.UUID;

/** The one place where names and values become SQL text. */
final class Quote {
    private Quote() {}

    static String name(String identifier) {
        return Names.quoted(identifier, Dialect.MYSQL);
    }

    static String names(List<String> identifiers) {
        return Names.list(identifiers, Dialect.MYSQL);
    }

    /** Every connection of ours has backslash escapes on, and reads UTF-8. */
    static String text(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    /** A name of fixed length that stands for any text. */
    static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    }
}
