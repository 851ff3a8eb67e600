package dev.tandem.compare;

import dev.tandem.config.ValueSettings;
import dev.tandem.model.Dates;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.spi.Probe;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The leading key columns by which both servers provably put a row into the same range.
 *
 * @param indexed whether both can find a range in an index
 */
record Axes(Both<List<Probe.Axis>> sides, boolean indexed) {
    /** Under these collations, UUIDs in lower case sort as their bytes do. Under a Danish one, "aa" comes last. */
    private static final Pattern SORTS_HEX_DIGITS = Pattern.compile(
            "bytes( padded)?|M\\w+ (ascii|latin1|utf8mb[34])_(bin|(general|swedish|unicode|0900_ai|uca1400_ai)_ci)( padded)?");

    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern DAY = Pattern.compile("(?:19[7-9]\\d|20[0-2]\\d|203[0-7])-\\d\\d-\\d\\d( [\\d:.]+)?");

    /** Outside an index, MySQL only sorts by a value's start. */
    private static final int LONGEST_BOUND = 128;

    static Axes of(TablePair pair, ValueSettings values) {
        int usable = (int) IntStream.range(0, pair.keys())
                .takeWhile(place -> canCut(pair, place, values))
                .count();
        int indexed = (int) IntStream.range(0, usable)
                .takeWhile(place -> sharesOrder(pair, place) && isIndexed(pair, place))
                .count();
        return new Axes(
                Both.of(side -> IntStream.range(0, indexed > 0 ? indexed : usable)
                        .mapToObj(place -> new Probe.Axis(pair.cell(place).get(side), sharesOrder(pair, place)))
                        .toList()),
                indexed > 0);
    }

    static boolean isText(Family family) {
        return family.isText() || family == Family.UUID;
    }

    /** A value that the job replaces on its way would lie in another range on the other side. */
    private static boolean canCut(TablePair pair, int place, ValueSettings values) {
        Both<Family> families = pair.families(place);
        return pair.cell(place).all(cell -> cell.column().isRequired())
                && (families.all(Axes::isText)
                        ? !values.stripNul()
                        : sharesOrder(pair, place)
                                && (families.source() == Family.DATE) == (families.target() == Family.DATE));
    }

    private static boolean sharesOrder(TablePair pair, int place) {
        Both<String> orders = pair.cell(place).map(cell -> cell.column().order());
        if (pair.families(place).stream().anyMatch(Family.UUID::equals)) {
            return orders.all(order -> SORTS_HEX_DIGITS.matcher(order).matches());
        }
        return !orders.source().isEmpty()
                && orders.source().equals(orders.target())
                && orders.source().equals(Probe.BY_VALUE)
                        != pair.likeness(place).isFreeText();
    }

    private static boolean isIndexed(TablePair pair, int place) {
        return Both.of(side -> pair.relations()
                        .get(side)
                        .key()
                        .indexOf(pair.cell(place).get(side).column().name()))
                .all(found -> found == place);
    }

    int size() {
        return sides.source().size();
    }

    /** Whether both servers read a canonical value as what it is, and so it can be a bound. */
    boolean canBound(int place, String value) {
        Both<Probe.Cell> cells = sides.map(side -> side.get(place).cell());
        return switch (cells.source().likeness()) {
            case NUMBER -> value.matches("-?\\d{1,30}(\\.\\d{1,30})?");
            case MOMENT -> DAY.matcher(value).matches() && !Dates.isNoDay(value);
            default ->
                cells.stream().anyMatch(cell -> cell.column().type().family() == Family.UUID)
                        ? UUID_TEXT.matcher(value).matches()
                        : value.indexOf('\0') < 0 && (indexed || value.length() <= LONGEST_BOUND);
        };
    }

    /** The order in which the client compares rows, if the servers can be asked for it. */
    static Optional<Both<List<Probe.Axis>>> ofClient(TablePair pair) {
        return IntStream.range(0, pair.sortWidth()).anyMatch(place -> pair.likeness(place) == Likeness.JSON)
                ? Optional.empty()
                : Optional.of(pair.cells()
                        .map(cells -> cells.stream()
                                .limit(pair.sortWidth())
                                .map(cell -> new Probe.Axis(cell, sortsAsClient(cell)))
                                .toList()));
    }

    private static boolean sortsAsClient(Probe.Cell cell) {
        boolean isUuid = cell.column().type().family() == Family.UUID;
        return switch (cell.likeness()) {
            case NUMBER, REAL, DOUBLE, MOMENT, BYTES -> true;
            case TEXT -> cell.column().order().equals(Probe.BY_BYTES);
            case PADDED -> cell.column().order().equals(Probe.BY_BYTES + (isUuid ? "" : " padded"));
            case CLOCK, JSON -> false;
        };
    }
}
