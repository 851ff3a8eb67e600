package dev.tandem.connector.mysql;

import dev.tandem.config.JobSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.model.TableName;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which tables are a job's. The working tables of gh-ost and pt-online-schema-change never are. */
final class Selection {
    private static final Pattern SHADOW = Pattern.compile("(_+.+?)(_\\d{14})?_(gho|ghc|ghk|del|new|old)");

    private final TableSelection tables;
    private final Predicate<String> exists;

    Selection(JobSettings job, Predicate<String> exists) {
        this.tables = job.tables();
        this.exists = exists;
    }

    boolean includes(String table) {
        return tables.selects(new TableName(Server.SCHEMA, table))
                && original(table).isEmpty();
    }

    /** The table that this one is a tool's working table for. */
    Optional<String> original(String table) {
        Matcher shadow = SHADOW.matcher(table);
        String name = shadow.matches() ? shadow.group(1) : "";
        while (name.startsWith("_")) {
            name = name.substring(1);
            if (exists.test(name)) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }
}
