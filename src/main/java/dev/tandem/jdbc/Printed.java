package dev.tandem.jdbc;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Java's values as PostgreSQL prints them. */
public final class Printed {
    private static final int NANOS_PER_MICRO = 1000;

    private Printed() {}

    /** Null for a kind of value that it does not know. */
    public static @Nullable String of(Object value) {
        if (value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte) {
            return value.toString();
        } else if (value instanceof Boolean flag) {
            return flag ? "t" : "f";
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Float number) {
            return Float.isFinite(number) ? ValueText.real(number) : number.toString();
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? ValueText.real(number) : number.toString();
        } else if (value instanceof byte[] bytes) {
            return ValueText.bytes(bytes, 0, bytes.length);
        } else if (value instanceof Duration time) {
            return (time.isNegative() ? "-" : "") + clock(time.abs());
        } else if (value instanceof LocalTime time) {
            return clock(Duration.ofNanos(time.toNanoOfDay()));
        } else if (value instanceof LocalDate date) {
            return dated(date, "");
        } else if (value instanceof LocalDateTime moment) {
            return moment(moment, "");
        } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime || value instanceof Instant) {
            return moment(LocalDateTime.ofInstant(Instant.from((Temporal) value), ZoneOffset.UTC), "+00");
        }
        return null;
    }

    /** Whether it is a time with more digits than are printed. */
    static boolean wouldRound(Object value) {
        return value instanceof Duration time
                ? time.toNanosPart() % NANOS_PER_MICRO != 0
                : value instanceof Temporal moment
                        && moment.isSupported(ChronoField.NANO_OF_SECOND)
                        && moment.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO != 0;
    }

    private static String moment(LocalDateTime moment, String zone) {
        LocalDateTime rounded = moment.plusNanos(NANOS_PER_MICRO / 2).truncatedTo(ChronoUnit.MICROS);
        return dated(rounded.toLocalDate(), " " + of(rounded.toLocalTime()) + zone);
    }

    private static String dated(LocalDate date, String time) {
        return digits(date.get(ChronoField.YEAR_OF_ERA), 4) + "-" + digits(date.getMonthValue(), 2) + "-"
                + digits(date.getDayOfMonth(), 2) + time + (date.getYear() < 1 ? " BC" : "");
    }

    /** Rounds to microseconds: the binary log's fractions pass through a double, and can be a nanosecond short. */
    private static String clock(Duration exact) {
        Duration time = exact.plusNanos(NANOS_PER_MICRO / 2);
        return ValueText.time(digits(time.toHours(), 2) + ":" + digits(time.toMinutesPart(), 2) + ":"
                + digits(time.toSecondsPart(), 2) + "." + digits(time.toNanosPart() / NANOS_PER_MICRO, 6));
    }

    private static String digits(long value, int least) {
        String digits = Long.toString(value);
        return "0".repeat(Math.max(0, least - digits.length())) + digits;
    }
}
