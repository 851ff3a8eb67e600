package dev.tandem.connector.postgres;

import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which transactions a snapshot shows. The log has 32-bit transaction ids, which wrap around. */
record Visibility(int firstUnassigned, Set<Integer> running) implements IntPredicate {
    /** Reads a {@code pg_snapshot}: the oldest running id, the first unassigned one, and those still running. */
    static Visibility parse(String snapshot) {
        String[] parts = snapshot.split(":", -1);
        return new Visibility(
                (int) Long.parseLong(parts[1]),
                Stream.of(parts[2].split(",", -1))
                        .filter(id -> !id.isEmpty())
                        .map(id -> (int) Long.parseLong(id))
                        .collect(Collectors.toSet()));
    }

    @Override
    public boolean test(int transactionId) {
        return transactionId - firstUnassigned < 0 && !running.contains(transactionId);
    }
}
