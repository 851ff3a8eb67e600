package dev.tandem.copy;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tandem.model.DataReport;
import dev.tandem.schema.compare.DdlReport;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where one run of a job stands.
 *
 * @param notes what it has left out, as its settings or the engines demand
 * @param errors the statements that failed without ending it
 * @param data what a compare job has found, without the rows
 */
public record RunReport(
        int number,
        State state,
        Instant started,
        @Nullable Instant ended,
        String problem,
        List<Table> tables,
        List<String> notes,
        List<String> errors,
        @Nullable DdlReport ddl,
        @Nullable DataReport data) {

    public enum State {
        RUNNING,
        DONE,
        FAILED,
        STOPPED,
        /** Its process has died. */
        INTERRUPTED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One table or view.
     *
     * @param action create, recreate, append, merge or replace
     * @param state waiting, loading, staged or done
     * @param rowsResumed those of its rows that an earlier run had loaded
     */
    public record Table(
            String source,
            String target,
            String method,
            String action,
            String state,
            long rows,
            long expectedRows,
            long rowsResumed,
            int parts) {}

    public long rows() {
        return data == null
                ? tables.stream().mapToLong(Table::rows).sum()
                : data.tables().stream()
                        .mapToLong(table -> table.source().rows())
                        .sum();
    }

    public int tableCount() {
        return data == null ? tables.size() : data.tables().size();
    }

    public RunReport as(State next, String why) {
        return new RunReport(number, next, started, ended, why, tables, notes, errors, ddl, data);
    }
}
