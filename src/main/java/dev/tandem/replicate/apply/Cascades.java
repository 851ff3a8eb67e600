package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.conflict.StandingWrites;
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

    private record Cause(RowChange change, Transaction origin) {}

    private final Ledger ledger;
    private final Arbiter arbiter;
    private final TableAccess access;
    private final RuleCheck rules;
    private final boolean careful;
    private final List<Cause> causes = new ArrayList<>();
    private final Set<String> causingTables = new HashSet<>();
    private final Set<String> reached = new HashSet<>();
    private final Set<RowChange> lost = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean onlyDeletes = true;

    Cascades(Ledger ledger, Arbiter arbiter, TableAccess access, RuleCheck rules, boolean careful) {
        this.ledger = ledger;
        this.arbiter = arbiter;
        this.access = access;
        this.rules = rules;
        this.careful = careful;
    }

    /** Whether the cascades so far have to run before this change. Deletes by key can be made in any order. */
    boolean mustPrecede(RowChange next) {
        return !causes.isEmpty()
                && reached.contains(next.table().id())
                && (!onlyDeletes || next.after() != null || next.table().isKeyless());
    }

    void add(RowChange change, Transaction origin) {
        if (change.cascades()) {
            causes.add(new Cause(change, origin));
            onlyDeletes &= change.after() == null;
            if (causingTables.add(change.table().id())) {
                reached.addAll(ledger.references().descendants(change.table().name()));
            }
        }
    }

    void leaveOut(List<RowChange> changes) {
        lost.addAll(changes);
    }

    /** Call once the slice is written. Changes that had seen as much of the target go together. */
    void run() {
        List<RowChange> together = new ArrayList<>();
        causes.removeIf(cause -> lost.contains(cause.change()));
        for (int i = 0; i < causes.size(); i++) {
            Transaction origin = causes.get(i).origin();
            together.add(causes.get(i).change());
            if (i + 1 == causes.size()
                    || arbiter.seenBy(causes.get(i + 1).origin().position()) != arbiter.seenBy(origin.position())) {
                follow(together, origin);
                together.clear();
            }
        }
        causes.clear();
        causingTables.clear();
        reached.clear();
        lost.clear();
        onlyDeletes = true;
    }

    private void follow(List<RowChange> changes, Transaction origin) {
        for (int start = 0, end = 1; start < changes.size(); start = end++) {
            RowChange first = changes.get(start);
            while (first.after() == null
                    && end < changes.size()
                    && changes.get(end).after() == null
                    && changes.get(end).table() == first.table()) {
                end++;
            }
            for (Link link : ledger.references().to(first.table().name())) {
                follow(link, changes.subList(start, end), origin);
            }
        }
    }

    /** The changes are one update, or deletes from one table. */
    private void follow(Link link, List<RowChange> changes, Transaction origin) {
        RowChange first = changes.get(0);
        int[] referred = first.table().placesOf(link.parentColumns());
        Action action = first.after() == null ? link.onDelete() : link.onUpdate();
        List<Row> old = changes.stream()
                .map(change -> requireNonNull(change.before()).project(referred))
                .toList();
        Row moved = first.after() == null ? null : first.after().project(referred);
        if (action == Action.NONE || old.get(0).equals(moved)) {
            return;
        }
        String child = link.child().id();
        Optional<RowWriter> writer = link.selected() ? access.writerFor(link.child()) : Optional.empty();
        if (writer.isEmpty() || ledger.state(child).copyMode() != CopyMode.NONE) {
            Set<String> unsure = ledger.references().descendants(link.child().name());
            unsure.remove(child);
            // A copy's rows may be newer than this change, and moving them a second time would be wrong.
            unsure.addAll(moved != null && ledger.state(child).planned() ? Set.of(child) : Set.of());
            unsure.forEach(id -> ledger.requestCopy(
                    id,
                    CopyMode.REFRESH,
                    "a cascade met " + link.child().name() + " while its rows were not all there"));
        }
        writer.ifPresent(found -> change(
                link, found, old, action == Action.SET_NULL ? Row.of(new String[referred.length]) : moved, origin));
    }

    /** {@code fresh} is null to delete. What the target has written itself stays, since the source will take it as it is. */
    private void change(Link link, RowWriter writer, List<Row> old, @Nullable Row fresh, Transaction origin) {
        TableShape child = link.child();
        int[] referring = child.placesOf(link.columns());
        // Many rows are taken in portions where those that are done cannot be found again, and can be told from the
        // rest.
        int most = fresh == null && !child.isKeyless() ? ROWS_AT_ONCE : Integer.MAX_VALUE;
        List<Row> previous = List.of();
        for (List<Row> rows = writer.find(link.columns(), old, most);
                !rows.isEmpty();
                rows = writer.find(link.columns(), old, most)) {
            StandingWrites standing = arbiter.standing(
                    child, origin.position(), arbiter.seenBy(origin.position()), arbiter.barrier(), id -> true);
            List<RowChange> changes = rows.stream()
                    .filter(row -> !standing.explains(RowChange.delete(child, row)))
                    .map(row -> fresh == null
                            ? RowChange.delete(child, row)
                            : new RowChange(child, RowChange.Operation.UPDATE, row, row.with(referring, fresh)))
                    .toList();
            if (!changes.isEmpty()) {
                new TableWriter(ledger, child, writer, Set.of(), careful, change -> origin.commitTime()).write(changes);
                rules.wrote(child, changes);
                follow(changes, origin);
            }
            if (rows.size() < most) {
                return;
            }
            most = rows.equals(previous) ? Integer.MAX_VALUE : most;
            previous = rows;
        }
    }
}
