package dev.tandem.compare;

import java.util.List;

/**
 * Rows of a table that are compared in one go: a key range, a remainder, or those of the user's conditions.
 *
 * @param above the range's lower bound, as {@code upTo} is its upper one; empty at an open end
 * @param remainder -1 for none
 * @param conditions the places of the conditions, any of which a row may meet
 */
record Part(int ordinal, List<String> above, List<String> upTo, int remainder, List<Integer> conditions) {
    static Part range(int ordinal, List<String> above, List<String> upTo) {
        return new Part(ordinal, above, upTo, -1, List.of());
    }

    static Part meeting(List<Integer> conditions) {
        return new Part(conditions.get(0), List.of(), List.of(), -1, conditions);
    }

    boolean isRange() {
        return !above.isEmpty() || !upTo.isEmpty();
    }
}
