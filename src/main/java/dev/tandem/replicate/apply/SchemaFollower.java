package dev.tandem.replicate.apply;

import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import java.util.function.Predicate;

/** Takes the DDL out of a batch. A batch may be tried many times, but is never given up. */
public interface SchemaFollower {
    /**
     * What the target has done that a statement's author had not seen.
     *
     * @param ranDdl whether it ran DDL of its own
     * @param wrote whether it wrote to a table
     */
    record Rivalry(boolean ranDdl, Predicate<TableName> wrote) {}

    /** Called outside any transaction, for a statement that the source ran on its own. */
    void prepare(SchemaChange statement);

    void follow(SchemaChange statement, Rivalry rivalry);

    void committed();
}
