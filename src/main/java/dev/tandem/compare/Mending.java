package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.TextLines;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.RowCounts;
import dev.tandem.spi.Mender;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Probe;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's differences as the changes that the losing side needs. */
final class Mending {
    /** {@code seen} is the losing side's row and {@code wanted} the winning side's, if they have one. */
    record Fix(Mending table, @Nullable Row seen, @Nullable Row wanted) {
        String statement(Mender mender) {
            if (wanted == null && !table.run.pair.whereIsOnKey()) {
                throw new MisfitException(
                        "the other side may have it outside the where condition; choose rows by their key to have them deleted");
            }
            return seen == null
                    ? mender.insert(table.written, requireNonNull(wanted))
                    : wanted == null ? mender.delete(table.written, seen) : mender.update(table.written, seen, wanted);
        }
    }

    final TableRun run;
    final Mender.Table written;

    private final boolean winner;
    private final RowCounts counts;
    private final Map<String, Long> left = new LinkedHashMap<>();
    private final List<String> remarks = new ArrayList<>();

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

    /** Why no fix of this table can be right, if that is so. */
    Optional<String> objection() {
        if (!written.relation().isTable()) {
            return Optional.of("it is a view; sync its tables");
        }
        return IntStream.range(0, run.pair.width())
                .filter(place -> {
                    Both<LogicalType.Family> families = run.pair.families(place);
                    return run.pair.likeness(place).isFreeText()
                            && (families.stream().anyMatch(LogicalType.Family.BYTES::equals)
                                    || (families.stream().anyMatch(LogicalType.Family.BITS::equals)
                                            && families.stream().anyMatch(LogicalType.Family::isNumber)));
                })
                .mapToObj(place -> "column " + run.pair.columnNames().get(place)
                        + " holds bytes or bits on one side only; make its types alike, or ignore it")
                .findFirst();
    }

    /** Whether the table has columns besides the compared ones, which a delete loses too. */
    boolean hasMoreColumns() {
        return written.relation().columns().size() > written.columns().size();
    }

    void remark(String problem) {
        remarks.add(problem);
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
                Stream.concat(
                                left.entrySet().stream()
                                        .map(entry ->
                                                entry.getValue() + (entry.getValue() == 1 ? " row is" : " rows are")
                                                        + " left: " + entry.getKey()),
                                remarks.stream())
                        .toList());
    }
}
