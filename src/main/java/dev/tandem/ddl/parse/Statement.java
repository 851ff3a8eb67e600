package dev.tandem.ddl.parse;

import dev.tandem.model.DdlEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a script.
 *
 * @param schema where its names without one are, if the script has said so
 * @param sql its text on one line, if it gave events
 * @param events in the order written
 * @param problems what could not be read; no event stands for it
 * @param other what it is instead, if it is no table, index or view DDL
 */
public record Statement(
        int line,
        String schema,
        String sql,
        List<DdlEvent> events,
        List<Problem> problems,
        @Nullable Other other) {

    /**
     * A statement that is stepped over.
     *
     * @param harmless whether it only steers a session or a client
     * @param database the one that it says to use, if it does
     */
    public record Other(String kind, boolean harmless, String database, Flow flow) {
        Other(String kind, boolean harmless) {
            this(kind, harmless, "", Flow.NONE);
        }
    }

    /** What a statement does to those around it. */
    public enum Flow {
        NONE,
        /** It takes some back, or keeps them from running. */
        UNDOES,
        ENDS
    }

    /** {@code bareDefault} is set where DDL_DEFAULT_NO_SPACE=0 turns a default down. */
    public record Problem(int line, int column, String reason, boolean bareDefault) {
        public String place() {
            return "line " + line + ", column " + column;
        }
    }
}
