package dev.tandem.schema.compare;

import java.util.List;

/**
 * The outcome of a DDL comparison.
 *
 * @param skipped the tables that were not compared, each with the reason
 */
public record DdlReport(
        String source, String target, int tablesCompared, List<String> skipped, List<Entry> differences) {
    /** {@code fix} is to be run on the target. Several differences can have the same one. */
    public record Entry(String table, String aspect, String onSource, String onTarget, List<String> fix) {}

    public String describe(Entry entry) {
        return "%s %s is %s on %s and %s on %s"
                .formatted(entry.table(), entry.aspect(), entry.onSource(), source, entry.onTarget(), target);
    }

    public void requireAlike() {
        if (!differences.isEmpty()) {
            throw new DdlMismatch(this);
        }
    }
}
