package dev.tandem.schema.compare;

import dev.tandem.config.ObjectSettings;
import dev.tandem.config.SchemaHandling;
import dev.tandem.config.ValueSettings;
import dev.tandem.model.Located;
import dev.tandem.model.TableName;
import dev.tandem.schema.compare.Difference.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares tables of one side with their counterparts on the other, and keeps what it finds for one report. */
public final class DdlComparison {
    private final Side source;
    private final Side target;
    private final ValueSettings values;
    private final List<Difference> differences = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();
    private int compared;

    public DdlComparison(Side source, Side target, ValueSettings values) {
        this.source = source;
        this.target = target;
        this.values = values;
    }

    /** Only finds the differences. With {@code layout}, any difference in partitioning is one. */
    public List<Difference> between(Located ours, Located theirs, ObjectSettings settings, boolean layout) {
        return new TableComparison(source, target, ours, theirs, settings, values).run(layout);
    }

    /** Takes in a table's differences, as they will be once the job has handled its schema. */
    public void add(List<Difference> found, SchemaHandling handling) {
        compared++;
        Set<String> oneSided = found.stream()
                .filter(difference -> difference.sort() == Sort.COLUMN)
                .map(difference -> difference.columns().get(0).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        found.stream()
                .filter(difference -> switch (handling) {
                    case FORWARD, ASYNCHRONOUS -> true;
                    case DROP_AND_RECREATE -> false;
                    case DONT_APPLY -> !isAbout(difference, oneSided);
                    // A column that is added to a table with rows takes NULL.
                    case ALTER_AND_APPLY ->
                        !isAbout(difference, oneSided)
                                && difference.sort() != Sort.PRECISION
                                && !(difference.sort() == Sort.NULLABLE
                                        && difference.onTarget().equals("yes"));
                })
                .forEach(differences::add);
    }

    private static boolean isAbout(Difference difference, Set<String> columns) {
        return difference.columns().stream().anyMatch(column -> columns.contains(column.toLowerCase(Locale.ROOT)));
    }

    public void skip(TableName table, String reason) {
        skipped.add(table + ": " + reason);
    }

    public void skipMissing(TableName table) {
        skip(table, "it does not exist on " + target.name());
    }

    /** For a job that should have the table on both sides by now. */
    public void addMissing(TableName table) {
        differences.add(new Difference(
                table, Sort.TABLE, "table", Difference.PRESENT, Difference.ABSENT, List.of(), List.of()));
    }

    public List<Difference> differences() {
        return differences;
    }

    public DdlReport report() {
        return report(differences);
    }

    public DdlReport report(List<Difference> some) {
        return new DdlReport(
                source.name(),
                target.name(),
                compared,
                skipped,
                some.stream()
                        .map(difference -> new DdlReport.Entry(
                                difference.table().toString(),
                                difference.aspect(),
                                difference.onSource(),
                                difference.onTarget(),
                                difference.fix().stream()
                                        .flatMap(event -> FixSql.of(event, target.dialect()).stream())
                                        .toList()))
                        .toList());
    }
}
