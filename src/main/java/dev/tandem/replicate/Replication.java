package dev.tandem.replicate;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoFile;
import dev.tandem.model.Conflict;
import dev.tandem.model.EventRecord;
import dev.tandem.model.KeyRange;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.replicate.apply.RowRepair;
import dev.tandem.replicate.apply.Tally;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.log.ScratchSpace;
import dev.tandem.replicate.resync.Opposite;
import dev.tandem.replicate.start.Prerequisites;
import dev.tandem.repository.History;
import dev.tandem.spi.DatabaseException;
import dev.tandem.state.TableState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** One run of a replicate job, from connecting to its first failure or its stop. Nothing in memory outlives it. */
public final class Replication {
    private static final Duration POLL = Duration.ofMillis(2);
    private static final Duration MENDING_PATIENCE = Duration.ofSeconds(10);
    private static final Duration BATCH_PATIENCE = Duration.ofSeconds(20);
    private static final Duration BETWEEN_MENDS = Duration.ofMillis(50);

    /**
     * What a job keeps from run to run.
     *
     * @param tallies one for each direction, the forward one first
     * @param jobCount how many jobs share the heap
     */
    public record Surroundings(
            InfoFile info,
            History history,
            Path scratch,
            List<Tally> tallies,
            IntSupplier jobCount,
            KeyPlan keys,
            Pauses pauses) {}

    private final NodePair nodes;
    private final Surroundings around;
    private final ReentrantLock copyTurn = new ReentrantLock();
    private final List<LogReader> logs = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();
    private volatile ScratchSpace scratch = new ScratchSpace(Long.MAX_VALUE);
    private volatile List<Direction> directions = List.of();
    private volatile Upkeep upkeep = new Upkeep(List.of());

    public Replication(JobSettings job, Surroundings around) {
        this.nodes = NodePair.of(job).mapped();
        this.around = around;
    }

    /**
     * Runs until the job fails or is stopped, and returns the cause once all its threads have ended.
     *
     * @param afresh given if the job is to forget its place in the logs
     */
    public Throwable run(@Nullable Afresh afresh, Runnable onStarted) {
        try {
            around.info().requireWritable();
            emptyScratch();
            List<Direction> started = new Startup(nodes, around, scratch).run(afresh, copyTurn, logs::add);
            for (Direction direction : started) {
                Opposite opposite = started.stream()
                        .filter(other -> other != direction)
                        .findFirst()
                        .map(Opposite.class::cast)
                        .orElse(Opposite.NONE);
                spawn(direction.route().source().name() + " reader", direction.log()::run);
                spawn(direction.route().label(), () -> direction.run(opposite));
            }
            upkeep = new Upkeep(started);
            directions = started;
            onStarted.run();
            while (ended.copy()
                    .thenApply(cause -> false)
                    .completeOnTimeout(true, 1, TimeUnit.SECONDS)
                    .join()) {
                upkeep.tick();
            }
        } catch (RuntimeException e) {
            ended.complete(e);
        }
        nodes.close();
        logs.forEach(LogReader::close);
        threads.forEach(CompletableFuture::join);
        FileSystemUtils.deleteRecursively(around.scratch().toFile());
        return ended.join();
    }

    /** A daemon's other jobs keep their keys apart from this one's, also while another daemon runs it. */
    public static void learnStrides(JobSettings job, KeyPlan keys) {
        if (keys.group(job).size() > 2) {
            try (NodePair nodes = NodePair.of(job)) {
                nodes.both().forEach(node -> keys.learn(node.name(), Prerequisites.inspect(job, node, true)));
            } catch (DatabaseException e) {
                LoggerFactory.getLogger(Replication.class).warn("{}: {}", job.name(), e.getMessage());
            }
        }
    }

    private void emptyScratch() {
        try {
            FileSystemUtils.deleteRecursively(around.scratch());
            Files.createDirectories(around.scratch());
            long budget = nodes.job().budgets().scratch();
            scratch = new ScratchSpace(
                    budget > 0 ? budget : Files.getFileStore(around.scratch()).getUsableSpace() / 2);
        } catch (IOException e) {
            throw TandemException.temporary(
                    "SCRATCH_FILE", "cannot use " + around.scratch() + " (" + e + "); make data-dir writable");
        }
    }

    private void spawn(String name, Runnable work) {
        threads.add(CompletableFuture.runAsync(
                        work, task -> new Thread(task, nodes.job().name() + " " + name).start())
                .exceptionally(failure -> {
                    ended.complete(requireNonNullElse(failure.getCause(), failure));
                    return null;
                }));
    }

    /** May be called from any thread, also during the start. An open batch is rolled back. */
    public void stop() {
        ended.complete(TandemException.temporary("STOPPING", "the job is stopping"));
        nodes.close();
    }

