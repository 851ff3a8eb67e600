package dev.tandem.spi;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;
import java.util.Map;

/** One connection that writes a copy. Rows first go into a stage, so that a failure leaves the target's own tables as they were. */
public interface Loader extends AutoCloseable {
    enum Way {
        /** The engine's own format, from a source of the same product. */
        RAW,
        BULK,
        BATCHED
    }

    /** Keeps other processes off the job until the loader is closed. A share lets the other shares in, but not the whole job. */
    void lease();

    /** Waits until no other share of the job is in here. If the work fails, they are kept out until the loader is closed. */
    default void alone(Runnable work) {
        work.run();
    }

    /** Changes nothing, and throws if the targets cannot be written as they are planned. */
    void check(List<Target> targets);

    boolean hasRows(TableName table);

    /** Whether {@link #transaction} undoes the rows of work that fails. If not, a table is loaded in one part. */
    boolean rollsBack();

    /** Joins one that is open. */
    void transaction(Runnable work);

    void createJournal();

    /** The steps that are done, with what each has recorded. */
    Map<String, String> journal();

    /** Commits with the transaction around it. A step cannot be recorded twice. */
    void record(Map<String, String> steps);

    /** Returns once the step, and all that any loader has committed before it, is on the server's disk. */
    default void recordDurably(String step) {
        record(Map.of(step, "yes"));
    }

    /** Removes the steps that begin so. */
    void forget(String start);

    /** Whether the server takes these columns' expressions. */
    boolean accepts(List<SchemaObject> columns);

    /** Runs events that are all about one object, or about one table's parts. */
    void define(List<DdlEvent> events);

    /**
     * Makes a target's stage.
     *
     * @param becomesTable whether it will be adopted, and not just be read
     * @param large whether indexes are better built after its rows
     */
    void createStage(Target target, boolean becomesTable, boolean large);

    boolean takesRaw(Target target);

    /** Returns how many rows the server took. */
    long load(Target target, Snapshot.Lines rows, Way way);

    long count(TableName stage);

    /** Makes stages into their tables, in the place of any old ones. A table may still lack parts other than its primary key. */
    void adopt(List<Target> targets);

    /** Puts so many rows from each stage into its table. Call it within a transaction. */
    void deliver(Map<Target, Long> rows);

    /** Moves a table's counters beyond its rows. */
    void advanceCounters(Target target);

    @Override
    void close();
}
