package dev.tandem.schema;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.ObjectSettings;
import dev.tandem.config.Scopes;
import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds what goes with a table's excluded columns: the keys, checks and other parts that name one, and the columns that are computed from one. */
public final class Exclusion {
    private static final List<Attribute> EXPRESSIONS =
            List.of(Attribute.DEFINITION, Attribute.USING, Attribute.WITH_CHECK);

    private Exclusion() {}

    public static SchemaObject flagged(SchemaObject part) {
        return part.with(Attribute.EXCLUDED, List.of("true"));
    }

    /** A column that has been excluded stays so under any name. */
    public static List<SchemaObject> among(List<SchemaObject> parts, ObjectSettings settings, Dialect dialect) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (boolean more = true; more; ) {
            more = names.addAll(parts.stream()
                    .filter(part -> part.kind() == ObjectKind.COLUMN
                            && (settings.excludes(part.name())
                                    || part.has(Attribute.EXCLUDED)
                                    || (!names.isEmpty() && Mentions.any(part, names::contains, dialect))))
                    .map(SchemaObject::name)
                    .toList());
        }
        return names.isEmpty()
                ? List.of()
                : parts.stream()
                        .filter(part -> part.kind() == ObjectKind.COLUMN
                                ? names.contains(part.name())
                                : mentions(part, names::contains, dialect))
                        .toList();
    }

    public static boolean mentions(SchemaObject part, Predicate<String> column, Dialect dialect) {
        return Mentions.any(part, column, dialect)
                || (part.kind() != ObjectKind.FOREIGN_KEY
                        && EXPRESSIONS.stream()
                                .flatMap(attribute -> part.list(attribute).stream())
                                .flatMap(text -> Mentions.names(text, dialect))
                                .anyMatch(column));
    }

    /** A misspelt name would let the values through. {@code columns} are those of the job's tables, by the tables' own names. */
    public static void requireKnown(JobSettings job, Map<TableName, List<SchemaObject>> columns) {
        Map<String, Set<String>> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        columns.forEach((table, own) -> job.scopes()
                .entriesFor(table)
                .forEach(key -> own.forEach(
                        column -> found.computeIfAbsent(key, absent -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
                                .add(column.name()))));
        job.scopes().objects().forEach((key, settings) -> {
            String typed = key.replaceFirst("^\\*\\.", "");
            if (!found.containsKey(key)
                    && !Scopes.isPattern(key)
                    && (!job.replicates() || !job.tables().names(nameOf(key)))) {
                throw TandemException.refused(
                        "UNKNOWN_TABLE",
                        "%s under objects is no table or view of job %s on %s; correct its name, and list it under tables"
                                .formatted(typed, job.name(), job.source()));
            }
            for (String column : found.containsKey(key) ? settings.excludedColumns() : List.<String>of()) {
                if (!requireNonNull(found.get(key)).contains(column)) {
                    throw TandemException.refused(
                            "UNKNOWN_COLUMN",
                            "%s on %s has no column %s; correct exclude-columns"
                                    .formatted(typed, job.source(), column));
                }
            }
        });
    }

    private static TableName nameOf(String key) {
        return new TableName(key.substring(0, key.indexOf('.')), key.substring(key.indexOf('.') + 1));
    }
}
