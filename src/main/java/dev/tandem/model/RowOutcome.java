package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/** What a comparison finds for one row. */
public enum RowOutcome {
    EQUAL,
    DIFFERENT,
    ONLY_IN_SOURCE,
    ONLY_IN_TARGET,
    /** It differs within a tolerance. */
    TOLERATED,
    /** It differed at each look, and each time the job was applying a write of all that differed. */
    IN_FLIGHT,
    /** It differs, and the job could not tell whether that is about to pass. */
    UNCHECKED;

    public static final List<RowOutcome> DIFFERENCES = List.of(DIFFERENT, ONLY_IN_SOURCE, ONLY_IN_TARGET);

    public boolean isDifference() {
        return DIFFERENCES.contains(this);
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
