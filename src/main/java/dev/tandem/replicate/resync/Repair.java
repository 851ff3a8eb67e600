package dev.tandem.replicate.resync;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.conflict.StandingWrites;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.ConflictStore;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes a chunk's differences, except where the target's own write is still on its way to the source. */
record Repair(
        TargetSession session, ConflictStore conflicts, Route route, TableCopy table, Iterable<Transaction> pieces) {
    void lock() {
        if (!table.shape().isKeyless()) {
            for (Transaction piece : pieces) {
                writer().lock(keys(rowChanges(piece).filter(this::isWanted).map(RowChange::row)), true);
            }
        }
    }

    /** With {@code exchange}, every old row is deleted before any new one goes in. */
    void write(Supplier<StandingWrites> standing, boolean exchange) {
        StandingWrites first = standing.get();
        if (first.addToCounters()) {
            pieces.forEach(piece -> conflicts.add(rowChanges(piece)
                    .filter(first::explains)
                    .map(ConflictStore.Entry::unsettled)
                    .toList()));
        }
        forEachPiece(first, changes -> {
            keepOverwritten(changes);
            List<Row> unwanted = keys(changes.stream()
                    .filter(change -> change.before() != null && (exchange || change.after() == null))
                    .map(RowChange::row));
            if (!unwanted.isEmpty()) {
                writer().delete(unwanted);
            }
            if (!exchange) {
                List<Row> notFound = writer().update(rows(changes, RowChange.Operation.UPDATE), false);
                insert(Stream.concat(notFound.stream(), rows(changes, RowChange.Operation.INSERT).stream())
                        .toList());
            }
        });
        if (exchange) {
            forEachPiece(
                    standing.get(),
                    changes -> insert(changes.stream()
                            .map(RowChange::after)
                            .filter(Objects::nonNull)
                            .toList()));
        }
    }

    private void forEachPiece(StandingWrites standing, Consumer<List<RowChange>> action) {
        for (Transaction piece : pieces) {
            action.accept(rowChanges(piece)
                    .filter(change -> !standing.explains(change) && isWanted(change))
                    .toList());
        }
        action.accept(
                standing.hiddenDifferences().stream().filter(this::isWanted).toList());
    }

    private static Stream<RowChange> rowChanges(Transaction piece) {
        return piece.changes().stream().map(RowChange.class::cast);
    }

    private boolean isWanted(RowChange change) {
        return change.after() != null || !table.mode().merges();
    }

    private void keepOverwritten(List<RowChange> changes) {
        if (table.keepsOverwritten()) {
            String reason = "overwritten by a copy from " + route.source().name();
            conflicts.add(changes.stream()
                    .filter(change -> change.before() != null)
                    .map(change -> ConflictStore.Entry.overwritten(
                            change, route.target().name(), reason))
                    .toList());
        }
    }

    private RowWriter writer() {
        return session.rows(table.shape());
    }

    private void insert(List<Row> rows) {
        if (!rows.isEmpty()) {
            writer().insert(rows);
        }
    }

    private List<Row> keys(Stream<Row> rows) {
        return rows.map(table.shape()::keyOf).toList();
    }

    private static List<Row> rows(List<RowChange> changes, RowChange.Operation operation) {
        return changes.stream()
                .filter(change -> change.operation() == operation)
                .map(RowChange::row)
                .toList();
    }
}
