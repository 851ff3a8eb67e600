package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.RowWriter;
import dev.tandem.state.CopyMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Writes one table's share of a batch with as few statements as the table allows. */
final class TableWriter {
    private final Ledger ledger;
    private final TableShape table;
    private final RowWriter writer;
    private final Parking parking;
    private final Set<Row> contested;
    private final boolean copying;
    private final boolean careful;
    private final boolean insertsOverwrite;
    private final boolean keepsRows;

    /** {@code contested} are the keys where these changes have beaten a write of the target's own. */
    TableWriter(
            Ledger ledger,
            TableShape table,
            RowWriter writer,
            Set<Row> contested,
            boolean careful,
            ToLongFunction<RowChange> commitTime) {
        this.parking = new Parking(ledger, table, writer, commitTime);
        this.ledger = ledger;
        this.table = table;
        this.writer = writer;
        this.contested = contested;
        this.careful = careful;
        this.keepsRows = ledger.route().job().bidirectional()
                && ledger.route().job().scopes().excludesColumns();
        this.copying = ledger.state(table.id()).copyMode() != CopyMode.NONE;
        // In a two-way job, a row that is in the way is somebody's write, which must not vanish.
        this.insertsOverwrite = copying || (careful && !ledger.route().job().bidirectional());
    }

    void write(List<RowChange> changes) {
        if (careful) {
            writeCarefully(changes);
        } else {
            writeAtOnce(changes);
        }
    }

    /** Halves the changes until each part goes in, which also restores the order that a second unique key may need. */
    private void writeCarefully(List<RowChange> changes) {
        try {
            ledger.session().attempt(() -> writeAtOnce(changes));
        } catch (DatabaseException e) {
            if (e.kind() != DatabaseException.Kind.DATA) {
                throw e;
            }
            if (changes.size() == 1) {
                parking.park(changes, writer.objection(changes.get(0).row()).orElse(e.reason()), false);
            } else {
                writeCarefully(changes.subList(0, changes.size() / 2));
                writeCarefully(changes.subList(changes.size() / 2, changes.size()));
            }
        }
    }

    Parking parking() {
        return parking;
    }

    private void writeAtOnce(List<RowChange> changes) {
        boolean allNew = table.isKeyless() || (contested.isEmpty() && !insertsOverwrite);
        if (allNew && changes.stream().allMatch(change -> change.operation() == RowChange.Operation.INSERT)) {
            insert(changes.stream().map(RowChange::row).toList());
        } else if (table.isKeyless()) {
            writeKeyless(changes);
        } else {
            Fold fold = new Fold(table, key -> insertsOverwrite || contested.contains(key), changes.size());
            for (RowChange change : changes) {
                // The new row must not get the old one's excluded values.
                if (keepsRows && fold.reinserts(change)) {
                    flush(fold);
                }
                if (!(keepsRows ? fold.addKeepingRows(change) : fold.add(change))) {
                    flush(fold);
                    move(change);
                }
            }
            flush(fold);
        }
    }

    private void move(RowChange change) {
        if (!writer.move(table.keyOf(requireNonNull(change.before())), change.row())) {
            refresh();
        }
    }

    private void flush(Fold fold) {
        List<Row> deletes = new ArrayList<>();
        List<Row> updates = new ArrayList<>();
        List<Row> winners = new ArrayList<>();
        List<Row> inserts = new ArrayList<>();
        fold.drainTo(deletes, (key, row) -> (contested.contains(key) ? winners : updates).add(row), inserts);
        if (!deletes.isEmpty()) {
            writer.delete(deletes);
        }
        for (Row notFound : Stream.concat(writer.update(updates, false).stream(), writer.update(winners, true).stream())
                .toList()) {
            if (!notFound.isPartial()) {
                inserts.add(notFound);
            } else if (!copying) {
                refresh();
            }
        }
        insert(inserts);
    }

    private void writeKeyless(List<RowChange> changes) {
        Map<Row, Deque<Row>> added = new LinkedHashMap<>();
        List<Row> deletes = new ArrayList<>();
        for (RowChange change : changes) {
            if (change.before() != null) {
                Row content = table.keyOf(change.before());
                Deque<Row> twins = added.get(content);
                if (twins == null || twins.poll() == null) {
                    deletes.add(content);
                }
            }
            // An update without an old row left the row as it was.
            if (change.after() != null
                    && (change.before() != null || change.operation() == RowChange.Operation.INSERT)) {
                added.computeIfAbsent(table.keyOf(change.row()), content -> new ArrayDeque<>(1))
                        .add(change.row());
            }
        }
        if (!deletes.isEmpty() && writer.delete(deletes) < deletes.size() && !copying) {
            refresh();
        }
        insert(added.values().stream().flatMap(Deque::stream).toList());
    }

    private void insert(List<Row> rows) {
        if (!rows.isEmpty()) {
            writer.insert(rows);
        }
    }

    private void refresh() {
        ledger.requestCopy(
                table.id(),
                CopyMode.REFRESH,
                "a changed row was not found on " + ledger.route().target().name());
    }
}
