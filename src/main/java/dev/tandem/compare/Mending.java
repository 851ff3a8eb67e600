package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Row;
import dev.tandem.model.RowCounts;
import dev.tandem.spi.Mender;
import dev.tandem.spi.Probe;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table's differences as the changes that the losing side needs. */
final class Mending {
    /** {@code seen} is the losing side's row and {@code wanted} the winning side's, if they have one. */
    record Fix(Mending table, @Nullable Row seen, @Nullable Row wanted) {
        String statement(Mender mender) {
            return seen == null
                    ? mender.insert(table.written, requireNonNull(wanted))
                    : wanted == null ? mender.delete(table.written, seen) : mender.update(table.written, seen, wanted);
        }

        int weight() {
            return (seen == null ? 0 : seen.size()) + (wanted == null ? 0 : wanted.size());
        }
    }

    final TableRun run;
    final Mender.Table written;

    private final boolean winner;
    private final RowCounts counts;
    private final Map<String, Long> left = new LinkedHashMap<>();

    Mending(TableRun run, boolean fromSource) {
        this.run = run;
        this.winner = fromSource;
        this.counts = run.counts();
        this.written = new Mender.Table(
                run.pair.relations().get(!winner),
                run.pair.cells().get(!winner).stream().map(Probe.Cell::column).toList(),
                run.pair.keys());
    }

    /** The deletes, or else the updates and inserts. */
    void forEach(boolean deletes, Consumer<Fix> action) {
        RowForm form = run.form();
        run.results
                .values()
                .forEach(result -> Spool.forEach(result.spool(), row -> {
                    byte[] seen = row.line(!winner);
                    byte[] wanted = row.line(winner);
                    if (row.outcome().isDifference() && deletes == (wanted.length == 0)) {
                        action.accept(new Fix(
                                this,
                                seen.length == 0 ? null : TextLines.read(seen, 0),
                                deletes ? null : form.row(winner, wanted)));
                    }
                }));
    }

    /** Whether the table has columns besides the compared ones, which a delete loses too. */
    boolean hasMoreColumns() {
        return written.relation().columns().size() > written.columns().size();
    }

    void leave(String reason) {
        left.merge(reason, 1L, Long::sum);
    }

    SyncReport.Table report() {
        return new SyncReport.Table(
                written.relation().name().toString(),
                winner ? counts.onlyInSource() : counts.onlyInTarget(),
                counts.different(),
                winner ? counts.onlyInTarget() : counts.onlyInSource(),
                left.entrySet().stream()
                        .map(entry -> entry.getValue() + (entry.getValue() == 1 ? " row is" : " rows are") + " left: "
                                + entry.getKey())
                        .toList());
    }
}
