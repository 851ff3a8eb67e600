package dev.tandem.compare;

import dev.tandem.model.KeyRange;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The replicate job between the two nodes of a comparison. */
public interface Replicator {
    /** Hears of every write that the job reads from either log, until it is closed. */
    interface Watch extends AutoCloseable {
        /** Whether all that was committed before the call has been heard of and applied, without a restart of the job in between. */
        boolean catchUp(Duration patience);

        @Override
        void close();
    }

    String job();

    /** The names by which the job knows a table and its partitions, the table's own first; none if it is not the job's. */
    List<TableName> carried(List<TableName> onSource, List<TableName> onTarget);

    /** Returns once all that was committed before the call is applied; empty if that takes longer. */
    Optional<Watch> watch(Consumer<Transaction> writes, Duration patience);

    /** Whether the job stands still until a person acts. */
    boolean isHalted();

    /** Why the table is not live in every direction, if it is not. */
    Optional<String> trouble(TableName table);

    /** Asks for a resync of these ranges, or without any of the whole table. */
    void resync(TableName table, List<KeyRange> ranges, String from);
}
