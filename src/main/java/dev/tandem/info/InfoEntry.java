package dev.tandem.info;

import java.time.Instant;

/** One line of a job's info file, before it is given its job and direction. */
public record InfoEntry(Instant time, InfoCode code, String text) {
    public static InfoEntry now(InfoCode code, String text) {
        return new InfoEntry(Instant.now(), code, text);
    }
}
