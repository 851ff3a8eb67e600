package dev.tandem.model;

import java.util.List;
import java.util.Set;

/**
 * Tables that one statement emptied.
 *
 * @param partly the ids of tables that lost only the rows of some partitions
 */
public record Truncation(List<TableShape> tables, Set<String> partly) implements Change {
    public Truncation(List<TableShape> tables) {
        this(tables, Set.of());
    }
}
