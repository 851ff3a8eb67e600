package dev.tandem.replicate.apply;

import dev.tandem.spi.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The source transactions applied in the last moments. A commit reaches the log a little before it becomes visible. */
final class RecentCommits {
    private static final Duration MEMORY = Duration.ofSeconds(10);

    private record Applied(Instant time, List<Integer> ids) {}

    private final Deque<Applied> batches = new ArrayDeque<>();

    void add(List<Integer> ids) {
        forgetOld();
        batches.add(new Applied(Instant.now(), ids));
    }

    boolean allSeenBy(Snapshot snapshot) {
        forgetOld();
        return batches.stream().flatMap(batch -> batch.ids().stream()).allMatch(snapshot::sees)
                && !snapshot.missesOldCommits();
    }

    private void forgetOld() {
        Instant limit = Instant.now().minus(MEMORY);
        while (!batches.isEmpty() && batches.getFirst().time().isBefore(limit)) {
            batches.removeFirst();
        }
    }
}