    /** Lets the batches in hand commit, and begins no others. Copies go on from their last chunk anyway. */
    public void drain() {
        directions.forEach(Direction::drain);
        await(
                () -> directions.stream().noneMatch(Direction::hasBatchInHand),
                Instant.now().plus(BATCH_PATIENCE));
    }

    /** Whether the paused directions have come to a halt in time. */
    public boolean awaitPaused() {
        return await(
                        () -> directions.stream().noneMatch(direction -> direction.isPaused() && direction.isWorking()),
                        Instant.now().plus(BATCH_PATIENCE))
                || ended.isDone();
    }

    public boolean isPaused() {
        return directions.stream().anyMatch(Direction::isPaused);
    }

    public List<DirectionStatus> status() {
        return directions.stream().map(Direction::status).toList();
    }

    /** Whether a source has run a statement that it could not describe, after which only a fresh start helps. */
    public boolean hasLostCatalog() {
        return directions.stream()
                .anyMatch(direction -> direction.stateOf(TableState.CATALOG).isOutOfSync());
    }

    /** True once no copy is left and all that was committed before the call is applied; false if time or the run ends. */
    public boolean awaitCaughtUp(Instant deadline) {
        // What one direction applies can come back as news about the other's tables, so the second pass waits for that.
        for (int pass = 0; pass < directions.size(); pass++) {
            for (Direction direction : directions) {
                long position = direction.log().barrier(Duration.between(Instant.now(), deadline));
                if (!await(() -> direction.settled() >= position && direction.isComplete(), deadline)) {
                    return false;
                }
            }
        }
        upkeep.tendSequences();
        return directions.stream().allMatch(direction -> await(direction.settleCounters()::isDone, deadline))
                && !ended.isDone();
    }

    public ScratchSpace scratch() {
        return scratch;
    }

    /** Makes rows on the other node equal to those on this one, and ends their parking on both. */
    public RowRepair.Result mend(String from, Set<Conflict.Place> places) {
        if (isPaused()) {
            throw TandemException.refused(
                    "JOB_PAUSED",
                    "rows can only be mended while both directions flow; run 'tandem resume "
                            + nodes.job().name() + "'");
        }
        Direction leading = directions.stream()
                .filter(direction -> direction.route().source().name().equals(from))
                .findFirst()
                .orElseThrow();
        for (Instant deadline = Instant.now().plus(MENDING_PATIENCE);
                Instant.now().isBefore(deadline);
                LockSupport.parkNanos(BETWEEN_MENDS.toNanos())) {
            RowRepair.Result result = answerTo(leading.mend(places));
            if (!result.busy()) {
                directions.stream()
                        .filter(other -> other != leading && !result.equal().isEmpty())
                        .forEach(other -> answerTo(other.submit(ledger -> ledger.resolve(result.equal()))));
                return result;
            }
        }
        return new RowRepair.Result(
                Set.of(), "they are being written all the time, or their table is not flowing", true);
    }

    private <T> T answerTo(CompletableFuture<T> request) {
        if (!await(request::isDone, Instant.MAX)) {
            throw TandemException.temporary(
                    "JOB_NOT_RUNNING", "the job stopped before it had taken the request; ask again once it runs");
        }
        return request.join();
    }

    private boolean await(BooleanSupplier condition, Instant deadline) {
        while (!condition.getAsBoolean()) {
            if (ended.isDone() || Instant.now().isAfter(deadline)) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }

    /** The watcher hears of what is read from either log, until the result is run. */
    public Runnable watch(Consumer<Transaction> watcher) {
        List<Runnable> ends = directions.stream()
                .map(direction -> direction.log().watch(watcher))
                .toList();
        return () -> ends.forEach(Runnable::run);
    }

    /** The table's state in a direction in which it is not live. */
    public Optional<TableState> trouble(TableName table) {
        return directions.stream()
                .map(direction -> direction.stateOf(table))
                .filter(state -> state.status() != TableState.Status.LIVE)
                .findFirst();
    }

    /** Hands people's decisions to the directions that they are about; false if the run ends first. */
    public boolean decide(List<EventRecord> decided) {
        return directions.stream()
                .map(direction -> direction.decide(decided.stream()
                        .filter(record -> record.origin()
                                .target()
                                .equals(direction.route().target().name()))
                        .toList()))
                .toList()
                .stream()
                .allMatch(request -> await(request::isDone, Instant.MAX));
    }

    public void awaitDecisions(Instant deadline) {
        directions.forEach(
                direction -> await(() -> direction.isPaused() || direction.hasCarriedOutDecisions(), deadline));
    }

    public Resync.Started resync(@Nullable String table, List<KeyRange> ranges, @Nullable String from) {
        // No round may start until both directions know of the request.
        copyTurn.lock();
        try {
            return new Resync(directions).start(table, ranges, from, this::answerTo);
        } finally {
            copyTurn.unlock();
        }
    }
}
