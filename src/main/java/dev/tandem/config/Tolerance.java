package dev.tandem.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far apart two values may be and still count as equal.
 *
 * @param floats zero for none
 * @param percent whether {@code floats} is a percentage of the larger value, and not a distance
 */
public record Tolerance(double floats, boolean percent, Duration times) {
    public static final Tolerance NONE = new Tolerance(0, false, Duration.ZERO);

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,18}(?:\\.\\d*)?(?:e-?\\d{1,2})?) ?(%?)");

    static Tolerance of(Section compare, Tolerance wider) {
        Duration times = compare.duration("time-tolerance", wider.times);
        return compare.parsed(
                "float-tolerance",
                new Tolerance(wider.floats, wider.percent, times),
                text -> Optional.of(AMOUNT.matcher(text))
                        .filter(Matcher::matches)
                        .map(amount -> new Tolerance(
                                Double.parseDouble(amount.group(1)),
                                !amount.group(2).isEmpty(),
                                times)),
                "a distance such as 0.001 or 1e-9, or a percentage such as 0.01%");
    }

    public boolean allows(double one, double other) {
        return Double.isFinite(one - other)
                && Math.abs(one - other)
                        <= (percent ? floats / 100 * Math.max(Math.abs(one), Math.abs(other)) : floats);
    }

    /** In words, for a report. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (floats > 0) {
            notes.add("floats may be "
                    + BigDecimal.valueOf(floats).stripTrailingZeros().toPlainString() + (percent ? "%" : "")
                    + " apart");
        }
        if (!times.isZero()) {
            notes.add(
                    "times may be " + times.toString().substring("PT".length()).toLowerCase(Locale.ROOT) + " apart");
        }
        return notes;
    }
}
