package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Change;
import dev.tandem.model.RowChange;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.spi.Probe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tells differences from rows that are in flight. Once the job has caught up, the parts that differed are read again while its logs are
 * watched. A row that nobody wrote meanwhile has nothing on its way, so if it still differs, it really does.
 */
final class Recheck {
    private static final int LOOKS = 3;
    private static final Duration WINDOW = Duration.ofSeconds(5);
    private static final int MOST_WRITTEN_ROWS = 250_000;

    record Suspect(TableRun table, PartResult result) {}

    private final Replicator job;
    private final Crew crew;
    private final Duration patience;
    private final Workspace workspace;

    Recheck(Replicator job, Crew crew, Duration patience, Workspace workspace) {
        this.job = job;
        this.crew = crew;
        this.patience = patience;
        this.workspace = workspace;
    }

    static List<TableName> namesOf(TablePair pair, Replicator job) {
        return pair.relations().all(Probe.Relation::isTable)
                ? job.carried(pair.names().source(), pair.names().target())
                : List.of();
    }

    void run(List<TableRun> all) {
        List<TableRun> tables = all.stream()
                .filter(table -> !namesOf(table.pair, job).isEmpty())
                .toList();
        for (int look = 0; look < LOOKS; look++) {
            boolean first = look == 0;
            List<Suspect> suspects = suspects(tables, first);
            while (!suspects.isEmpty()) {
                if (!look(suspects)) {
                    giveUp(suspects, first);
                    return;
                }
            }
        }
    }

    /** After the first look, only the parts with rows that are not settled. */
    static List<Suspect> suspects(List<TableRun> tables, boolean first) {
        return tables.stream()
                .flatMap(table -> table.results.values().stream()
                        .filter(result -> (first ? result.suspects() : result.unsettled()) > 0)
                        .map(result -> new Suspect(table, result)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Takes off the list what there was time for. False if the job has not caught up. */
    private boolean look(List<Suspect> suspects) {
        AtomicInteger room = new AtomicInteger(MOST_WRITTEN_ROWS);
        Map<TableRun, Writes> writes = new HashMap<>();
        Map<TableName, List<Writes>> byName = new HashMap<>();
        suspects.stream().map(Suspect::table).distinct().forEach(table -> {
            Writes own = new Writes(table, room);
            writes.put(table, own);
            namesOf(table.pair, job)
                    .forEach(name -> byName.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(own));
        });
        Optional<Replicator.Watch> opened = crew.watch(job, piece -> hear(piece, byName), patience);
        if (opened.isEmpty()) {
            return false;
        }
        try (Replicator.Watch watch = opened.get()) {
            Set<Suspect> looked = ConcurrentHashMap.newKeySet();
            crew.run("looking at suspects again", suspects, WINDOW, suspect -> {
                suspect.table()
                        .compare(suspect.result().part(), new Suspects.Earlier(suspect.result(), RowOutcome.IN_FLIGHT));
                looked.add(suspect);
            });
            if (!crew.waitFor("job " + job.job(), () -> watch.catchUp(patience))) {
                writes.values().forEach(Writes::loseTrack);
            }
            for (Suspect suspect : looked) {
                boolean live = namesOf(suspect.table().pair, job).stream()
                        .map(job::trouble)
                        .allMatch(Optional::isEmpty);
                revise(
                        suspect,
                        row -> requireNonNull(writes.get(suspect.table())).judge(row, live));
            }
            suspects.removeAll(looked);
            return true;
        }
    }

    private static void hear(Transaction piece, Map<TableName, List<Writes>> byName) {
        for (Change change : piece.changes()) {
            if (change instanceof RowChange row) {
                byName.getOrDefault(row.table().name(), List.of()).forEach(writes -> writes.add(row));
            } else if (change instanceof Truncation truncation) {
                truncation
                        .tables()
                        .forEach(table ->
                                byName.getOrDefault(table.name(), List.of()).forEach(Writes::loseTrack));
            } else if (change instanceof SchemaChange ddl
                    && !(ddl.drops().isEmpty() && ddl.updates().isEmpty())) {
                byName.values().forEach(tables -> tables.forEach(Writes::loseTrack));
            }
        }
    }

    private void revise(Suspect suspect, Function<Match, RowOutcome> judge) {
        suspect.table()
                .results
                .computeIfPresent(
                        suspect.result().part().ordinal(),
                        (ordinal, result) -> PartTally.revised(result, workspace::newFile, judge));
    }

    /** What an earlier look has settled stays as it is. */
    private void giveUp(List<Suspect> suspects, boolean first) {
        boolean halted = job.isHalted();
        for (Suspect suspect : suspects) {
            suspect.table()
                    .notes
                    .add("job " + job.job()
                            + (halted
                                    ? " is not running, so changes that wait in its logs count as differences"
                                    : " has not caught up within " + patience.toSeconds()
                                            + " s; give it longer with catch-up"));
            if (first && !halted) {
                revise(suspect, row -> RowOutcome.UNCHECKED);
            }
        }
    }
}
