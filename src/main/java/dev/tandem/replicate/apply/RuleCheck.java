package dev.tandem.replicate.apply;

import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.spi.RowWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Checks by query the rules that our writes are not held to, where the target's own writes could have broken one. */
final class RuleCheck {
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

    /** The broken rules' names by table id, for what was written since the last call. */
    Map<String, String> broken() {
        Map<String, String> broken = new HashMap<>();
        // During a copy, a parent may simply not have arrived yet.
        if (!ledger.isCopying()) {
            written.forEach((table, changes) -> ledger.session().rows(table).uncheckedRules().stream()
                    .filter(rule -> rule.partners().stream().anyMatch(arbiter::wroteLately))
                    .filter(rule -> wholeTables ? rule.isBroken() : isBrokenBy(rule, table, changes))
                    .findFirst()
                    .ifPresent(rule -> broken.put(table.id(), rule.name())));
        }
        written.clear();
        return broken;
    }

    boolean isEmpty() {
        return written.isEmpty();
    }

    private static boolean isBrokenBy(RowWriter.Rule rule, TableShape table, List<RowChange> changes) {
        return rule.isBrokenBy(
                changes.stream().map(RowChange::after).filter(Objects::nonNull).toList(),
                changes.stream()
                        .map(RowChange::before)
                        .filter(Objects::nonNull)
                        .map(table::keyOf)
                        .toList());
    }
}
