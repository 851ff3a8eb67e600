package dev.tandem.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.CompareSettings;
import dev.tandem.config.ValueSettings;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.RowSieve;
import dev.tandem.spi.Snapshot;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a table into parts, and words each part for the servers. Which share has a row depends on its key alone. */
final class Cutter {
    private static final int USUAL_ROWS = 1 << 14;
    private static final long PART_BYTES = 8 << 20;
    private static final int MOST_PARTS = 100_000;
    private static final int SAMPLES_PER_PART = 16;

    /** Up to so many numbers for each row, a key counts as evenly spread. */
    private static final int DENSE = 4;

    private final TablePair pair;
    private final CompareSettings settings;
    private final boolean sieved;
    private final Axes axes;

    /** The key's cells whose text is the same on both sides whenever their values are. */
    private final List<Integer> steady;

    /** {@code sieved} tells whether both servers can cut and hash. */
    Cutter(TablePair pair, CompareSettings settings, ValueSettings values, boolean sieved) {
        this.pair = pair;
        this.settings = settings;
        this.sieved = sieved;
        this.axes = Axes.of(pair, values);
        this.steady = IntStream.range(0, sieved ? pair.sortWidth() : 0)
                .filter(place -> isInteger(place)
                        || pair.likeness(place) == Likeness.BYTES
                        || (pair.families(place).all(Axes::isText) && !values.stripNul()))
                .boxed()
                .toList();
    }

    Axes axes() {
        return axes;
    }

    private boolean isInteger(int place) {
        return pair.cell(place).all(cell -> {
            LogicalType type = cell.column().type();
            return type.family().isInteger()
                    || (type.family() == Family.DECIMAL && type.size() != LogicalType.ANY && type.scale() == 0);
        });
    }

    private boolean hasIntegerKey() {
        return pair.keys() == 1 && isInteger(0);
    }

    private int block() {
        return settings.chunkSize() > 0 ? settings.chunkSize() : USUAL_ROWS;
    }

    /** Tables begin with different shares, so that the first one does not get all the small ones. */
    private int ownRemainder() {
        return Math.floorMod(
                settings.share().index() - (pair.name().toString().hashCode() & 0xffff),
                settings.share().count());
    }

    List<Part> parts(Both<Probe> probes) {
        if (pair.width() == 0 || (steady.isEmpty() && ownRemainder() != 0)) {
            return List.of();
        } else if (!pair.scope().partitions().isEmpty()) {
            requireCover(probes);
            return IntStream.range(0, pair.scope().partitions().size())
                    .mapToObj(place -> Part.meeting(List.of(place)))
                    .toList();
        } else if (pair.scope().modulo() > 0 && !steady.isEmpty()) {
            return IntStream.range(0, pair.scope().modulo())
                    .mapToObj(rest -> new Part(rest, List.of(), List.of(), rest, List.of()))
                    .toList();
        }
        List<List<String>> bounds = sieved && axes.size() > 0 ? bounds(probes.source()) : List.of();
        return IntStream.rangeClosed(0, bounds.size())
                .mapToObj(i -> Part.range(
                        i, i == 0 ? List.of() : bounds.get(i - 1), i == bounds.size() ? List.of() : bounds.get(i)))
                .filter(part ->
                        remainderOf(part).map(rest -> rest == ownRemainder()).orElse(true))
                .toList();
    }

    private void requireCover(Both<Probe> probes) {
        Both<Long> strays = Both.atOnce(side -> probes.get(side)
                .count(slice(
                        side,
                        List.of(pair.partitions().get(side).stream()
                                .map(condition -> "CASE WHEN " + condition + " THEN 1 ELSE 0 END")
                                .collect(joining(" + ", "(", ") <> 1"))))));
        if (!strays.all(rows -> rows == 0)) {
            throw TandemException.refused(
                    "BAD_PARTITIONS",
                    "%d rows of %s on the source, and %d on the target, meet none of its partitions or more than one; make the conditions cover each row once, NULL included"
                            .formatted(strays.source(), pair.name(), strays.target()));
        }
    }

    private List<List<String>> bounds(Probe source) {
        Probe.Relation table = pair.relations().source();
        long width = Math.max(1, table.bytes() / Math.max(1, table.rows()));
        long wanted = settings.chunkSize() > 0
                ? settings.chunkSize()
                : Long.highestOneBit(Math.max(SAMPLES_PER_PART, Math.min(USUAL_ROWS, PART_BYTES / width)));
        long rows = Math.max(
                table.rows() == 0 && settings.chunkSize() == 0 ? USUAL_ROWS : wanted, table.rows() / MOST_PARTS);
        RowSieve sieve = source.sieve().orElseThrow();
        if (hasIntegerKey() && axes.indexed()) {
            List<BigInteger> ends = sieve.ends(table, pair.cell(0).source().column()).stream()
                    .filter(end -> axes.canBound(0, end))
                    .map(BigInteger::new)
                    .toList();
            if (ends.size() == 2
                    && ends.get(1).subtract(ends.get(0)).doubleValue()
                            <= (double) DENSE * Math.max(rows, table.rows())) {
                BigInteger step = BigInteger.valueOf(rows);
                return Stream.iterate(
                                ends.get(0).subtract(ends.get(0).mod(step)).add(step),
                                bound -> bound.compareTo(ends.get(1)) < 0,
                                step::add)
                        .map(bound -> List.of(bound.toString()))
                        .toList();
            }
        }
        List<List<String>> bounds = sampled(source, sieve, rows);
        // Without an index each range costs a scan of the table, so there are no more than run at once.
        int most = axes.indexed() || settings.chunkSize() > 0 ? MOST_PARTS : settings.maxActive();
        return bounds.size() < most
                ? bounds
                : IntStream.range(1, most)
                        .mapToObj(i -> bounds.get((int) ((long) i * bounds.size() / most)))
                        .toList();
    }

