package dev.tandem.job;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How much of a budget a job has used, in bytes.
 *
 * @param of a node's name for the log that it keeps for the job, or {@link #SCRATCH}
 * @param secondsToFull at the rate of the last minute; null while it does not grow
 */
public record Usage(
        String of, long bytes, long budget, @Nullable Double secondsToFull) {
    public static final String SCRATCH = "scratch files";

    public boolean isHalfUsed() {
        return bytes >= budget / 2;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s: %,d of %,d MB%s",
                of.equals(SCRATCH) ? of : "log kept on " + of,
                bytes >> 20,
                budget >> 20,
                secondsToFull == null ? "" : String.format(Locale.ROOT, ", full in %,.0f s", secondsToFull));
    }
}
