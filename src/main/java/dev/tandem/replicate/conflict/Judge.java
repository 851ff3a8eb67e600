package dev.tandem.replicate.conflict;

import dev.tandem.config.ConflictPolicy;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges one table's incoming changes against the target's own writes. */
public final class Judge {
    public enum Verdict {
        UNOPPOSED,
        WINS,
        LOSES
    }

    /**
     * What becomes of a change to a row with counters.
     *
     * @param verdict on all but its counters
     * @param write what is to be written, if anything
     * @param lost whether anything that the change did is not written
     * @param unsettled whether the nodes may arrive at different sums
     */
    public record Sum(Verdict verdict, @Nullable RowChange write, boolean lost, boolean unsettled) {}

    private final Peer source;
    private final Peer target;
    private final TableShape table;
    private final String idOnTarget;
    private final ConflictPolicy policy;
    private final Optional<Counters> counters;
    private final WriteIndex writes;
    private final CounterIndex counts;

    Judge(
            Peer source,
            Peer target,
            TableShape table,
            String idOnTarget,
            Policies policies,
            WriteIndex writes,
            CounterIndex counts) {
        this.source = source;
        this.target = target;
        this.table = table;
        this.idOnTarget = idOnTarget;
        this.policy = policies.of(table.name());
        this.counters = policies.counters(table);
        this.writes = writes;
        this.counts = counts;
    }

    private long seenBy(Transaction incoming) {
        return source.history().seenBy(incoming.position()).position();
    }

    public Verdict of(Row key, Transaction incoming) {
        return against(writes.latest(idOnTarget, key), incoming);
    }

    private Verdict against(WriteIndex.@Nullable Write local, Transaction incoming) {
        if (local == null || local.position() <= seenBy(incoming)) {
            return Verdict.UNOPPOSED;
        }
        return target.beats(local.commitTime(), source, incoming.commitTime(), policy) ? Verdict.LOSES : Verdict.WINS;
    }

    /** Whether one of the target's writes to this key set off a cascade which its log leaves out. */
    public boolean cascaded(Row key) {
        WriteIndex.Write local = writes.latest(idOnTarget, key);
        return local != null && local.cascaded();
    }

    public boolean hasCounters() {
        return counters.isPresent();
    }

    /** For an opposed change under one key. The value written is the incoming one plus what it had not seen, so a replay doubles nothing. */
    public Sum sum(RowChange change, Transaction incoming) {
        Counters columns = counters.orElseThrow();
        CounterIndex.Unseen local = counts.beyond(idOnTarget, table.keyOf(change.row()), seenBy(incoming));
        boolean onlyCounts = columns.onlyCounts(change);
        Verdict verdict =
                local.plain() == null ? Verdict.WINS : onlyCounts ? Verdict.LOSES : against(local.plain(), incoming);
        if (local.reset() || columns.addedBy(change).isEmpty()) {
            return new Sum(verdict, verdict == Verdict.WINS ? change : null, verdict == Verdict.LOSES, true);
        }
        Row row = columns.raised(change.row(), local.added());
        return new Sum(
                verdict,
                new RowChange(
                        table,
                        RowChange.Operation.UPDATE,
                        null,
                        verdict == Verdict.WINS ? row : columns.alone(row, table)),
                verdict == Verdict.LOSES && !onlyCounts,
                false);
    }
}
