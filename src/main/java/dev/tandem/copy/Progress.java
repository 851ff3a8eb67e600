package dev.tandem.copy;

import dev.tandem.model.DataReport;
import dev.tandem.model.TandemException;
import dev.tandem.schema.compare.DdlMismatch;
import dev.tandem.schema.compare.DdlReport;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What a run has done so far. Any thread may write and read it. */
public final class Progress {
    private final int number;
    private final Instant started = Instant.now();
    private final Set<String> notes = Collections.synchronizedSet(new LinkedHashSet<>());
    private final List<String> errors = new CopyOnWriteArrayList<>();
    private volatile List<TableLoad> tables = List.of();
    private volatile @Nullable DdlReport comparison;
    private volatile @Nullable DataReport data;

    public Progress(int number) {
        this.number = number;
    }

    void note(String text) {
        notes.add(text);
    }

    void error(String text) {
        errors.add(text);
    }

    void track(List<TableLoad> loads) {
        tables = loads;
    }

    void compared(DdlReport report) {
        comparison = report;
    }

    public void compared(DataReport report) {
        data = report.withoutRows();
    }

    public RunReport report(RunReport.State state, @Nullable TandemException problem) {
        DdlReport mismatch = DdlMismatch.reportOf(problem);
        return new RunReport(
                number,
                state,
                started,
                state == RunReport.State.RUNNING ? null : Instant.now(),
                problem == null ? "" : problem.getMessage(),
                tables.stream().map(TableLoad::report).toList(),
                List.of(notes.toArray(String[]::new)),
                List.copyOf(errors),
                mismatch != null ? mismatch : comparison,
                data);
    }
}
