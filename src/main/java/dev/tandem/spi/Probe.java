package dev.tandem.spi;

import dev.tandem.model.Attribute;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One connection through which a comparison reads. It changes nothing, and holds no snapshot between its queries. */
public interface Probe extends AutoCloseable {
    /** The order of numbers, moments and bytes, which every engine shares. */
    String BY_VALUE = "value";

    /** The order of text by its bytes in UTF-8. */
    String BY_BYTES = "bytes";

    /** Stands for the jobs of a database that has some, and does not show them to this user. */
    String SOME_JOB = "<JOB>";

    /** Likewise where the user cannot even tell whether there are any. */
    String PERHAPS_A_JOB = "";

    /**
     * What answers at an address.
     *
     * @param hashFamily two servers with the same one, if that is not empty, can use {@link RowSieve.Hash#OWN}
     * @param hidesTables whether there may be tables that this user is not told of
     */
    record Server(String product, String address, String hashFamily, boolean hidesTables) {}

    /** A view is {@code borrowed}, as are a foreign table and an extension's. */
    record Entry(TableName name, boolean borrowed, @Nullable TableName partitionOf) {}

    /** {@code order} is the same for two columns that sort and compare alike, and empty if that is not known. */
    record Column(SchemaObject object, LogicalType type, String order) {
        public String name() {
            return object.name();
        }

        public boolean isRequired() {
            return object.has(Attribute.NOT_NULL);
        }

        public boolean isComputed() {
            return object.isComputed();
        }
    }

    /**
     * A table, a view or a query.
     *
     * @param from how SQL names it
     * @param key in the order of its index; empty if it has none
     * @param rows an estimate, as is {@code bytes}
     */
    record Relation(
            TableName name,
            boolean isTable,
            String from,
            List<Column> columns,
            List<String> key,
            long rows,
            long bytes) {}

    /** A column as it is compared. It is {@code alike} if the other side has the very same type in the same dialect. */
    record Cell(Column column, Likeness likeness, boolean alike) {}

    /** A cell that rows are ordered by: in the column's own order, or else by the bytes of its text. */
    record Axis(Cell cell, boolean own) {}

    /** The rows that meet all conditions. It is {@code plain} if no user's SQL is among those. */
    record Slice(Relation relation, List<Cell> cells, List<String> conditions, boolean plain) {
        public String from() {
            return " FROM " + relation.from()
                    + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
        }
    }

    Server server();

    /** Where the node's log stands; empty if it has none, or does not tell this user. */
    String position();

    /** The replicate jobs that are set up here. One that writes here has the commit time of what it last applied. */
    Map<String, Optional<Instant>> jobs();

    /** The wanted tables and views, and perhaps others. */
    List<Entry> entries(Predicate<TableName> wanted);

    List<Relation> describe(List<Entry> entries);

    /** {@code sql} is in parentheses. */
    Relation query(TableName name, String sql);

    /** The order is a wish: whoever relies on it has to check it. Read the lines to their end, or close the probe. */
    Snapshot.Lines read(Slice slice, List<Axis> order);

    long count(Slice slice);

    /** Empty for a database that is known through its driver alone. */
    Optional<RowSieve> sieve();

    @Override
    void close();
}
