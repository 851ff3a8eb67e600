package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.ConflictStore;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Empties tables, but for the rows that the target wrote itself and the source has yet to receive. */
final class Truncator {
    private Truncator() {}

    static void apply(List<TableShape> tables, Transaction origin, Ledger ledger, Arbiter arbiter, TableAccess access) {
        Map<TableShape, RowWriter> writers = new LinkedHashMap<>();
        tables.forEach(table -> access.writerFor(table).ifPresent(writer -> writers.put(table, writer)));
        if (writers.isEmpty()) {
            return;
        }
        List<TableName> names = writers.keySet().stream().map(TableShape::name).toList();
        ledger.session().lockExclusively(names);
        long upTo = arbiter.barrier();
        Map<TableShape, List<Row>> spared = new HashMap<>();
        writers.keySet()
                .forEach(table -> spared.put(
                        table,
                        arbiter.standing(table, origin.position(), arbiter.seenBy(origin.position()), upTo, id -> true)
                                .keys()));
        // The TRUNCATE has taken a counter's base away on one node, and not on the other.
        spared.forEach((table, keys) -> {
            if (!keys.isEmpty() && arbiter.policies().counters(table).isPresent()) {
                ledger.store()
                        .conflicts()
                        .add(keys.stream()
                                .map(key -> ConflictStore.Entry.unsettled(table, key))
                                .toList());
                ledger.settling(true);
            }
        });
        boolean truncated = spared.values().stream().allMatch(List::isEmpty) && truncate(ledger.session(), names);

        if (!truncated) {
            writers.forEach((table, writer) -> writer.deleteAllExcept(requireNonNull(spared.get(table))));
        }
        if (!truncated && !ledger.isCopying()) {
            writers.forEach((table, writer) -> writer.uncheckedRules().stream()
                    // MySQL only empties a parent while its checks are off, and then has the same orphans.
                    .filter(rule -> ledger.route().source().traits().logsCascades()
                            || rule.partners().stream().anyMatch(arbiter::wroteLately)
                            || arbiter.wroteLately(table.name()))
                    .filter(RowWriter.Rule::isBroken)
                    .findFirst()
                    .ifPresent(rule -> ledger.outOfSync(
                            table.id(),
                            table.name(),
                            "after a TRUNCATE, rows on "
                                    + ledger.route().target().name() + " break constraint " + rule.name(),
                            true)));
        }
    }

    /** False if a table outside the statement refers to one of these. */
    private static boolean truncate(TargetSession session, List<TableName> names) {
        try {
            session.attempt(() -> session.truncate(names));
            return true;
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return false;
        }
    }
}
