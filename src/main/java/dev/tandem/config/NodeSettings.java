package dev.tandem.config;

import dev.tandem.model.TableName;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one database.
 *
 * @param plugins a folder of driver and connector jars
 * @param loadDir a folder that the server can read under the same path
 */
public record NodeSettings(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable DebeziumSettings debezium,
        @Nullable Path plugins,
        @Nullable Path loadDir) {
    private static final Pattern WITHOUT_SCHEMAS = Pattern.compile("jdbc:(?:mysql|mariadb|hive2)://[^/]*/([^?;#]+).*");

    /** A node that needs no more than a driver of Tandem's own. */
    public NodeSettings(String name, String url, @Nullable String user, @Nullable String password) {
        this(name, url, user, password, null, null, null);
    }

    /** Where an engine has no schemas, the URL's database stands for {@code public}. Elsewhere this is empty. */
    public String soleDatabase() {
        Matcher parts = WITHOUT_SCHEMAS.matcher(url);
        return parts.matches() ? parts.group(1) : "";
    }

    /** A pattern for this node's tables, which people may begin with that database's name. */
    String pattern(String typed) {
        String start = soleDatabase() + ".";
        return start.length() > 1 && typed.regionMatches(true, 0, start, 0, start.length())
                ? TableName.USUAL_SCHEMA + typed.substring(start.length() - 1)
                : typed;
    }

    /** The name alone: the URL can hold a password too. */
    @Override
    public String toString() {
        return name;
    }
}
