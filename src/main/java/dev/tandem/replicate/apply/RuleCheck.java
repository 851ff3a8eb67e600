package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.spi.RowWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks by query the rules that our writes are not held to, where the target's own writes could have broken one. */
final class RuleCheck {
    /** The rows of one table that break a rule, by their keys. */
    record Breach(String rule, Set<Row> keys) {
        Breach and(Breach other) {
            return new Breach(
                    rule, Stream.concat(keys.stream(), other.keys.stream()).collect(Collectors.toSet()));
        }

        boolean includes(RowChange change) {
            return Stream.of(change.before(), change.after())
                    .anyMatch(row -> row != null && keys.contains(change.table().keyOf(row)));
        }
    }

    private final Map<TableShape, List<RowChange>> written = new LinkedHashMap<>();
    private final Ledger ledger;
    private final Arbiter arbiter;
    private final boolean wholeTables;

    /** With {@code wholeTables} the rows are not kept, for a batch that may not fit in memory. */
    RuleCheck(Ledger ledger, Arbiter arbiter, boolean wholeTables) {
        this.ledger = ledger;
        this.arbiter = arbiter;
        this.wholeTables = wholeTables;
    }

    void wrote(TableShape table, List<RowChange> changes) {
        if (arbiter.isTwoWay()) {
            written.computeIfAbsent(table, key -> new ArrayList<>()).addAll(wholeTables ? List.of() : changes);
        }
    }

    /** By table id, for what was written since the last call. {@code earlier} are the breaches whose rows this try has left out. */
    Map<String, Breach> broken(Map<String, Breach> earlier) {
        Map<String, Breach> broken = new HashMap<>();
        // During a copy, a parent may simply not have arrived yet.
        if (!ledger.isCopying() && (arbiter.wroteLately() || ledger.mayDiffer())) {
            written.forEach((table, changes) -> ledger.session().rows(table).uncheckedRules().stream()
                    .filter(rule -> rule.partners().stream()
                            .anyMatch(partner -> arbiter.wroteLately(partner) || ledger.mayDiffer(partner)))
                    .filter(rule -> wholeTables ? rule.isBroken() : isBrokenBy(rule, table, changes))
                    .findFirst()
                    .ifPresent(rule -> {
                        Set<Row> keys = new HashSet<>();
                        culprits(rule, table, changes).forEach(change -> change.forEachKey(keys::add));
                        keys.removeAll(
                                earlier.containsKey(table.id())
                                        ? requireNonNull(earlier.get(table.id()))
                                                .keys()
                                        : Set.of());
                        if (keys.isEmpty()) {
                            ledger.outOfSync(
                                    table.id(),
                                    table.name(),
                                    "rows on " + ledger.route().target().name() + " break constraint " + rule.name(),
                                    true);
                        } else {
                            broken.put(table.id(), new Breach(rule.name(), keys));
                        }
                    }));
        }
        written.clear();
        return broken;
    }

    boolean isEmpty() {
        return written.isEmpty();
    }

    private static List<RowChange> culprits(RowWriter.Rule rule, TableShape table, List<RowChange> changes) {
        if (changes.size() <= 1) {
            return changes;
        }
        return Stream.of(changes.subList(0, changes.size() / 2), changes.subList(changes.size() / 2, changes.size()))
                .filter(half -> isBrokenBy(rule, table, half))
                .flatMap(half -> culprits(rule, table, half).stream())
                .toList();
    }

    static boolean isBrokenBy(RowWriter.Rule rule, TableShape table, List<RowChange> changes) {
        return rule.isBrokenBy(
                changes.stream().map(RowChange::after).filter(Objects::nonNull).toList(),
                changes.stream()
                        .map(RowChange::before)
                        .filter(Objects::nonNull)
                        .map(table::keyOf)
                        .toList());
    }
}
