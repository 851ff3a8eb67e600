package dev.tandem.config;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.TableName;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The tables and views of a job. A pattern is {@code table} or {@code schema.table}, in any letter case, where
 * {@code *} stands for any run of characters.
 */
public record TableSelection(List<String> included, List<String> excluded) {
    /** A regular expression over "schema.table" that means the same to Java and to the servers. */
    public String includedRegex() {
        return included.isEmpty() ? "" : regex(included);
    }

    public String excludedRegex() {
        return regex(excluded);
    }

    /** The patterns under {@code tables} that match none of these. */
    public List<String> unmatched(Collection<TableName> names) {
        return included.stream()
                .filter(pattern -> names.stream()
                        .map(TableName::toString)
                        .noneMatch(Pattern.compile(
                                        regex(List.of(pattern)), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                                .asPredicate()))
                .toList();
    }

    private static String regex(List<String> patterns) {
        return patterns.stream()
                .map(pattern -> pattern.contains(".") ? pattern : "*." + pattern)
                .map(pattern ->
                        pattern.replaceAll("[\\p{Punct}&&[^*_]]", "\\\\$0").replace("*", ".*"))
                .collect(joining("|", "^(", ")$"));
    }
}
