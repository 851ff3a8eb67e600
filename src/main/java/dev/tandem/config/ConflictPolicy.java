package dev.tandem.config;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * How concurrent writes to a table's rows are settled.
 *
 * @param winner a node's name, {@link #LATEST}, or the empty string to leave it to the wider scope
 * @param counters the columns whose concurrent changes add up
 */
public record ConflictPolicy(String winner, List<String> counters) {
    public static final ConflictPolicy UNSET = new ConflictPolicy("", List.of());
    private static final String LATEST = "latest";

    static ConflictPolicy of(Section scope) {
        return new ConflictPolicy(scope.text("winner").orElse("").strip(), SettingsFile.patterns(scope, "counters"));
    }

    /** Refuses a policy that could have no effect. */
    static void check(Section scope, boolean twoWay, NodeSettings source, NodeSettings target) {
        ConflictPolicy policy = of(scope);
        if (!twoWay && !policy.equals(UNSET)) {
            throw scope.error(
                    policy.winner.isEmpty() ? "counters" : "winner",
                    "has no effect on a one-way job; remove it, or set bidirectional: true");
        } else if (Stream.of("", LATEST, source.name(), target.name()).noneMatch(policy.winner::equalsIgnoreCase)) {
            throw scope.error("winner", "must be " + LATEST + ", " + source + " or " + target);
        }
    }

    ConflictPolicy within(ConflictPolicy wider) {
        return new ConflictPolicy(
                winner.isEmpty() ? wider.winner : winner, counters.isEmpty() ? wider.counters : counters);
    }

    public boolean favours(String node) {
        return !winner.equalsIgnoreCase(LATEST) && winner.equalsIgnoreCase(node);
    }

    @Override
    public String toString() {
        return ("winner " + winner + ", counters " + counters).toLowerCase(Locale.ROOT);
    }
}
