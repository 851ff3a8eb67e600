package dev.tandem.schema.compare;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One way in which a target table differs from its source.
 *
 * @param columns those that it is about
 * @param fix the events that would end it, in the target's dialect; none if no ALTER can
 */
public record Difference(
        TableName table,
        Sort sort,
        String aspect,
        String onSource,
        String onTarget,
        List<String> columns,
        List<DdlEvent> fix) {
    static final String ABSENT = "absent";
    static final String PRESENT = "present";
    static final String NOT_SET = "not set";

    public enum Sort {
        TABLE,
        COLUMN,
        TYPE,
        /** A length, a number of digits, or the width of a whole number. */
        PRECISION,
        NULLABLE,
        PRIMARY_KEY,
        CONSTRAINT,
        OTHER
    }

    public boolean isAbout(Difference other) {
        return table.equals(other.table) && aspect.equals(other.aspect);
    }

    public boolean mentions(String name) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                .matcher(String.join(" ", table.toString(), aspect, onSource, onTarget))
                .find();
    }
}
