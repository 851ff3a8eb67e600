package dev.tandem.job;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Seat;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which process has a job: the one with the job's seat on each node. That only settles who tries. What keeps two
 * processes from both writing is the lease of a run, and the checkpoint's epoch.
 */
final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final Duration RENEW_EVERY = Duration.ofMillis(500);

    /** A node that hangs is waited for no longer than this: the run that follows says what is wrong with it. */
    private static final Duration PATIENCE = Seat.EXPIRY;

    /** A daemon whose first start fails gives the seats up, so one that keeps them this long without a note has torn the job down. */
    private static final int LOOKS_WITHOUT_NOTE = 20;

    private enum Standing {
        MINE,
        ANOTHERS,
        /** Also while a node does not answer, so that a daemon that reaches both can have the job. */
        NOBODYS
    }

    private final JobSettings job;
    private final Supplier<Owner> self;
    private final List<SeatOnNode> seats;
    private final ScheduledExecutorService clock;

    /** A follower may block for long, and the seats must be renewed meanwhile. */
    private final ExecutorService followers;

    private volatile Runnable follower = () -> {};
    private volatile Standing standing = Standing.NOBODYS;
    private volatile @Nullable Owner other;
    private volatile boolean wanted;
    private volatile boolean stopped;
    private boolean newlyTaken;
    private boolean rested;
    private int looksWithoutNote;

    @SuppressWarnings("FutureReturnValueIgnored") // It only ends with the clock.
    Lease(JobSettings job, Supplier<Owner> self) {
        this.job = job;
        this.self = self;
        this.seats = nodesOf(job).stream()
                .map(node -> new SeatOnNode(node, job, keyOf(job)))
                .toList();
        ThreadFactory threads = task -> {
            Thread thread = new Thread(task, job.name() + " lease");
            thread.setDaemon(true);
            return thread;
        };
        this.clock = Executors.newSingleThreadScheduledExecutor(threads);
        this.followers = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(1),
                threads,
                new ThreadPoolExecutor.DiscardPolicy());
        clock.scheduleWithFixedDelay(this::tick, RENEW_EVERY.toMillis(), RENEW_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** In an order that every daemon agrees on. The two sides of a copy may be one database, so that takes one seat. */
    private static List<NodeSettings> nodesOf(JobSettings job) {
        Stream<NodeSettings> own = Stream.of(job.target(), job.source())
                .filter(node -> Connector.own(node).isPresent());
        return (job.replicates() ? own.sorted(Comparator.comparing(NodeSettings::name)) : own.limit(1)).toList();
    }

    /** A replicate job's name is its own on its nodes. Another installation may well have a copy by the same name. */
    private static String keyOf(JobSettings job) {
        return job.replicates()
                ? job.name()
                : Stream.of(job.name(), job.source().url(), job.target().url())
                        .map(text -> text.replaceFirst("[?;].*", ""))
                        .collect(joining(" "));
    }

    boolean serves(JobSettings changed) {
        return keyOf(changed).equals(keyOf(job)) && nodesOf(changed).equals(nodesOf(job));
    }

    /** It is run after each renewal. */
    void follow(Runnable listener) {
        follower = listener;
    }

    boolean isAnothers() {
        return standing == Standing.ANOTHERS;
    }

    /** The daemon that has the job or has just lost it, if it could leave a note. */
    Optional<Owner> other() {
        return Optional.ofNullable(other);
    }

    /** Takes the seats whenever they are free. */
    void want() {
        wanted = true;
    }

    /** Prepares a run, unless another has the job. {@code cancelled} ends the wait. */
    void claim(CompletableFuture<?> cancelled) {
        wanted = true;
        stopped = false;
        await(cancelled, () -> {
            // A teardown has removed the note.
            seats.forEach(SeatOnNode::forgetAnnouncement);
            announce();
            renew();
            if (standing == Standing.MINE && newlyTaken) {
                newlyTaken = !seats.stream().allMatch(SeatOnNode::evict);
            }
        });
    }

    /** Keeps the seats, so that no other daemon starts the job: during an outage, those that can be had. */
    void keepStopped() {
        stopped = true;
        renewNow();
    }

    void renewNow() {
        await(new CompletableFuture<>(), this::renew);
    }

    /** Without a note, the other daemons could not ask this one what is wrong. So each finds out for itself. */
    void giveUpIfUnannounced() {
        await(CompletableFuture.completedFuture(true), () -> {
            renew();
            if (standing == Standing.MINE && !stopped && seats.stream().noneMatch(SeatOnNode::isAnnounced)) {
                wanted = false;
                renew();
            }
        });
    }

    private void await(CompletableFuture<?> cancelled, Runnable work) {
        CompletableFuture.anyOf(cancelled, CompletableFuture.runAsync(work, clock))
                .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Only a standby, or an owner with news, gains by asking at each tick. */
    private void tick() {
        rested = !rested
                && standing == Standing.MINE
                && seats.stream().allMatch(seat -> seat.hasAnnounced(self.get().having(stopped)));
        if (!rested) {
            renew();
        }
    }

    private void renew() {
        try {
            Standing now = decide();
            if (now != Standing.MINE) {
                seats.forEach(SeatOnNode::leave);
            }
            announce();
            standing = now;
            followers.execute(follower);
        } catch (RuntimeException e) {
            LOG.debug("{}: {}", job.name(), Failures.explained(e).getMessage());
        }
    }

    private void announce() {
        if (job.replicates()) {
            seats.forEach(seat -> seat.announce(self.get().having(stopped)));
        }
    }

    private Standing decide() {
        List<SeatOnNode.State> states = seats.stream().map(SeatOnNode::look).toList();
        boolean taken = states.contains(SeatOnNode.State.TAKEN);
        if (job.replicates() && (taken || standing == Standing.ANOTHERS) && readNote() && taken) {
            // A session of our own that the server has yet to end, or a successor who has yet to write.
            return Standing.NOBODYS;
        } else if (taken) {
            return Standing.ANOTHERS;
        }
        List<SeatOnNode> answering = IntStream.range(0, seats.size())
                .filter(i -> states.get(i) != SeatOnNode.State.UNKNOWN)
                .mapToObj(seats::get)
                .toList();
        if (!wanted || answering.isEmpty() || (answering.size() < seats.size() && !stopped)) {
            return Standing.NOBODYS;
        } else if (!answering.get(0).take()) {
            return Standing.ANOTHERS;
        }
        newlyTaken |= states.contains(SeatOnNode.State.FREE);
        looksWithoutNote = 0;
        return answering.stream().allMatch(SeatOnNode::take) ? Standing.MINE : Standing.NOBODYS;
    }

    /** Returns whether the note is our own. */
    private boolean readNote() {
        Optional<Owner> noted =
                seats.stream().flatMap(seat -> seat.owner().stream()).findFirst();
        if (noted.isEmpty()) {
            if (seats.stream().allMatch(SeatOnNode::hasNoNote)) {
                looksWithoutNote++;
                stopped |= other != null || looksWithoutNote > LOOKS_WITHOUT_NOTE;
            }
            return false;
        }
        looksWithoutNote = 0;
        boolean own = noted.get().id().equals(self.get().id());
        other = own ? null : noted.get();
        stopped = own ? stopped : noted.get().stopped();
        return own;
    }

    boolean isStopped() {
        return stopped;
    }

    boolean isMine() {
        return standing == Standing.MINE;
    }

    @Override
    public void close() {
        follower = () -> {};
        clock.shutdown();
        followers.shutdown();
        seats.forEach(SeatOnNode::close);
    }
}
