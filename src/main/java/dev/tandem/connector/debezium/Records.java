package dev.tandem.connector.debezium;

import dev.tandem.model.RowChange;
import dev.tandem.model.TandemException;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Sorts Debezium's records by kind, and joins the delete and the insert that it makes of a key's change. */
final class Records {
    private static final String NEW_KEY = "__debezium.newkey";

    interface Reader {
        void boundary(boolean ends, String id, long micros, SourceRecord record);

        void row(
                Struct source,
                RowChange.Operation operation,
                @Nullable Struct before,
                @Nullable Struct after,
                SourceRecord record);

        void truncate(Struct source, SourceRecord record);

        void statement(Struct source, Struct change, SourceRecord record);

        void message(Struct source, Struct message, SourceRecord record);
    }

    private final Reader reader;
    private @Nullable Struct moving;

    Records(Reader reader) {
        this.reader = reader;
    }

    void read(SourceRecord record) {
        if (!(record.value() instanceof Struct value)) {
            return;
        } else if (value.schema().field("op") != null) {
            change(value, record);
        } else if (value.schema().field("status") != null) {
            reader.boundary(
                    value.getString("status").equals("END"),
                    value.getString("id"),
                    value.getInt64("ts_ms") * 1000,
                    record);
        } else if (value.schema().field("tableChanges") != null) {
            reader.statement(value.getStruct("source"), value, record);
        }
    }

    private void change(Struct value, SourceRecord record) {
        Struct source = value.getStruct("source");
        switch (value.getString("op")) {
            case "c" -> {
                reader.row(
                        source,
                        moving == null ? RowChange.Operation.INSERT : RowChange.Operation.UPDATE,
                        moving,
                        value.getStruct("after"),
                        record);
                moving = null;
            }
            case "u" ->
                reader.row(
                        source,
                        RowChange.Operation.UPDATE,
                        value.getStruct("before"),
                        value.getStruct("after"),
                        record);
            case "d" -> {
                if (record.headers().lastWithName(NEW_KEY) != null) {
                    moving = value.getStruct("before");
                } else {
                    reader.row(source, RowChange.Operation.DELETE, value.getStruct("before"), null, record);
                }
            }
            case "t" -> reader.truncate(source, record);
            case "m" -> reader.message(source, value.getStruct("message"), record);
            default ->
                throw TandemException.refused(
                        "UNKNOWN_MESSAGE", "Debezium sent the operation " + value.getString("op") + "; upgrade Tandem");
        }
    }
}
