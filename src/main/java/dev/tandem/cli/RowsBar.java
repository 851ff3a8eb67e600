package dev.tandem.cli;

import dev.tandem.copy.RunReport;
import java.io.PrintWriter;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Rows as a progress bar, which appears with its first report. */
final class RowsBar implements AutoCloseable {
    private static final int WIDTH = 100;
    private static final int MILLIS_BETWEEN_DRAWINGS = 250;

    private final String job;
    private final PrintWriter out;
    private final boolean shown;
    private @Nullable ProgressBar bar;

    /** Unless {@code always}, only on a terminal. From Java 22 on there may be a console without one, which only costs a bar in a log. */
    @SuppressWarnings("SystemConsoleNull")
    RowsBar(String job, PrintWriter out, boolean always) {
        this.job = job;
        this.out = out;
        this.shown = always || System.console() != null;
    }

    /** How soon it wants the next report. */
    Duration refresh() {
        return shown ? Duration.ofMillis(MILLIS_BETWEEN_DRAWINGS) : Duration.ofMinutes(1);
    }

    void show(RunReport run) {
        show(
                run.rows(),
                run.tables().stream().mapToLong(RunReport.Table::expectedRows).sum(),
                run.tables().stream()
                                .filter(table -> table.state().equals("done"))
                                .count() + "/" + run.tables().size() + " tables");
    }

    void show(long rows, long expectedRows, String remark) {
        if (!shown) {
            return;
        } else if (bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName(job)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(MILLIS_BETWEEN_DRAWINGS)
                    .setConsumer(new DelegatingProgressBarConsumer(
                            line -> out.append('\r').append(line).flush(), WIDTH))
                    .build();
        }
        bar.maxHint(expectedRows).stepTo(rows).setExtraMessage(remark);
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            out.println();
        }
    }
}
