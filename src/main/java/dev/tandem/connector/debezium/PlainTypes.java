package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.jdbc.JdbcTypes;
import dev.tandem.jdbc.Structure;
import dev.tandem.model.Dialect;
import dev.tandem.model.TableShape;
import io.debezium.data.VariableScaleDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/** Reads what Debezium gives of the tables and values of a database without a connector of its own. */
final class PlainTypes {
    private PlainTypes() {}

    /** From a table in one of Debezium's schema change records. */
    static Structure structure(String name, Struct table, Optional<Dialect> dialect) {
        return new Structure(
                name,
                table.<Struct>getArray("columns").stream()
                        .map(column -> new TableShape.Column(
                                column.getString("name"),
                                JdbcTypes.of(
                                        column.getInt32("jdbcType"),
                                        column.getString("typeName"),
                                        requireNonNullElse(column.getInt32("length"), 0),
                                        requireNonNullElse(column.getInt32("scale"), 0),
                                        dialect)))
                        .toList(),
                requireNonNullElse(table.getArray("primaryKeyColumnNames"), List.of()));
    }

    static Object plain(Object value, Schema schema) {
        long count = value instanceof Number number ? number.longValue() : 0;
        return switch (String.valueOf(schema.name()).replace("io.debezium.time.", "")) {
            case "Date" -> LocalDate.ofEpochDay(count);
            case "Time" -> Duration.ofMillis(count);
            case "MicroTime" -> Duration.of(count, ChronoUnit.MICROS);
            case "NanoTime" -> Duration.ofNanos(count);
            case "Timestamp" -> moment(count, ChronoUnit.MILLIS);
            case "MicroTimestamp" -> moment(count, ChronoUnit.MICROS);
            case "NanoTimestamp" -> moment(count, ChronoUnit.NANOS);
            case "ZonedTimestamp" -> OffsetDateTime.parse((String) value);
            case VariableScaleDecimal.LOGICAL_NAME ->
                VariableScaleDecimal.toLogical((Struct) value).getWrappedValue();
            default -> value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : value;
        };
    }

    private static LocalDateTime moment(long count, ChronoUnit unit) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC);
    }
}
