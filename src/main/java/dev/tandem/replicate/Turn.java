package dev.tandem.replicate;

import dev.tandem.config.JobSettings;
import dev.tandem.model.Located;
import dev.tandem.model.TableName;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.replicate.start.Prerequisites;
import dev.tandem.schema.Catalog;
import dev.tandem.spi.Capture;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Node;
import dev.tandem.spi.TargetSession;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.JobState;
import dev.tandem.state.NoteStore;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns a one-way job around. Its nodes record which way it runs, and one step decides that: the removal of the old
 * direction's checkpoint. Cut off before it, the turn is undone at the next start; after it, it is finished then.
 */
public final class Turn {
    private Turn() {}

    /** The job as its nodes say that it runs. Changes nothing. */
    public static JobSettings oriented(JobSettings job) {
        try (NodePair nodes = NodePair.of(job)) {
            return isTurned(nodes) ? job.reversed() : job;
        }
    }

    static boolean isTurned(NodePair nodes) {
        if (nodes.job().bidirectional()) {
            return false;
        }
        Optional<Checkpoint> onSource = checkpointOn(nodes.source());
        boolean onTarget = checkpointOn(nodes.target()).isPresent();
        return onSource.isEmpty()
                ? !onTarget
                        && lastTurn(nodes)
                                .filter(turn ->
                                        turn.endsWith(" " + nodes.target().name()))
                                .isPresent()
                : onSource.get().definition().equals(nodes.job().reversed().definition())
                        && (!onTarget || isTurning(nodes.target()));
    }

    /** Empty if the job has never tried a switchover. */
    static Optional<String> lastTurn(NodePair nodes) {
        return nodes.both().stream()
                .flatMap(node -> JobState.find(node).stream())
                .flatMap(state -> state.notes().get(NoteStore.Note.TURNED).stream())
                .max(Comparator.comparingLong(Turn::numberOf));
    }

    private static long numberOf(String turn) {
        return Long.parseLong(turn.substring(0, turn.indexOf(' ')));
    }

    /** For a caller whose next step says what is wrong with a node. */
    public static JobSettings orientedIfReachable(JobSettings job) {
        try {
            return oriented(job);
        } catch (DatabaseException e) {
            return job;
        }
    }

    private static Optional<Checkpoint> checkpointOn(Node node) {
        return JobState.find(node).flatMap(state -> state.checkpoints().read());
    }

    private static boolean isTurning(Node node) {
        return node.keepsState()
                && JobState.of(node).notes().get(NoteStore.Note.TURNING).isPresent();
    }

    /** Throws what would keep the job from running the other way. */
    public static void check(JobSettings job) {
        JobSettings reverse = job.reversed();
        try (NodePair nodes = NodePair.of(reverse)) {
            Prerequisites needs = new Prerequisites(
                    reverse,
                    Prerequisites.inspect(reverse, nodes.source(), true),
                    Prerequisites.inspect(reverse, nodes.target(), false),
                    new KeyPlan(List::of));
            Prerequisites.require(needs.ofEveryStart());
            Prerequisites.require(needs.ofFirstStart());
        }
    }

    /** Starts to keep the target's log, while the job still runs the old way. */
    public static void prepare(NodePair nodes) {
        JobState onSource = JobState.of(nodes.source());
        onSource.notes().put(NoteStore.Note.TURNING, nodes.target().name());
        Capture.Baseline baseline = nodes.target().capture().start();
        clear(onSource);
        onSource.objects().add(baseline.objects(), id -> false);
        onSource.checkpoints().reset(nodes.job().reversed().definition(), true, baseline.position(), baseline.token());
    }

    /** Counters are in no log, and may be ahead of every row. */
    public static void advanceCounters(NodePair nodes) {
        List<TableName> tables = new Catalog(nodes.job().name(), nodes.source().catalog())
                .tables().stream().map(Located::topName).toList();
        try (TargetSession from = nodes.source().scriptSession();
                TargetSession to = nodes.target().session()) {
            to.sequences().advanceTables(from.sequences().ofTables(tables));
        }
    }

    /** Call while the job does not run. */
    public static void decide(NodePair nodes) {
        nodes.both().forEach(Node::lease);
        JobState.of(nodes.target()).checkpoints().remove();
    }

    /** Finishes or undoes a turn, for a job that is oriented and whose leases are held, or that runs. */
    public static void settle(NodePair nodes) {
        if (isTurning(nodes.source()) || isTurning(nodes.target())) {
            String turn = (lastTurn(nodes).map(Turn::numberOf).orElse(0L) + 1) + " "
                    + nodes.source().name();
            nodes.both().forEach(node -> JobState.of(node).notes().put(NoteStore.Note.TURNED, turn));
            nodes.target().retention().release();
            clear(JobState.of(nodes.source()));
            nodes.both().forEach(node -> JobState.of(node).notes().remove(NoteStore.Note.TURNING));
        }
    }

    private static void clear(JobState state) {
        state.checkpoints().remove();
        state.tables().clear();
        state.objects().clear();
        Stream.of(NoteStore.Note.SETTINGS, NoteStore.Note.LINEAGE).forEach(state.notes()::remove);
    }
}
