package dev.tandem.replicate.apply;

import dev.tandem.model.SchemaChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.Log;
import dev.tandem.state.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;

/**
 * A run of whole source transactions. One that is large, or that holds DDL or a TRUNCATE, is a batch of its own.
 *
 * @param ids what a snapshot of the source knows the transactions by
 */
record Batch(
        Iterable<Transaction> pieces, long after, Mark end, List<Integer> ids, long weight, boolean hasStatements) {
    /** Also the most that is folded at once. */
    static final long FULL_WEIGHT = 16 << 20;

    static Optional<Batch> next(Log log, long after, long upTo, int mostTransactions) {
        List<Integer> ids = new ArrayList<>();
        Transaction last = null;
        long weight = 0;
        long openWeight = 0;
        boolean alone = false;
        boolean statements = false;
        for (Transaction piece : log.between(after, upTo)) {
            openWeight += piece.weight();
            boolean hasStatements = piece.hasStatements();
            alone = alone || openWeight > FULL_WEIGHT || hasStatements;
            if (alone && last != null) {
                break;
            }
            statements |= hasStatements;
            if (piece.last()) {
                last = piece;
                ids.add(piece.id());
                weight += openWeight;
                openWeight = 0;
                if (alone || weight >= FULL_WEIGHT || ids.size() >= mostTransactions) {
                    break;
                }
            }
        }
        return last == null
                ? Optional.empty()
                : Optional.of(new Batch(
                        log.between(after, last.position()),
                        after,
                        new Mark(last.position(), last.commitTime()),
                        ids,
                        weight,
                        statements));
    }

    /** Whether it has nothing but DDL that the job ran itself. */
    boolean isEcho() {
        return hasStatements
                && StreamSupport.stream(pieces.spliterator(), false)
                        .allMatch(piece -> piece.changes().stream()
                                .allMatch(change -> change instanceof SchemaChange ddl && ddl.echo()));
    }

    boolean isSingle() {
        return ids.size() == 1;
    }

    boolean isOversize() {
        return weight > 2 * FULL_WEIGHT;
    }
}
