package dev.tandem.compare;

import dev.tandem.config.CompareSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowCounts;
import dev.tandem.model.RowOutcome;
import dev.tandem.spi.Probe;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds a comparison's parts up to its report. */
final class Reporter {
    private final JobSettings job;
    private final CompareSettings settings;

    /** How much more of the heap the kept rows may take, by their weight on disk. */
    private long room = Runtime.getRuntime().maxMemory() / 40;

    Reporter(JobSettings job, CompareSettings settings) {
        this.job = job;
        this.settings = settings;
    }

    DataReport report(Survey survey, List<TableRun> runs, Workspace.Start start, Workspace.Start end) {
        List<DataReport.Table> tables = runs.stream().map(this::table).toList();
        List<String> notes = new ArrayList<>(survey.found().notes);
        notes.addAll(settings.tolerance().notes());
        if (!settings.values()) {
            notes.add("values are left out, those of keys too");
        }
        int resumed = tables.stream().mapToInt(table -> table.parts().resumed()).sum();
        if (resumed > 0) {
            notes.add(
                    resumed + " parts were found equal by the run that began at " + start.time() + " and did not end");
        }
        if (tables.stream()
                .anyMatch(table -> table.counts().differences() + table.counts().unchecked() > 0)) {
            survey.linkingJobs()
                    .forEach(name -> notes.add(
                            "job %1$s cannot be asked from here, so rows that keep changing are unchecked, and changes that it is not applying count as differences; 'tandem compare data %1$s' beside its daemon is exact"
                                    .formatted(name)));
        }
        return new DataReport(
                        job.name(),
                        DataReport.Verdict.INCONCLUSIVE,
                        start.time(),
                        end.time(),
                        node(job.source(), survey.servers().source(), start.sourcePosition(), end.sourcePosition()),
                        node(job.target(), survey.servers().target(), start.targetPosition(), end.targetPosition()),
                        settings.share().label(),
                        survey.fingerprint(),
                        RowCounts.NONE,
                        survey.found().problems,
                        notes,
                        List.of())
                .with(tables);
    }

    private static DataReport.Node node(NodeSettings node, Probe.Server server, String atStart, String atEnd) {
        return new DataReport.Node(node.name(), server.product(), server.address(), atStart, atEnd);
    }

    private DataReport.Table table(TableRun run) {
        List<PartResult> results = List.copyOf(run.results.values());
        Both<DataReport.Side> sides = Both.of(side -> new DataReport.Side(
                run.pair.relations().get(side).name().toString(),
                results.stream().mapToLong(result -> result.rows().get(side)).sum(),
                HexFormat.of()
                        .toHexDigits(results.stream()
                                .mapToLong(result -> result.digests().get(side))
                                .sum())));
        RowCounts counts = run.counts();
        List<DataReport.KeptRow> kept = kept(run, results);
        return new DataReport.Table(
                sides.source(),
                sides.target(),
                DataReport.Verdict.of(counts, run.problems.isEmpty()),
                run.method().label(),
                run.pair.columnNames().subList(0, run.pair.keys()),
                run.pair.columnNames(),
                new DataReport.Parts(
                        run.parts().size(),
                        (int) results.stream().filter(PartResult::fetched).count(),
                        (int) results.stream().filter(PartResult::resumed).count()),
                counts,
                List.copyOf(run.problems),
                List.copyOf(run.notes),
                kept);
    }

    private List<DataReport.KeptRow> kept(TableRun run, List<PartResult> results) {
        List<DataReport.KeptRow> kept = new ArrayList<>();
        Map<RowOutcome, Long> taken = new EnumMap<>(RowOutcome.class);
        Predicate<RowOutcome> wanted =
                outcome -> taken.getOrDefault(outcome, 0L) < settings.keep().get(outcome);
        RowForm form = run.form();
        for (PartResult result : results) {
            if (Stream.of(RowOutcome.values())
                    .anyMatch(outcome -> result.counts().get(outcome) > 0 && wanted.test(outcome))) {
                Spool.forEach(result.spool(), row -> {
                    if (wanted.test(row.outcome()) && room < row.weight()) {
                        run.notes.add(
                                "fewer rows are kept than was asked for, as the heap has no room for more; raise -Xmx");
                    } else if (wanted.test(row.outcome())) {
                        room -= row.weight();
                        taken.merge(row.outcome(), 1L, Long::sum);
                        kept.add(keptRow(run.pair, form, row));
                    }
                });
            }
        }
        return kept;
    }

    private DataReport.KeptRow keptRow(TablePair pair, RowForm form, Match row) {
        return new DataReport.KeptRow(
                row.outcome(),
                row.outcome() != RowOutcome.EQUAL && row.difference() == RowOutcome.DIFFERENT
                        ? form.differing(row.source(), row.target()).stream()
                                .map(pair.columnNames()::get)
                                .toList()
                        : List.of(),
                values(row.source()),
                values(row.target()));
    }

    private @Nullable List<@Nullable String> values(byte[] line) {
        return line.length == 0 || !settings.values()
                ? null
                : TextLines.read(line, 0).texts();
    }
}
