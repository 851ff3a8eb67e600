package dev.tandem.replicate.apply;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The row changes that are written together, by table. */
final class Slice {
    /** One table's changes, each with the transaction that it came in. */
    record Part(TableShape table, List<RowChange> changes, List<Transaction> origins) {
        /** The keys of rows that may be on the target already. */
        List<Row> keys(boolean includingNew) {
            Set<Row> keys = new LinkedHashSet<>();
            changes.stream()
                    .filter(change -> includingNew || change.operation() != RowChange.Operation.INSERT)
                    .forEach(change -> change.forEachKey(keys::add));
            return List.copyOf(keys);
        }

        /** When the last change to a row was committed. The keys are only looked at if anybody asks. */
        ToLongFunction<RowChange> commitTimes() {
            Map<Row, Long> times = new HashMap<>();
            return asked -> {
                for (int i = times.isEmpty() ? 0 : changes.size(); i < changes.size(); i++) {
                    long time = origins.get(i).commitTime();
                    changes.get(i).forEachKey(key -> times.put(key, time));
                }
                return times.getOrDefault(
                        table.keyOf(asked.row()), origins.get(0).commitTime());
            };
        }
    }

    private final Map<String, Part> parts = new LinkedHashMap<>();
    private long weight;

    /** False if the slice is full, or has this table in another shape. */
    boolean add(RowChange change, Transaction origin) {
        Part part = parts.computeIfAbsent(
                change.table().id(), id -> new Part(change.table(), new ArrayList<>(), new ArrayList<>()));
        if (part.table() != change.table() || weight > 2 * Batch.FULL_WEIGHT) {
            return false;
        }
        part.changes().add(change);
        part.origins().add(origin);
        weight += change.weight();
        return true;
    }

    List<Part> parts() {
        return parts.values().stream().filter(part -> !part.changes().isEmpty()).toList();
    }
}
