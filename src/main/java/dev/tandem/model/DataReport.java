package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of comparing rows.
 *
 * @param share such as 2/8 for one share, and empty for the whole
 * @param fingerprint the same for the shares of one comparison
 * @param problems what has kept rows from being checked, besides the tables' own problems
 * @param notes all that was skipped or tolerated, besides the tables' own notes
 */
public record DataReport(
        String job,
        Verdict verdict,
        Instant started,
        Instant ended,
        Node source,
        Node target,
        String share,
        String fingerprint,
        RowCounts counts,
        List<String> problems,
        List<String> notes,
        List<Table> tables) {
    public enum Verdict {
        EQUAL,
        /** No difference was found, but not every row was checked. */
        INCONCLUSIVE,
        DIFFERENT;

        public static Verdict of(RowCounts counts, boolean complete) {
            return counts.differences() > 0 ? DIFFERENT : complete && counts.unchecked() == 0 ? EQUAL : INCONCLUSIVE;
        }

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The positions are those of the node's log, and empty where it has none or does not tell. */
    public record Node(String name, String product, String address, String positionAtStart, String positionAtEnd) {}

    /** One side of a table. Its digest does not depend on the order of the parts, and equals the other side's if the rows do. */
    public record Side(String name, long rows, String digest) {
        public Side {
            if (!digest.matches("\\p{XDigit}{16}")) {
                throw new IllegalArgumentException("a digest has 16 hexadecimal digits");
            }
        }
    }

    /** {@code fetched} are those whose rows were read, and {@code resumed} those that an earlier run had done. */
    public record Parts(int all, int fetched, int resumed) {}

    /**
     * One table, view or query.
     *
     * @param key empty if its rows are compared as a multiset
     * @param rows those that were kept
     */
    public record Table(
            Side source,
            Side target,
            Verdict verdict,
            String method,
            List<String> key,
            List<String> columns,
            Parts parts,
            RowCounts counts,
            List<String> problems,
            List<String> notes,
            List<KeptRow> rows) {
        public String name() {
            return source.name().equals(target.name()) ? source.name() : source.name() + " -> " + target.name();
        }

        Table withoutRows() {
            return new Table(
                    source, target, verdict, method, key, List.of(), parts, counts, problems, notes, List.of());
        }
    }

    /** The values are in the order of the table's columns. A side has none if it lacks the row, or if values are left out. */
    public record KeptRow(
            RowOutcome outcome,
            List<String> differing,
            @JsonSetter(nulls = Nulls.SET) @Nullable List<@Nullable String> source,
            @JsonSetter(nulls = Nulls.SET) @Nullable List<@Nullable String> target) {}

    /** Works the totals and the verdict out from the tables. */
    public DataReport with(List<Table> all) {
        RowCounts total = all.stream().map(Table::counts).reduce(RowCounts.NONE, RowCounts::plus);
        boolean complete = problems.isEmpty()
                && all.stream().allMatch(table -> table.problems().isEmpty());
        return new DataReport(
                job,
                Verdict.of(total, complete),
                started,
                ended,
                source,
                target,
                share,
                fingerprint,
                total,
                problems,
                notes,
                all);
    }

    public DataReport noting(List<String> more) {
        return new DataReport(
                job,
                verdict,
                started,
                ended,
                source,
                target,
                share,
                fingerprint,
                counts,
                problems,
                Stream.concat(notes.stream(), more.stream()).toList(),
                tables);
    }

    public DataReport withoutRows() {
        return with(tables.stream().map(Table::withoutRows).toList());
    }
}
