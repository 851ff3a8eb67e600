package dev.tandem.info;

import dev.tandem.model.Lines;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** An entry as it is written. No field holds a line break, and only the last can hold the separator. */
public record InfoLine(String time, String job, String direction, String group, String code, String text) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    static InfoLine of(String job, String direction, InfoEntry entry) {
        return new InfoLine(
                timeOf(entry.time()),
                job,
                Lines.single(direction).replace('|', '/'),
                entry.code().group().title(),
                entry.code().code(),
                Lines.single(entry.text()));
    }

    /** Of a fixed width, so that it sorts as text. */
    public static String timeOf(Instant time) {
        return TIME.format(time);
    }

    @Override
    public String toString() {
        return String.join(" | ", time, job, direction, group, code + ": " + text);
    }
}
