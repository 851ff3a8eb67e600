package dev.tandem.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Sets rows of text side by side. */
final class Columns {
    /** A longer cell pushes its own row aside, and not all others. */
    private static final int WIDEST = 48;

    private Columns() {}

    static List<String> aligned(String indent, List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(place -> rows.stream()
                        .mapToInt(row -> row.get(place).length())
                        .filter(width -> width <= WIDEST)
                        .max()
                        .orElse(0))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(place -> row.get(place)
                                + " "
                                        .repeat(Math.max(
                                                0,
                                                widths[place] - row.get(place).length())))
                        .collect(joining("  ", indent, ""))
                        .stripTrailing())
                .toList();
    }
}
