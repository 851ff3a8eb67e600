package dev.tandem.cli;

import dev.tandem.copy.RunReport;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A run's rows as a progress bar, which appears with its first report. */
final class RowsBar implements AutoCloseable {
    private static final int WIDTH = 100;
    private static final int MILLIS_BETWEEN_DRAWINGS = 250;

    private final String job;
    private final PrintWriter out;
    private @Nullable ProgressBar bar;

    RowsBar(String job, PrintWriter out) {
        this.job = job;
        this.out = out;
    }

    void show(RunReport run) {
        if (bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName(job)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(MILLIS_BETWEEN_DRAWINGS)
                    .setConsumer(new DelegatingProgressBarConsumer(
                            line -> out.append('\r').append(line).flush(), WIDTH))
                    .build();
        }
        bar.maxHint(run.tables().stream()
                        .mapToLong(RunReport.Table::expectedRows)
                        .sum())
                .stepTo(run.rows())
                .setExtraMessage(run.tables().stream()
                                .filter(table -> table.state().equals("done"))
                                .count() + "/" + run.tables().size() + " tables");
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            out.println();
        }
    }
}
