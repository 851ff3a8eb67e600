package dev.tandem.compare;

import dev.tandem.config.Tolerance;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.Row;
import dev.tandem.model.RowOutcome;
import dev.tandem.schema.cross.ValueMap;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one table's lines as values, and tells which of them differ. For one thread. */
final class RowForm {
    private static final Pattern CLOCK = Pattern.compile("(-?)(\\d{2,9}):(\\d\\d):(\\d\\d(?:\\.\\d+)?)");

    private final TablePair pair;
    private final Likeness[] likenesses;
    private final Tolerance tolerance;
    private final Both<ValueMap> maps;
    private final SortKey key = new SortKey();

    RowForm(TablePair pair, Tolerance tolerance, Both<ValueMap> maps) {
        this.pair = pair;
        this.likenesses =
                IntStream.range(0, pair.width()).mapToObj(pair::likeness).toArray(Likeness[]::new);
        this.tolerance = tolerance;
        this.maps = maps;
    }

    /** With what the job puts in the place of values that the other engine cannot hold. */
    Row row(boolean side, byte[] line) {
        return maps.get(side).of(TextLines.read(line, 0));
    }

    byte[] key(boolean side, byte[] line) {
        if (!maps.get(side).isActive() && addsAsPrinted(line)) {
            return key.take();
        }
        key.take();
        return key(row(side, line).texts(), pair.sortWidth());
    }

    /** Of the first so many values. */
    byte[] key(List<@Nullable String> values, int width) {
        for (int place = 0; place < width; place++) {
            key.add(likenesses[place], canonical(place, values.get(place)));
        }
        return key.take();
    }

    /** Most keys are integers or plain text, which are canonical as they come. */
    private boolean addsAsPrinted(byte[] line) {
        for (int place = 0, from = 0, width = pair.sortWidth(); place < width; place++) {
            boolean digits = true;
            int to = from;
            for (; line[to] != '\t' && line[to] != '\n'; to++) {
                if (line[to] == '\\') {
                    return false;
                }
                digits &= line[to] >= '0' && line[to] <= '9';
            }
            if (likenesses[place] == Likeness.TEXT
                    || (likenesses[place] == Likeness.PADDED && (to == from || line[to - 1] != ' '))) {
                key.addText(line, from, to);
            } else if (likenesses[place] == Likeness.NUMBER
                    && digits
                    && to > from
                    && (line[from] != '0' || to == from + 1)) {
                key.addNumber(line, from, to, to);
            } else {
                return false;
            }
            from = to + 1;
        }
        return true;
    }

    private @Nullable String canonical(int place, @Nullable String value) {
        return value == null ? null : likenesses[place].canonical(value);
    }

    /** For two lines with one key. */
    RowOutcome outcome(byte[] source, byte[] target) {
        if (pair.keys() == 0 || Arrays.equals(source, target)) {
            return RowOutcome.EQUAL;
        }
        Both<List<@Nullable String>> values = values(source, target);
        BitSet unequal = unequal(values);
        return unequal.isEmpty()
                ? RowOutcome.EQUAL
                : unequal.stream().allMatch(place -> isTolerated(place, values))
                        ? RowOutcome.TOLERATED
                        : RowOutcome.DIFFERENT;
    }

    /** The places of the values that differ by more than is tolerated. */
    List<Integer> differing(byte[] source, byte[] target) {
        Both<List<@Nullable String>> values = values(source, target);
        return unequal(values).stream()
                .filter(place -> !isTolerated(place, values))
                .boxed()
                .toList();
    }

    Both<List<@Nullable String>> values(byte[] source, byte[] target) {
        return new Both<>(row(true, source).texts(), row(false, target).texts());
    }

    private BitSet unequal(Both<List<@Nullable String>> values) {
        BitSet unequal = new BitSet();
        for (int place = 0; place < likenesses.length; place++) {
            String ours = values.source().get(place);
            String theirs = values.target().get(place);
            unequal.set(
                    place,
                    !Objects.equals(ours, theirs) && !Objects.equals(canonical(place, ours), canonical(place, theirs)));
        }
        return unequal;
    }

    private boolean isTolerated(int place, Both<List<@Nullable String>> values) {
        String ours = canonical(place, values.source().get(place));
        String theirs = canonical(place, values.target().get(place));
        if (ours == null || theirs == null) {
            return false;
        }
        try {
            if (likenesses[place] == Likeness.MOMENT || likenesses[place] == Likeness.CLOCK) {
                return !tolerance.times().isZero()
                        && time(ours).minus(time(theirs)).abs().compareTo(tolerance.times()) <= 0;
            }
            return tolerance.floats() > 0
                    && likenesses[place].isNumeric()
                    && pair.families(place).stream()
                            .anyMatch(family -> family == Family.REAL || family == Family.DOUBLE)
                    && tolerance.allows(Double.parseDouble(ours), Double.parseDouble(theirs));
        } catch (DateTimeException | NumberFormatException e) {
            // Such as infinity, a zero date, or an interval of months.
            return false;
        }
    }

    private static Duration time(String canonical) {
        Matcher clock = CLOCK.matcher(canonical);
        return clock.matches()
                ? Duration.parse(
                        "%sPT%sH%sM%sS".formatted(clock.group(1), clock.group(2), clock.group(3), clock.group(4)))
                : Duration.between(
                        LocalDate.EPOCH.atStartOfDay(),
                        LocalDateTime.parse(
                                canonical.contains(" ") ? canonical.replace(' ', 'T') : canonical + "T00:00"));
    }
}
