package dev.tandem.campaign;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The breaches of Tandem's promises that one run has shown. */
final class Findings {
    private static final int EXAMPLES = 3;

    enum Rule {
        EQUAL_NODES,
        NO_WRITE_LOST,
        NO_WRITE_INVENTED,
        WHOLE_TRANSACTIONS,
        WINNERS_STAY
    }

    private final Map<Rule, List<String>> breaches = new EnumMap<>(Rule.class);

    synchronized void add(Rule rule, String breach) {
        breaches.computeIfAbsent(rule, key -> new ArrayList<>()).add(breach);
    }

    /** For each broken rule, how often and the first few cases. */
    synchronized List<String> summary() {
        return breaches.entrySet().stream()
                .map(rule -> "Oracle: %s broken %d times\n    %s"
                        .formatted(
                                rule.getKey(),
                                rule.getValue().size(),
                                String.join(
                                        "\n    ",
                                        rule.getValue().stream().limit(EXAMPLES).toList())))
                .toList();
    }
}
