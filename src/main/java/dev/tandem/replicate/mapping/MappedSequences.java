package dev.tandem.replicate.mapping;

import dev.tandem.model.TableName;
import dev.tandem.schema.Renaming;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Stride;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A node's counters under the job's names. */
record MappedSequences(Sequences inner, Presentation presentation) implements Sequences {
    private static Map<TableName, Long> renamed(Map<TableName, Long> values, Renaming renaming) {
        return values.entrySet().stream()
                .collect(Collectors.toMap(entry -> renaming.names().apply(entry.getKey()), Map.Entry::getValue));
    }

    @Override
    public Map<TableName, Long> values() {
        return renamed(inner.values(), presentation.outward);
    }

    @Override
    public void advance(Map<TableName, Long> values) {
        inner.advance(renamed(values, presentation.inward));
    }

    @Override
    public boolean assign(TableName sequence, boolean upperHalf, long base, boolean overrule) {
        return inner.assign(presentation.ownName(sequence), upperHalf, base, overrule);
    }

    @Override
    public void takeLane(int number, int lanes) {
        inner.takeLane(number, lanes);
    }

    @Override
    public Map<TableName, Long> ofTables(List<TableName> tables) {
        return renamed(inner.ofTables(tables.stream().map(presentation::ownName).toList()), presentation.outward);
    }

    @Override
    public void advanceTables(Map<TableName, Long> values) {
        inner.advanceTables(renamed(values, presentation.inward));
    }

    @Override
    public List<Report> keepInRange() {
        return inner.keepInRange();
    }

    @Override
    public void keepAhead(List<TableName> tables, Stride stride) {
        inner.keepAhead(tables.stream().map(presentation::ownName).toList(), stride);
    }
}
