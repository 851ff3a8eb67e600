package dev.tandem.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.compare.Mending.Fix;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Mender;
import dev.tandem.spi.MisfitException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements of a sync, in an order that foreign keys allow: deletes from the children up, and then the rest from the parents down. */
final class Repairs {
    private static final int BATCH_ROWS = 1000;
    private static final int BATCH_BYTES = 2 << 20;

    /** For so many rows that could not be changed at once, there is another try when the others are done. */
    private static final int MOST_PUT_OFF = 10_000;

    /** After so many statements that do not fit a table or the user's rights, its other rows are not tried. */
    private static final int MOST_MISFITS = 50;

    private static final String NOT_AS_SEEN =
            "changed since the comparison, or other rows refer to it and would be changed with it";

    private record Step(Fix fix, String statement) {}

    private record PutOff(Step step, String reason) {
        Fix fix() {
            return step.fix();
        }
    }

    private final Mender mender;
    private final Crew crew;
    private final List<Mending> childrenFirst = new ArrayList<>();
    private final List<Step> batch = new ArrayList<>();
    private final Map<Mending, String> refused = new HashMap<>();
    private final Map<Mending, Integer> misfits = new HashMap<>();
    private List<PutOff> putOff = new ArrayList<>();
    private long batchBytes;

    Repairs(Mender mender, List<Mending> tables, Crew crew) {
        this.mender = mender;
        this.crew = crew;
        Map<TableName, Mending> waiting = new LinkedHashMap<>();
        tables.forEach(table -> waiting.put(table.written.relation().name(), table));
        tables.forEach(table -> place(table.written.relation().name(), waiting));
        tables.forEach(table -> table.objection()
                .or(() -> mender.objection(table.written))
                .ifPresent(reason -> refused.put(table, reason)));
    }

    private void place(TableName name, Map<TableName, Mending> waiting) {
        Mending table = waiting.remove(name);
        if (table != null) {
            mender.children(table.written).forEach(child -> place(child, waiting));
            childrenFirst.add(table);
        }
    }

    /** Leaves the fixes that cannot be worded. */
    private void forEach(Consumer<Step> action) {
        for (int step = 0, count = childrenFirst.size(); step < 2 * count; step++) {
            Mending table = childrenFirst.get(step < count ? step : 2 * count - 1 - step);
            table.forEach(step < count, fix -> {
                try {
                    if (refused.containsKey(table)) {
                        table.leave(refused.get(table));
                    } else {
                        action.accept(new Step(fix, fix.statement(mender)));
                    }
                } catch (MisfitException e) {
                    table.leave(e.reason());
                }
            });
        }
    }

    private Stream<Mending> accepted() {
        return childrenFirst.stream().filter(table -> !refused.containsKey(table));
    }

