package dev.tandem.config;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as people type them: 500ms, 60s, 5m, 2h, 7d, or a number of seconds. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(\\d{1,6}) ?(us|ms|s|m|h|d)?", Pattern.CASE_INSENSITIVE);

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        ChronoUnit unit = switch (requireNonNullElse(parts.group(2), "s").toLowerCase(Locale.ROOT)) {
            case "us" -> ChronoUnit.MICROS;
            case "ms" -> ChronoUnit.MILLIS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            default -> ChronoUnit.SECONDS;
        };
        return Optional.of(Duration.of(Long.parseLong(parts.group(1)), unit));
    }
}
