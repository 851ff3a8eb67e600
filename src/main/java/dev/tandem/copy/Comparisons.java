package dev.tandem.copy;

import dev.tandem.config.JobSettings;
import dev.tandem.config.ObjectSettings;
import dev.tandem.config.SchemaHandling;
import dev.tandem.config.TableSelection;
import dev.tandem.config.ValueSettings;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.ScriptCatalog;
import dev.tandem.schema.compare.DdlComparison;
import dev.tandem.schema.compare.DdlReport;
import dev.tandem.schema.compare.Side;
import dev.tandem.spi.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DDL comparisons that stand alone. They change nothing. */
public final class Comparisons {
    public record Script(String name, String text, Dialect dialect) {
        Side side() {
            return side("");
        }

        /** A job that names tables or schemas means the usual schema where the script gives none. */
        Side sourceOf(JobSettings job) {
            boolean names = !job.tables().equals(new TableSelection(List.of(), List.of()))
                    || !job.scopes().objects().isEmpty()
                    || !job.scopes().schemas().isEmpty();
            return side(names ? TableName.USUAL_SCHEMA : "");
        }

        private Side side(String unnamedSchema) {
            return new Side(
                    name, dialect, Side.SCRIPT, new Catalog("", ScriptCatalog.of(name, text, dialect, unnamedSchema)));
        }
    }

    private Comparisons() {}

    /** A script stands in for its node. With {@code all}, the job's compare-ddl settings do not count. */
    public static DdlReport of(JobSettings job, @Nullable Script source, @Nullable Script target, boolean all) {
        try (Site from = Site.open(job.source(), job);
                Site to = Site.open(job.target(), job)) {
            return new Choice(
                            job,
                            source != null ? source.sourceOf(job) : Choice.describe(job, from),
                            wanted -> target != null ? target.side() : Choice.side(job.target(), to, wanted))
                    .compare(all, item -> false)
                    .report();
        }
    }

    public static DdlReport of(Script source, Script target, ObjectSettings settings) {
        Side ours = source.side();
        Side theirs = target.side();
        DdlComparison comparison = new DdlComparison(ours, theirs, ValueSettings.DEFAULT);
        for (Located table : Choice.tops(ours.catalog())) {
            if (table.kind() == ObjectKind.TABLE) {
                // One that is the counterpart of another table is only a namesake.
                theirs.find(table.topName())
                        .filter(other ->
                                ours.find(other.topName()).map(table::equals).orElse(true))
                        .ifPresentOrElse(
                                other -> comparison.add(
                                        comparison.between(table, other, settings, false), SchemaHandling.FORWARD),
                                () -> comparison.skipMissing(table.topName()));
            } else if (table.kind().isRelation()) {
                comparison.skip(table.topName(), "a script does not tell the types of a view's columns");
            }
        }
        return comparison.report();
    }

    /** What a compare job does before it reads rows. */
    public static void run(JobSettings job, Progress progress) {
        DdlReport report = of(job, null, null, false);
        report.requireAlike();
        progress.compared(report);
    }
}