    void write(Path script) {
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(script))) {
            out.append(mender.preamble()).append('\n');
            forEach(step -> out.append(step.statement()).append(";\n"));
            accepted()
                    .flatMap(table -> mender.advanceCounters(table.written).stream())
                    .forEach(statement -> out.append(statement).append(";\n"));
            out.append("COMMIT;\n");
            if (out.checkError()) {
                throw new IOException("cannot write " + script);
            }
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }

    void execute(Overwritten kept) {
        crew.begin(
                "repairing",
                childrenFirst.stream()
                        .mapToLong(table -> table.run.counts().differences())
                        .sum());
        forEach(step -> add(step, kept));
        flush(kept);
        // A row may wait for one that comes later, so each further try goes the other way round.
        for (int before = Integer.MAX_VALUE; !putOff.isEmpty() && putOff.size() < before; ) {
            List<PutOff> again = putOff;
            before = again.size();
            putOff = new ArrayList<>();
            Collections.reverse(again);
            again.forEach(left -> add(left.step(), kept));
            flush(kept);
        }
        putOff.stream()
                .collect(Collectors.groupingBy(left -> left.fix().table()))
                .forEach((table, fixes) -> {
                    List<PutOff> updates = fixes.stream()
                            .filter(left ->
                                    left.fix().seen() != null && left.fix().wanted() != null)
                            .toList();
                    Set<PutOff> done =
                            exchange(table, updates.stream().map(PutOff::fix).toList(), kept)
                                    ? Set.copyOf(updates)
                                    : Set.of();
                    fixes.stream().filter(left -> !done.contains(left)).forEach(left -> table.leave(left.reason()));
                });
        accepted().forEach(this::advanceCounters);
    }

    private void advanceCounters(Mending table) {
        try {
            mender.run(mender.advanceCounters(table.written));
            mender.commit();
        } catch (DatabaseException e) {
            rollBack(e);
            table.remark("its sequences may be behind its keys: " + e.reason());
        }
    }

    private void add(Step step, Overwritten kept) {
        if (batch.size() >= BATCH_ROWS
                || batchBytes >= BATCH_BYTES
                || (!batch.isEmpty() && batch.get(0).fix().table() != step.fix().table())) {
            flush(kept);
        }
        batch.add(step);
        batchBytes += step.statement().length();
        Mending table = step.fix().table();
        // Rows that are alike may differ in their other columns, so each is read only once the one before it has gone.
        if (step.fix().wanted() == null && table.hasMoreColumns() && !table.written.tellsRowsApart()) {
            flush(kept);
        }
    }

    private void flush(Overwritten kept) {
        crew.requireRunning();
        if (!batch.isEmpty()) {
            run(List.copyOf(batch), kept);
        }
        crew.rows().add(batch.size());
        batch.clear();
        batchBytes = 0;
    }

    /** A batch that is rejected is halved, until the rows are found that the table does not take. */
    private void run(List<Step> steps, Overwritten kept) {
        List<Fix> fixes = steps.stream().map(Step::fix).toList();
        Mending table = fixes.get(0).table();
        try {
            List<Optional<Row>> wholes = fixes.stream()
                    .map(fix -> fix.wanted() == null && table.hasMoreColumns()
                            ? mender.whole(table.written, requireNonNull(fix.seen()))
                            : Optional.<Row>empty())
                    .toList();
            int[] matched = mender.run(steps.stream().map(Step::statement).toList());
            IntStream.range(0, fixes.size())
                    .filter(place -> matched[place] != 0)
                    .forEach(place -> keep(fixes.get(place), wholes.get(place), kept));
            kept.force();
            mender.commit();
            IntStream.range(0, fixes.size())
                    .filter(place -> matched[place] == 0)
                    .forEach(place -> putOff(steps.get(place), NOT_AS_SEEN));
        } catch (DatabaseException e) {
            rollBack(e);
            if (e.kind() == DatabaseException.Kind.CONTENTION
                    || (e.kind() == DatabaseException.Kind.STRUCTURE
                            && misfits.merge(table, 1, Integer::sum) > MOST_MISFITS)) {
                refused.put(table, e.reason());
                fixes.forEach(fix -> table.leave(e.reason()));
            } else if (fixes.size() == 1) {
                putOff(steps.get(0), e.reason());
            } else {
                run(steps.subList(0, fixes.size() / 2), kept);
                run(steps.subList(fixes.size() / 2, fixes.size()), kept);
            }
        }
    }

    private void rollBack(DatabaseException failure) {
        if (failure.kind() == DatabaseException.Kind.UNAVAILABLE) {
            throw failure;
        }
        mender.rollback();
    }

    private void putOff(Step step, String reason) {
        if (putOff.size() < MOST_PUT_OFF) {
            putOff.add(new PutOff(step, reason));
        } else {
            step.fix().table().leave(reason);
        }
    }

    private static void keep(Fix fix, Optional<Row> whole, Overwritten kept) {
        Mender.Table table = fix.table().written;
        kept.add(
                table.relation().name(),
                fix.seen() == null
                        ? RowChange.Operation.INSERT
                        : fix.wanted() == null ? RowChange.Operation.DELETE : RowChange.Operation.UPDATE,
                whole.isPresent() ? table.relation().columns() : table.columns(),
                whole.orElseGet(() -> requireNonNullElse(fix.seen(), fix.wanted())));
    }

    /** Rows that swap unique values cannot be updated one by one. They are all deleted and inserted again, or none is. */
    private boolean exchange(Mending table, List<Fix> updates, Overwritten kept) {
        if (updates.isEmpty()
                || refused.containsKey(table)
                || table.hasMoreColumns()
                || mender.hasTriggers(table.written)) {
            return false;
        }
        try {
            int[] matched = mender.run(Stream.concat(
                            updates.stream().map(fix -> mender.delete(table.written, requireNonNull(fix.seen()))),
                            updates.stream().map(fix -> mender.insert(table.written, requireNonNull(fix.wanted()))))
                    .toList());
            if (IntStream.of(matched).anyMatch(rows -> rows == 0)) {
                mender.rollback();
                return false;
            }
            updates.forEach(fix -> keep(fix, Optional.empty(), kept));
            kept.force();
            mender.commit();
            return true;
        } catch (DatabaseException e) {
            rollBack(e);
            return false;
        } catch (MisfitException e) {
            return false;
        }
    }
}
