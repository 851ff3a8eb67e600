package dev.tandem.replicate;

import dev.tandem.model.TandemException;
import dev.tandem.spi.Node;
import dev.tandem.state.JobState;
import dev.tandem.state.NoteStore;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which of a job's directions apply nothing for now. That is kept on the nodes, so it outlasts the daemon. */
public final class Pauses {
    private final Map<String, String> byTarget = new ConcurrentHashMap<>();

    synchronized void load(NodePair nodes) {
        nodes.both().stream()
                .filter(Node::keepsState)
                .forEach(node -> remember(
                        node,
                        JobState.of(node).notes().get(NoteStore.Note.PAUSED).orElse(null)));
    }

    /** {@code cause} says who has paused it and when; null resumes. */
    public synchronized void set(Node target, @Nullable String cause) {
        NoteStore notes = JobState.find(target)
                .orElseThrow(() -> TandemException.refused(
                        "JOB_NOT_SET_UP",
                        "the job has never started on " + target.name() + "; 'tandem job stop' keeps it from trying"))
                .notes();
        if (cause == null) {
            notes.remove(NoteStore.Note.PAUSED);
        } else {
            notes.put(NoteStore.Note.PAUSED, cause);
        }
        remember(target, cause);
    }

    private void remember(Node target, @Nullable String cause) {
        byTarget.compute(target.name(), (name, old) -> cause);
    }

    Optional<String> towards(Node target) {
        return Optional.ofNullable(byTarget.get(target.name()));
    }
}
