package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.schema.References.Action;
import dev.tandem.schema.References.Link;
import dev.tandem.spi.RowWriter;
import dev.tandem.state.CopyMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Does on the target what the source's foreign keys did without logging it. It works through one slice at a time. */
final class Cascades {
    private static final int ROWS_AT_ONCE = 5000;

    private final Ledger ledger;
    private final TableAccess access;
    private final boolean careful;
    private final List<RowChange> causes = new ArrayList<>();
    private final Set<String> causingTables = new HashSet<>();
    private final Set<String> reached = new HashSet<>();
    private final Set<RowChange> lost = Collections.newSetFromMap(new IdentityHashMap<>());

    Cascades(Ledger ledger, TableAccess access, boolean careful) {
        this.ledger = ledger;
        this.access = access;
        this.careful = careful;
    }

    /** Whether the cascades so far have to run before this change. Deletes can be made in any order. */
    boolean mustPrecede(RowChange next) {
        return !causes.isEmpty()
                && reached.contains(next.table().id())
                && (next.after() != null || next.table().isKeyless());
    }

    void add(RowChange change) {
        if (change.cascades()) {
            causes.add(change);
            if (causingTables.add(change.table().id())) {
                reached.addAll(ledger.references().descendants(change.table().name()));
            }
        }
    }

    void leaveOut(List<RowChange> changes) {
        lost.addAll(changes);
    }

    /** Call once the slice is written. */
    void run() {
        causes.removeIf(lost::contains);
        follow(causes);
        causes.clear();
        causingTables.clear();
        reached.clear();
        lost.clear();
    }

    private void follow(List<RowChange> changes) {
        for (int start = 0, end = 1; start < changes.size(); start = end++) {
            RowChange first = changes.get(start);
            while (first.after() == null
                    && end < changes.size()
                    && changes.get(end).after() == null
                    && changes.get(end).table() == first.table()) {
                end++;
            }
            for (Link link : ledger.references().to(first.table().name())) {
                follow(link, changes.subList(start, end));
            }
        }
    }

    /** The changes are one update, or deletes from one table. */
    private void follow(Link link, List<RowChange> changes) {
        RowChange first = changes.get(0);
        int[] referred = first.table().placesOf(link.parentColumns());
        Action action = first.after() == null ? link.onDelete() : link.onUpdate();
        List<Row> old = changes.stream()
                .map(change -> requireNonNull(change.before()).project(referred))
                .toList();
        Row fresh = action == Action.SET_NULL
                ? Row.of(new String[referred.length])
                : first.after() == null ? null : first.row().project(referred);
        if (action == Action.NONE || old.get(0).equals(fresh)) {
            return;
        }
        Optional<RowWriter> writer = link.selected() ? access.writerFor(link.child()) : Optional.empty();
        if (writer.isEmpty() || ledger.state(link.child().id()).copyMode() != CopyMode.NONE) {
            ledger.references().descendants(link.child().name()).stream()
                    .filter(id -> !id.equals(link.child().id()) || writer.isEmpty())
                    .forEach(id -> ledger.requestCopy(
                            id,
                            CopyMode.REFRESH,
                            "a cascade passed through " + link.child().name() + ", whose rows are not all there"));
        }
        writer.ifPresent(found -> change(link, found, old, fresh, action == Action.SET_NULL || fresh == null));
    }

    /** {@code fresh} is null to delete. Rows that {@code leave} the search once they are changed are fetched in portions. */
    private void change(Link link, RowWriter writer, List<Row> old, @Nullable Row fresh, boolean leave) {
        TableShape child = link.child();
        int[] referring = child.placesOf(link.columns());
        List<Row> previous = List.of();
        for (boolean more = true; more; ) {
            List<Row> rows = writer.find(link.columns(), old, leave ? ROWS_AT_ONCE : Integer.MAX_VALUE);
            if (rows.equals(previous) || rows.isEmpty()) {
                return;
            }
            List<RowChange> changes = rows.stream()
                    .map(row -> fresh == null
                            ? RowChange.delete(child, row)
                            : new RowChange(child, RowChange.Operation.UPDATE, row, row.with(referring, fresh)))
                    .toList();
            new TableWriter(ledger, child, writer, Set.of(), careful).write(changes);
            follow(changes);
            previous = rows;
            more = leave && rows.size() == ROWS_AT_ONCE;
        }
    }
}
