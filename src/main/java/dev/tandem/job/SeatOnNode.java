package dev.tandem.job;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import dev.tandem.spi.Seat;
import dev.tandem.state.JobState;
import dev.tandem.state.NoteStore;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** A job's seat on one node, through one connection after another. A node's failure is an answer here, not an error. */
final class SeatOnNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SeatOnNode.class);

    enum State {
        OURS,
        TAKEN,
        FREE,
        UNKNOWN
    }

    private final NodeSettings settings;
    private final JobSettings job;
    private final String key;
    private volatile @Nullable Node node;
    private volatile boolean closed;
    private @Nullable Seat seat;
    private @Nullable Owner announced;
    private boolean ours;

    SeatOnNode(NodeSettings settings, JobSettings job, String key) {
        this.key = key;
        this.settings = settings;
        this.job = job;
    }

    /** A session that has expired, as in a freeze or behind another node's hang, says nothing about its node. */
    State look() {
        boolean hadSession = seat != null;
        State state = lookOnce();
        return state == State.UNKNOWN && hadSession ? lookOnce() : state;
    }

    private State lookOnce() {
        if (node == null && !closed) {
            node = Connector.own(settings).orElseThrow().open(settings, job);
        }
        State state = ask(State.UNKNOWN, open -> {
            if (seat == null) {
                seat = open.seat(key);
            }
            return seat.isTakenByAnother() ? State.TAKEN : ours ? State.OURS : State.FREE;
        });
        if (state == State.UNKNOWN) {
            disconnect();
        }
        return state;
    }

    boolean take() {
        ours = ours || ask(false, open -> requireNonNull(seat).take());
        return ours;
    }

    void leave() {
        boolean left = !ours
                || ask(false, open -> {
                    requireNonNull(seat).leave();
                    return true;
                });
        ours = false;
        announced = null;
        if (!left) {
            disconnect();
        }
    }

    /** Returns whether the node has answered. */
    boolean evict() {
        return ask(false, open -> {
            requireNonNull(seat).evict();
            return true;
        });
    }

    /** Does nothing without the seat, or until the node has Tandem's schema. */
    void announce(Owner owner) {
        if (ours && !hasAnnounced(owner)) {
            ask(false, open -> {
                JobState.find(open).ifPresent(state -> {
                    state.notes().put(NoteStore.Note.OWNER, owner.json());
                    announced = owner;
                });
                return true;
            });
        }
    }

    boolean hasAnnounced(Owner owner) {
        return owner.equals(announced);
    }

    boolean isAnnounced() {
        return announced != null;
    }

    void forgetAnnouncement() {
        announced = null;
    }

    Optional<Owner> owner() {
        return ask(Optional.empty(), open -> note(open).map(Owner::of));
    }

    /** False also if the node does not answer. */
    boolean hasNoNote() {
        return ask(false, open -> note(open).isEmpty());
    }

    private static Optional<String> note(Node open) {
        return JobState.find(open).flatMap(state -> state.notes().get(NoteStore.Note.OWNER));
    }

    private <T> T ask(T fallback, Function<Node, T> question) {
        Node open = node;
        try {
            return open == null || closed ? fallback : question.apply(open);
        } catch (TandemException | JacksonException e) {
            LOG.debug("{}: the seat on {}: {}", job.name(), settings, e.getMessage());
            return fallback;
        }
    }

    private void disconnect() {
        Optional.ofNullable(node).ifPresent(Node::close);
        node = null;
        seat = null;
        announced = null;
        ours = false;
    }

    /** May be called from any thread. */
    @Override
    public void close() {
        closed = true;
        Optional.ofNullable(node).ifPresent(Node::close);
    }
}