    private List<List<String>> sampled(Probe source, RowSieve sieve, long rows) {
        double fraction = Math.min(1, (double) SAMPLES_PER_PART / rows);
        List<Probe.Axis> order = axes.sides().source();
        Snapshot.Lines lines = source.read(
                new Probe.Slice(
                        pair.relations().source(),
                        order.stream().map(Probe.Axis::cell).toList(),
                        List.of(sieve.sample(fraction)),
                        true),
                order);
        List<List<String>> bounds = new ArrayList<>();
        long since = 0;
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
            if (++since >= Math.min(rows, SAMPLES_PER_PART)) {
                List<@Nullable String> values = TextLines.read(line, 0).texts();
                List<String> bound = IntStream.range(0, order.size())
                        .mapToObj(place -> pair.likeness(place).canonical(requireNonNull(values.get(place))))
                        .toList();
                if (IntStream.range(0, order.size()).allMatch(place -> axes.canBound(place, bound.get(place)))
                        && (bounds.isEmpty() || !bounds.get(bounds.size() - 1).equals(bound))) {
                    bounds.add(bound);
                    since = 0;
                }
            }
        }
        return bounds;
    }

    /** For a range that lies within one block of an integer key, the remainder of that block among the shares. */
    private Optional<Integer> remainderOf(Part part) {
        if (!hasIntegerKey() || part.above().isEmpty() || part.upTo().isEmpty()) {
            return Optional.empty();
        }
        Both<BigInteger> blocks = new Both<>(
                        new BigDecimal(part.above().get(0)).add(BigDecimal.ONE),
                        new BigDecimal(part.upTo().get(0)))
                .map(key -> key.divide(BigDecimal.valueOf(block()), 0, RoundingMode.CEILING)
                        .toBigInteger());
        return Optional.of(blocks.source())
                .filter(blocks.target()::equals)
                .map(block ->
                        block.mod(BigInteger.valueOf(settings.share().count())).intValue());
    }

    Probe.Slice slice(boolean side, Probe probe, Part part) {
        List<String> conditions = new ArrayList<>();
        if (!part.conditions().isEmpty()) {
            conditions.add(part.conditions().stream()
                    .map(pair.partitions().get(side)::get)
                    .collect(joining(" OR ", "(", ")")));
        } else if (part.isRange()) {
            conditions.add(probe.sieve().orElseThrow().range(axes.sides().get(side), part.above(), part.upTo()));
        } else if (part.remainder() >= 0) {
            conditions.add(remainder(side, probe, 1, pair.scope().modulo(), part.remainder()));
        }
        if (settings.share().count() > 1
                && !steady.isEmpty()
                && remainderOf(part).isEmpty()) {
            conditions.add(remainder(side, probe, block(), settings.share().count(), ownRemainder()));
        }
        return slice(side, conditions);
    }

    private Probe.Slice slice(boolean side, List<String> conditions) {
        String where = pair.where().get(side);
        return new Probe.Slice(
                pair.relations().get(side),
                pair.cells().get(side),
                Stream.concat(conditions.stream(), Stream.of(where).filter(text -> !text.isEmpty()))
                        .toList(),
                where.isEmpty() && pair.scope().partitions().isEmpty());
    }

    private String remainder(boolean side, Probe probe, int block, int divisor, int remainder) {
        RowSieve sieve = probe.sieve().orElseThrow();
        return hasIntegerKey()
                ? sieve.remainder(pair.cell(0).get(side), block, divisor, remainder)
                : sieve.remainderOfHash(
                        steady.stream().map(pair.cells().get(side)::get).toList(), divisor, remainder);
    }

    /** What a resync can be held to, if anything less than the whole table. */
    Optional<KeyRange> keyRange(Part part) {
        Both<String> names = pair.cell(0).map(cell -> cell.column().name());
        return Optional.of(part)
                .filter(range -> range.isRange()
                        && hasIntegerKey()
                        && axes.indexed()
                        && names.source().equals(names.target()))
                .map(range -> new KeyRange(
                        names.source(),
                        range.above().stream().findFirst().orElse(null),
                        range.upTo().stream().findFirst().orElse(null)));
    }
}
