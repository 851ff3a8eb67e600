package dev.tandem.job;

import dev.tandem.copy.RunReport;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import java.util.List;
import java.util.stream.Stream;

/** Words the end of a run for the info file. */
final class RunEntries {
    private RunEntries() {}

    static List<InfoEntry> of(RunReport run) {
        String name = "run " + run.number();
        return Stream.of(
                        run.notes().stream().map(note -> InfoEntry.now(InfoCode.RUN_NOTE, note)),
                        run.tables().stream()
                                .filter(table -> table.state().equals("done"))
                                .map(table -> InfoEntry.now(
                                        InfoCode.COPY_FINISHED,
                                        "%s: %d rows (%s, %s)"
                                                .formatted(
                                                        table.target(), table.rows(), table.action(), table.method()))),
                        Stream.ofNullable(run.data()).flatMap(data -> DataEntries.of(data).stream()),
                        run.errors().stream().map(error -> InfoEntry.now(InfoCode.DDL_ERROR_SUPPRESSED, error)),
                        Stream.of(
                                switch (run.state()) {
                                    case DONE ->
                                        InfoEntry.now(
                                                InfoCode.RUN_DONE,
                                                name + " is done: " + run.rows() + " rows in " + run.tableCount()
                                                        + " tables");
                                    case STOPPED -> InfoEntry.now(InfoCode.JOB_STOPPED, name + " is stopped");
                                    default ->
                                        InfoEntry.now(InfoCode.JOB_FAILED, name + " has failed: " + run.problem());
                                }))
                .flatMap(entries -> entries)
                .toList();
    }
}
