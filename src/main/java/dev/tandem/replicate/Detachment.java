package dev.tandem.replicate;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Node;
import dev.tandem.state.JobState;
import dev.tandem.state.NoteStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A job that has let go of its nodes' logs, so that none of them fills a disk. It does not run until it is rejoined. */
public final class Detachment {
    public static final String CODE = "DETACHED";

    private Detachment() {}

    /** Call while the job does not run. Returns the nodes that could be reached, of which there must be one. */
    public static List<String> detach(JobSettings job, String reason) {
        List<String> reached = new ArrayList<>();
        DatabaseException failure = null;
        try (NodePair nodes = NodePair.of(job)) {
            for (Node node : nodes.both()) {
                try {
                    JobState.find(node).ifPresent(state -> {
                        node.lease();
                        state.notes().put(NoteStore.Note.DETACHED, reason);
                        node.retention().release();
                        reached.add(node.name());
                    });
                } catch (DatabaseException e) {
                    failure = e;
                }
            }
        }
        if (reached.isEmpty()) {
            throw requireNonNullElse(
                    failure,
                    TandemException.refused(
                            "BAD_REQUEST",
                            "job " + job.name() + " is not set up on its nodes, so there is nothing to detach"));
        }
        return reached;
    }

    /** Lets go of the log of a node that was down when the job was detached. Call while the job does not run. */
    public static void complete(JobSettings job) {
        try (NodePair nodes = NodePair.of(job)) {
            nodes.both().forEach(Node::lease);
            releaseIfDetached(nodes);
        }
    }

    /** Throws if the job is detached on a node that answers, after it has let go of the log of any that has come back. */
    static void requireAttached(NodePair nodes) {
        releaseIfDetached(nodes).ifPresent(reason -> {
            throw failure(nodes.job(), reason);
        });
    }

    /** Returns why the job is detached, if it is. */
    private static Optional<String> releaseIfDetached(NodePair nodes) {
        List<Node> reached = new ArrayList<>();
        Optional<String> reason = Optional.empty();
        DatabaseException failure = null;
        for (Node node : nodes.both()) {
            try {
                Optional<JobState> state = JobState.find(node);
                if (state.isPresent()) {
                    Optional<String> noted = state.get().notes().get(NoteStore.Note.DETACHED);
                    reason = reason.or(() -> noted);
                    reached.add(node);
                }
            } catch (DatabaseException e) {
                failure = requireNonNullElse(failure, e);
            }
        }
        if (reason.isPresent()) {
            reached.forEach(node -> node.retention().release());
        } else if (failure != null && failure.kind() == DatabaseException.Kind.UNAVAILABLE) {
            throw failure;
        }
        return reason;
    }

    public static TandemException failure(JobSettings job, String reason) {
        return TandemException.refused(
                CODE,
                "the job has let go of the logs, " + reason + "; once both nodes are up, run 'tandem rejoin "
                        + job.name() + "'");
    }

    /** What a fresh start has to forget. */
    static void forget(Node node) {
        Stream.of(NoteStore.Note.DETACHED, NoteStore.Note.LINEAGE, NoteStore.Note.SETTINGS)
                .forEach(JobState.of(node).notes()::remove);
    }
}
