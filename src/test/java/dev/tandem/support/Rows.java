package dev.tandem.support;

import dev.tandem.model.Change;
import dev.tandem.model.LogicalType;
import dev.tandem.model.Row;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import java.util.List;

/** A table of two columns, for tests that need no server. */
public final class Rows {
    public static final TableShape TABLE = new TableShape(
            "t",
            new TableName("public", "t"),
            List.of(
                    new TableShape.Column("id", LogicalType.Family.INTEGER.any()),
                    new TableShape.Column("v", LogicalType.Family.VARCHAR.any())),
            List.of("id"),
            false);

    private Rows() {}

    public static Row row(int id, String value) {
        return Row.of(Integer.toString(id), value);
    }

    public static Transaction transaction(long position, long commitTime, Change... changes) {
        return new Transaction(position, commitTime, (int) position, List.of(changes), true);
    }
}
