package dev.tandem.replicate.conflict;

import dev.tandem.config.ConflictPolicy;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A table's counter columns, in the order in which its policy names them. */
public final class Counters {
    private final int[] places;
    private final int[] others;

    private Counters(int[] places, int columns) {
        this.places = places;
        this.others = IntStream.range(0, columns)
                .filter(place -> Arrays.stream(places).noneMatch(counter -> counter == place))
                .toArray();
    }

    /** Empty unless the table has a key, and all the columns as exact numbers outside it. */
    public static Optional<Counters> of(TableShape table, ConflictPolicy policy) {
        int[] places = policy.counters().stream()
                .flatMapToInt(name -> IntStream.range(0, table.columns().size())
                        .filter(place -> canCount(table, table.columns().get(place), name))
                        .limit(1))
                .toArray();
        return places.length == 0 || places.length < policy.counters().size()
                ? Optional.empty()
                : Optional.of(new Counters(places, table.columns().size()));
    }

    private static boolean canCount(TableShape table, TableShape.Column column, String name) {
        LogicalType.Family family = column.type().family();
        return column.name().equalsIgnoreCase(name)
                && !table.keyNames().contains(column.name())
                && (family.isInteger() || family == LogicalType.Family.DECIMAL);
    }

    /** What a change has added to each counter; empty if it removed the row from its key, or left no numbers to tell by. */
    Optional<List<BigDecimal>> addedBy(RowChange change) {
        if (change.after() == null || change.moves()) {
            return Optional.empty();
        } else if (change.operation() == RowChange.Operation.INSERT) {
            return values(change.after());
        }
        return values(change.after())
                .flatMap(after -> Optional.ofNullable(change.before())
                        .flatMap(this::values)
                        .map(before -> plus(
                                after, before.stream().map(BigDecimal::negate).toList())));
    }

    private Optional<List<BigDecimal>> values(Row row) {
        List<BigDecimal> values = new ArrayList<>(places.length);
        for (String text : row.project(places).texts()) {
            // NaN and Infinity end in a letter.
            if (text == null || !Character.isDigit(text.charAt(text.length() - 1))) {
                return Optional.empty();
            }
            values.add(new BigDecimal(text));
        }
        return Optional.of(values);
    }

    static List<BigDecimal> plus(List<BigDecimal> one, List<BigDecimal> other) {
        return one.isEmpty() || other.isEmpty()
                ? (one.isEmpty() ? other : one)
                : IntStream.range(0, one.size())
                        .mapToObj(i -> one.get(i).add(other.get(i)))
                        .toList();
    }

    /** Whether it is an update of nothing but counters, which stands in no other write's way. */
    boolean onlyCounts(RowChange change) {
        return change.before() != null
                && change.after() != null
                && change.before().project(others).equals(change.after().project(others))
                && addedBy(change).isPresent();
    }

    /** The row must have numbers in its counters. */
    Row raised(Row row, List<BigDecimal> by) {
        return row.with(
                places,
                Row.of(plus(values(row).orElseThrow(), by).stream()
                        .map(BigDecimal::toPlainString)
                        .toArray(String[]::new)));
    }

    /** A row that leaves all but its key and its counters as they are. */
    Row alone(Row row, TableShape table) {
        int[] key = table.placesOf(table.keyNames());
        int[] rest = Arrays.stream(others)
                .filter(place -> Arrays.stream(key).noneMatch(part -> part == place))
                .toArray();
        Row.Builder gaps = new Row.Builder();
        Arrays.stream(rest).forEach(place -> gaps.addUnchanged());
        return row.with(rest, gaps.build());
    }
}
