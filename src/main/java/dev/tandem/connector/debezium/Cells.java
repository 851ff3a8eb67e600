package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Row;
import dev.tandem.spi.Feed;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Takes the place of all of a connector's conversions, which round, drop or replace values. Each value becomes a row's cell. */
abstract class Cells implements CustomConverter<SchemaBuilder, RelationalColumn> {
    /** Known by its identity. */
    static final byte[] UNCHANGED = new byte[0];

    private static final String TYPE_NAME = "type";
    private static final String TYPE_NUMBER = "number";

    /** Null for a kind of value that it does not know. */
    abstract byte @Nullable [] cell(Object value);

    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        registration.register(
                SchemaBuilder.bytes()
                        .optional()
                        .parameter(TYPE_NAME, column.typeName())
                        .parameter(TYPE_NUMBER, Integer.toString(column.nativeType())),
                value -> {
                    byte[] cell = value == null ? null : cell(value);
                    // The column's default comes this way too, in forms of its own, and is never used.
                    if (cell == null && value != null && !value.equals(column.defaultValue())) {
                        throw new IllegalArgumentException(
                                "unknown kind of value: " + value.getClass().getName());
                    }
                    return cell;
                });
    }

    static Feed.Column column(Field field) {
        Map<String, String> parameters = field.schema().parameters();
        return new Feed.Column(
                field.name(),
                requireNonNull(parameters.get(TYPE_NAME)),
                Integer.parseInt(requireNonNull(parameters.get(TYPE_NUMBER))));
    }

    static @Nullable Row row(@Nullable Struct values) {
        if (values == null) {
            return null;
        }
        Row.Builder row = new Row.Builder(256);
        for (Field field : values.schema().fields()) {
            byte[] cell = (byte[]) values.getWithoutDefault(field.name());
            if (cell == null) {
                row.addNull();
            } else if (cell == UNCHANGED) {
                row.addUnchanged();
            } else {
                row.add(cell, 0, cell.length);
            }
        }
        return row.build();
    }
}
