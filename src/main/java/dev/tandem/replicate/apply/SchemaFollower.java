package dev.tandem.replicate.apply;

import dev.tandem.config.ConflictPolicy;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.replicate.conflict.Rivals;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes the DDL out of a batch. A batch may be tried many times, but is never given up. */
public interface SchemaFollower {
    /**
     * What the target has done that a statement's author had not seen.
     *
     * @param ranDdl whether it ran DDL of its own
     * @param wrote whether it wrote to a table
     * @param meet sets one of the statement's events against that DDL; call it once for each, in their order
     * @param policy how the conflicts of a table with some name are settled
     */
    record Rivalry(
            boolean ranDdl,
            Predicate<TableName> wrote,
            Function<DdlEvent, Rivals.Meeting> meet,
            Function<TableName, ConflictPolicy> policy) {
        public static final Rivalry NONE = new Rivalry(
                false, table -> false, event -> new Rivals.Meeting(event, false, null), table -> ConflictPolicy.UNSET);
    }

    /** Called outside any transaction, before each try of a source transaction that has DDL or a TRUNCATE. */
    void prepare(Iterable<Transaction> pieces);

    /** Returns the events that have changed the target. */
    List<DdlEvent> follow(SchemaChange statement, Rivalry rivalry);

    /** {@code empty} is given the tables that are to be emptied now. */
    void follow(Truncation statement, Consumer<List<TableShape>> empty);

    /** The target's own events on a table that the source holds back. */
    List<DdlEvent> heldOnSource(TableName table);

    void committed();
}
