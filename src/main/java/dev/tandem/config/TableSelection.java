package dev.tandem.config;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.util.PatternMatchUtils;

/**
 * The tables and views of a job. A pattern is {@code table} or {@code schema.table}, in any letter case, where
 * {@code *} stands for any run of characters.
 */
public record TableSelection(List<String> included, List<String> excluded) {
    /** How the names of a copy job's working tables begin. */
    public static final String STAGING = "tandem_stage_";

    /** Liquibase's lock belongs to one node: on the other it would keep migrations out, or let two in. */
    private static final List<String> NEVER = List.of("databasechangeloglock", STAGING + "*");

    /** A regular expression over "schema.table" that means the same to Java and to the servers. */
    public String includedRegex() {
        return included.isEmpty() ? "" : regex(included);
    }

    public String excludedRegex() {
        return regex(Stream.concat(excluded.stream(), NEVER.stream()).toList());
    }

    /** Whether a pattern under {@code included} matches. */
    public boolean includes(TableName table) {
        return matches(included.stream(), table);
    }

    /** Whether the table is the job's. */
    public boolean selects(TableName table) {
        return (included.isEmpty() || includes(table))
                && !matches(Stream.concat(excluded.stream(), NEVER.stream()), table);
    }

    /** Whether the table is asked for by its name, and not just as part of its schema. */
    public boolean names(TableName table) {
        return matches(included.stream().filter(pattern -> !isWholeSchema(pattern)), table);
    }

    /** Whether all that a schema holds is asked for. */
    public boolean takesWhole(String schema) {
        return included.isEmpty()
                || matches(included.stream().filter(TableSelection::isWholeSchema), new TableName(schema, ""));
    }

    private static boolean isWholeSchema(String pattern) {
        return qualified(pattern).endsWith(".*");
    }

    private static boolean matches(Stream<String> patterns, TableName table) {
        String name = table.toString().toLowerCase(Locale.ROOT);
        return patterns.anyMatch(
                pattern -> PatternMatchUtils.simpleMatch(qualified(pattern).toLowerCase(Locale.ROOT), name));
    }

    public static String qualified(String pattern) {
        return pattern.contains(".") ? pattern : "*." + pattern;
    }

    /** The patterns under {@code tables} that match none of these. */
    public List<String> unmatched(Collection<TableName> names) {
        return included.stream()
                .filter(pattern -> names.stream().noneMatch(new TableSelection(List.of(pattern), List.of())::includes))
                .toList();
    }

    private static String regex(List<String> patterns) {
        return patterns.stream()
                .map(TableSelection::qualified)
                .map(pattern ->
                        pattern.replaceAll("[\\p{Punct}&&[^*_]]", "\\\\$0").replace("*", ".*"))
                .collect(joining("|", "^(", ")$"));
    }
}
