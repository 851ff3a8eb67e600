package dev.tandem.job;

import dev.tandem.model.Conflict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the parked rows that stand in each other's way, and so can only be decided together. */
final class Tangles {
    private final Map<Conflict.Place, List<Conflict>> byOwnPlace;
    private final Map<Conflict.Place, List<Conflict>> byAnyPlace = new HashMap<>();

    Tangles(List<Conflict> parked) {
        byOwnPlace = parked.stream().collect(Collectors.groupingBy(Conflict::place));
        parked.forEach(record -> record.places()
                .forEach(place -> byAnyPlace
                        .computeIfAbsent(place, key -> new ArrayList<>())
                        .add(record)));
    }

    /** The records, followed by all that they lead to. Two that only refer to one parent are not tangled by that. */
    List<Conflict> around(List<Conflict> start) {
        Set<Conflict> found = new LinkedHashSet<>(start);
        Set<Conflict.Place> visited = new HashSet<>();
        Deque<Conflict> open = new ArrayDeque<>(start);
        for (Conflict record = open.poll(); record != null; record = open.poll()) {
            record.places()
                    .filter(place ->
                            (byOwnPlace.containsKey(place) || place.key().isEmpty()) && visited.add(place))
                    .flatMap(place -> byAnyPlace.getOrDefault(place, List.of()).stream())
                    .filter(found::add)
                    .forEach(open::add);
        }
        return List.copyOf(found);
    }

    /** Each tangle that has one of the records. */
    List<List<Conflict>> of(List<Conflict> records) {
        Set<Conflict> done = new HashSet<>();
        List<List<Conflict>> tangles = new ArrayList<>();
        for (Conflict record : records) {
            if (!done.contains(record)) {
                tangles.add(around(List.of(record)));
                done.addAll(tangles.get(tangles.size() - 1));
            }
        }
        return tangles;
    }
}
