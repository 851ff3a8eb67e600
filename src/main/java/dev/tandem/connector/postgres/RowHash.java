package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.spi.Probe;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The expressions by which PostgreSQL hashes rows. */
final class RowHash {
    /** A function takes 100 arguments. */
    private static final int TERMS_AT_ONCE = 20;

    private RowHash() {}

    /** The value as COPY prints it, less the padding in which equal values differ. */
    static String text(Probe.Cell cell) {
        String name = Quote.name(cell.column().name());
        Family family = cell.column().type().family();
        if (family == Family.VARCHAR || (family == Family.CHAR && cell.likeness() == Likeness.PADDED)) {
            return family == Family.VARCHAR && cell.likeness() == Likeness.PADDED
                    ? "rtrim(" + name + ", ' ')"
                    : name + "::text";
        } else if (family == Family.UUID || family == Family.JSON) {
            return name + "::text";
        }
        // A cast prints some types in another way, and IS NULL also holds for a record of NULLs.
        return "CASE WHEN num_nonnulls(%1$s) = 1 THEN concat(%1$s) END".formatted(name);
    }

    private static String value(Probe.Cell cell) {
        String name = Quote.name(cell.column().name());
        return switch (cell.column().type().family()) {
            case BOOLEAN -> name + "::int";
            case DECIMAL ->
                cell.alike() && cell.column().type().size() != LogicalType.ANY ? name : "trim_scale(" + name + ")";
            case REAL -> name + "::float8";
            case INSTANT -> name + " AT TIME ZONE 'UTC'";
            default -> name;
        };
    }

    /** The text that every engine makes of a row. Free text has its length before it, and no other value is empty or has a comma. */
    static String rowText(List<Probe.Cell> cells) {
        List<String> terms = cells.stream()
                .map(cell -> cell.likeness().isFreeText()
                        ? "length(%1$s), ',', %1$s, ','".formatted(text(cell))
                        : value(cell) + ", ','")
                .toList();
        return IntStream.iterate(0, start -> start < terms.size(), start -> start + TERMS_AT_ONCE)
                .mapToObj(start -> "concat("
                        + String.join(", ", terms.subList(start, Math.min(terms.size(), start + TERMS_AT_ONCE))) + ")")
                .collect(joining(" || "));
    }

    static String sha256(String text) {
        return "encode(sha256(convert_to(" + text + ", 'UTF8')), 'hex')";
    }

    /**
     * Each column has a seed of its own, and the last step mixes their hashes, so that changes in two rows do not cancel in the sum.
     * The server's own hash of a record will not do: it takes -5.0 for 5.0, and a bigint 1 for 4294967296.
     */
    static String own(List<Probe.Cell> cells, boolean hashesBytes) {
        return IntStream.range(0, cells.size())
                .mapToObj(place -> {
                    SplittableRandom constants = new SplittableRandom(place);
                    return "coalesce(" + own(cells.get(place), place, constants.nextLong() >>> 1, hashesBytes) + ", "
                            + (constants.nextLong() >>> 1) + ")";
                })
                .collect(joining(" # ", "hashint4extended(0, ", ")"));
    }

    private static String own(Probe.Cell cell, int place, long seed, boolean hashesBytes) {
        String name = Quote.name(cell.column().name());
        LogicalType type = cell.column().type();
        UnaryOperator<String> ofBytes =
                bytes -> (hashesBytes ? "hashbyteaextended(%s, %d)" : "hash_record_extended(ROW(%s), %d)")
                        .formatted(bytes, seed);
        // A record of NULL has a hash, so older servers have to be asked.
        UnaryOperator<String> strict =
                hash -> hashesBytes ? hash : "CASE WHEN " + name + " IS NOT NULL THEN " + hash + " END";
        return switch (cell.alike() ? type.family() : Family.OTHER) {
            case SMALLINT, INTEGER, BIGINT -> "hashint4extended(" + (place + 1) + ", " + name + ")";
            case DECIMAL ->
                type.size() == LogicalType.ANY
                        ? ofText("trim_scale(" + name + ")::text", seed)
                        : "hashint4extended(numeric_cmp(%1$s, 0), hash_numeric_extended(%1$s, %2$d))"
                                .formatted(name, seed);
            // The hash of 0 is the seed itself.
            case REAL, DOUBLE -> "hashint4extended(0, hashfloat8extended(" + name + ", " + seed + "))";
            case UUID -> "uuid_hash_extended(" + name + ", " + seed + ")";
            case BYTES -> strict.apply(ofBytes.apply(name));
            case DATE -> strict.apply(ofBytes.apply("date_send(" + name + ")"));
            case TIMESTAMP -> strict.apply(ofBytes.apply("timestamp_send(" + name + ")"));
            case INSTANT -> strict.apply(ofBytes.apply("timestamptz_send(" + name + ")"));
            default -> ofText(cell.likeness().isFreeText() ? text(cell) : "(" + value(cell) + ")::text", seed);
        };
    }

    private static String ofText(String text, long seed) {
        return "hashtextextended(" + text + " COLLATE \"C\", " + seed + ")";
    }
}
