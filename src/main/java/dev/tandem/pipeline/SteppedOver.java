package dev.tandem.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.translate.Omission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts a script's statements that are no table, index or view DDL, by kind. */
public final class SteppedOver {
    private static final int LINES_SHOWN = 5;

    private final Map<String, List<Integer>> lines = new LinkedHashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Set<String> harmful = new HashSet<>();

    public void add(Statement statement) {
        Statement.Other other = statement.other();
        if (other != null) {
            // Each object that is left out has to be made by hand, so each gets its line.
            if (counts.merge(other.kind(), 1, Integer::sum) <= LINES_SHOWN
                    || other.kind().startsWith("CREATE ")) {
                lines.computeIfAbsent(other.kind(), kind -> new ArrayList<>()).add(statement.line());
            }
            if (!other.harmless()) {
                harmful.add(other.kind());
            }
        }
    }

    /** Whether any of them would have changed data or objects. */
    public boolean matters() {
        return !harmful.isEmpty();
    }

    /** One line for each kind. */
    public List<Omission> summary() {
        List<Omission> summary = new ArrayList<>();
        lines.forEach((kind, places) -> {
            int more = requireNonNull(counts.get(kind)) - places.size();
            summary.add(new Omission(
                    kind + (places.size() == 1 ? " at line " : " at lines ")
                            + places.stream().map(String::valueOf).collect(joining(", "))
                            + (more > 0 ? " and " + more + " more" : "") + " is no table, index or view DDL",
                    !harmful.contains(kind)));
        });
        return summary;
    }
}
