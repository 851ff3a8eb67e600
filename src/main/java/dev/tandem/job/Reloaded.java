package dev.tandem.job;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The jobs that a reload has found new, changed, gone and untouched. */
public record Reloaded(List<String> added, List<String> changed, List<String> removed, List<String> untouched) {
    public List<String> lines() {
        return Stream.of(
                        Map.entry("added", added),
                        Map.entry("changed", changed),
                        Map.entry("removed", removed),
                        Map.entry("untouched", untouched))
                .filter(group -> !group.getValue().isEmpty())
                .map(group -> group.getKey() + ": " + String.join(", ", group.getValue()))
                .toList();
    }
}
