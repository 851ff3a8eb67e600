package dev.tandem.connector.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.Printed;
import dev.tandem.jdbc.ValueText;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.data.SpecialValueDecimal;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgArray;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PGobject;

/** Prints the values that the PostgreSQL connector has parsed as the server had printed them. */
public final class PostgresCells extends Cells {
    private static final Pattern NUMBER = Pattern.compile("-?\\d[\\d.]*(E-?\\d+)?");
    private static final Map<Object, String> INFINITIES = Map.of(
            PostgresValueConverter.POSITIVE_INFINITY_LOCAL_DATE, "infinity",
            PostgresValueConverter.NEGATIVE_INFINITY_LOCAL_DATE, "-infinity",
            PostgresValueConverter.POSITIVE_INFINITY_INSTANT, "infinity",
            PostgresValueConverter.NEGATIVE_INFINITY_INSTANT, "-infinity",
            PostgresValueConverter.POSITIVE_INFINITY_OFFSET_DATE_TIME, "infinity",
            PostgresValueConverter.NEGATIVE_INFINITY_OFFSET_DATE_TIME, "-infinity");

    @Override
    byte @Nullable [] cell(Object value) {
        String text = text(value);
        return text != null
                ? text.getBytes(UTF_8)
                : UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value) ? UNCHANGED : null;
    }

    private static @Nullable String text(Object value) {
        if (value instanceof SpecialValueDecimal number) {
            return number.getDecimalValue()
                    .map(BigDecimal::toPlainString)
                    .orElseGet(() -> Double.toString(number.toDouble()));
        } else if (value instanceof BigDecimal money) {
            return String.format(Locale.US, "%s$%,.2f", money.signum() < 0 ? "-" : "", money.abs());
        } else if (value instanceof PGInterval interval) {
            return interval(interval);
        } else if (value instanceof PGobject shape) {
            return NUMBER.matcher(requireNonNull(shape.getValue()))
                    .replaceAll(number -> ValueText.real(Double.parseDouble(number.group())));
        } else if (value instanceof PgArray array) {
            return array.toString();
        } else if (value instanceof Temporal && INFINITIES.containsKey(value)) {
            return INFINITIES.get(value);
        }
        return Printed.of(value instanceof Instant moment ? LocalDateTime.ofInstant(moment, ZoneOffset.UTC) : value);
    }

    /** A part that follows a negative one carries its sign. */
    private static String interval(PGInterval interval) {
        List<String> parts = new ArrayList<>();
        int[] counts = {interval.getYears(), interval.getMonths(), interval.getDays()};
        String plus = "";
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                parts.add((counts[i] > 0 ? plus : "")
                        + counts[i]
                        + List.of(" year", " mon", " day").get(i)
                        + (counts[i] == 1 ? "" : "s"));
                plus = counts[i] < 0 ? "+" : "";
            }
        }
        Duration time = Duration.ofHours(interval.getHours())
                .plusMinutes(interval.getMinutes())
                .plusSeconds(interval.getWholeSeconds())
                .plus(interval.getMicroSeconds(), ChronoUnit.MICROS);
        if (!time.isZero() || parts.isEmpty()) {
            parts.add((time.isNegative() ? "" : plus) + Printed.of(time));
        }
        return String.join(" ", parts);
    }
}
