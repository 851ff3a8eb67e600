package dev.tandem.config;

import dev.tandem.model.TandemException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads points in time as people type them. One without a zone is in UTC, as the info file's are. */
public final class Times {
    private static final DateTimeFormatter FORM = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalEnd()
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH", "Z")
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT);

    private Times() {}

    public static Instant parse(String text) {
        try {
            return text.strip().equalsIgnoreCase("now")
                    ? Instant.now()
                    : OffsetDateTime.parse(text.strip().replaceFirst(" ", "T"), FORM)
                            .toInstant();
        } catch (DateTimeParseException e) {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    text + " is no time; write now, 2030-01-31, 2030-01-31T14:30 (UTC) or 2030-01-31T14:30:00+01:00");
        }
    }
}
