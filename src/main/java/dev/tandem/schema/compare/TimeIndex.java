package dev.tandem.schema.compare;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.SchemaObject;
import java.math.BigInteger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Teradata's primary time index, and its counterpart elsewhere: partitions by ranges of time. */
final class TimeIndex {
    private static final Pattern BUCKET = Pattern.compile("(\\w+?)s? \\( (\\d{1,9}) \\)|(\\d{1,9}) ?([mu]s|[a-z]+?)s?");
    private static final Map<String, Long> MICROSECONDS = Map.ofEntries(
            Map.entry("week", 604_800_000_000L),
            Map.entry("w", 604_800_000_000L),
            Map.entry("day", 86_400_000_000L),
            Map.entry("d", 86_400_000_000L),
            Map.entry("hour", 3_600_000_000L),
            Map.entry("hr", 3_600_000_000L),
            Map.entry("h", 3_600_000_000L),
            Map.entry("minute", 60_000_000L),
            Map.entry("min", 60_000_000L),
            Map.entry("m", 60_000_000L),
            Map.entry("second", 1_000_000L),
            Map.entry("sec", 1_000_000L),
            Map.entry("s", 1_000_000L),
            Map.entry("millisecond", 1000L),
            Map.entry("msec", 1000L),
            Map.entry("ms", 1000L),
            Map.entry("usec", 1L),
            Map.entry("us", 1L),
            Map.entry("microsecond", 1L));
    private static final Pattern RANGE =
            Pattern.compile("(?is)(?:PARTITION\\s+BY\\s+)?RANGE\\s*(?:COLUMNS\\s*)?(\\(.*)");

    /** {@code value} is equal for two that mean the same. */
    record Property(String shown, String value) {}

    private TimeIndex() {}

    /** By their names; none for a table without such an index. The first one only says that it has one. */
    static Map<String, Property> of(SchemaObject table, Collection<Column> columns, Dialect dialect) {
        Map<String, Property> properties = new LinkedHashMap<>();
        if (table.has(Attribute.TIME_INDEX)) {
            List<String> items = table.list(Attribute.TIME_INDEX);
            String zero = item(items, "(?i)(DATE|TIMESTAMP) ?'.*").orElse("DATE '1970-01-01'");
            String bucket = item(items.subList(1, items.size()), "(?i)(?!COLUMNS|(NON)?SEQUENCED|DATE|TIMESTAMP).*")
                    .orElse(Difference.NOT_SET);
            String flags =
                    items.get(0) + ", " + item(items, "(?i)(NON)?SEQUENCED.*").orElse("NONSEQUENCED");
            properties.put("primary time index", new Property(Difference.PRESENT, ""));
            properties.put(
                    "timezero",
                    new Property(
                            zero,
                            Spelling.defaultOf(zero.replace("+00:00'", "'"), LogicalType.Family.TIMESTAMP, dialect)));
            properties.put(
                    "tsFlags",
                    new Property(
                            flags,
                            Spelling.expression(flags, dialect)
                                    .replace("timestamp ( 6 )", "timestamp")
                                    .replace("sequenced ( 20000 )", "sequenced")));
            properties.put("timeBucketValue", new Property(bucket, duration(Spelling.expression(bucket, dialect))));
        }
        Stream.concat(table.list(Attribute.PARTITION_BY).stream(), table.list(Attribute.CLAUSES).stream())
                .map(RANGE::matcher)
                .filter(Matcher::matches)
                .map(range -> Tokens.of(range.group(1), dialect).group())
                .filter(key -> Mentions.names(key, dialect)
                        .anyMatch(name -> columns.stream()
                                .anyMatch(column -> column.name().equalsIgnoreCase(name)
                                        && column.logical.family().isMoment())))
                .forEach(key -> properties.put(
                        "time partitioning", new Property("RANGE (" + key + ")", Spelling.expression(key, dialect))));
        return properties;
    }

    private static Optional<String> item(List<String> items, String pattern) {
        return items.stream().filter(item -> item.matches(pattern)).findFirst();
    }

    private static String duration(String bucket) {
        Matcher parts = BUCKET.matcher(bucket);
        Long unit = parts.matches() ? MICROSECONDS.get(requireNonNullElse(parts.group(1), parts.group(4))) : null;
        return unit == null
                ? bucket
                : BigInteger.valueOf(unit)
                        .multiply(new BigInteger(requireNonNullElse(parts.group(2), parts.group(3))))
                        .toString();
    }

    /** In lower case. */
    static List<String> seriesColumns(SchemaObject table) {
        return item(table.list(Attribute.TIME_INDEX), "(?i)COLUMNS.*").stream()
                .flatMap(item -> Mentions.names(item, Dialect.TERADATA))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }
}
