package dev.tandem.config;

import java.util.Locale;

/** What a job does when the columns of a source table change. */
public enum SchemaHandling {
    /** Each change is repeated as it was made. Only a replicate job sees that. */
    FORWARD,
    ASYNCHRONOUS,
    ALTER_AND_APPLY,
    DROP_AND_RECREATE,
    DONT_APPLY;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether rows are written without the columns that the target lacks. */
    public boolean leavesColumnsOut() {
        return this == ASYNCHRONOUS || this == DONT_APPLY;
    }
}
