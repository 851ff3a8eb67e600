package dev.tandem.connector.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.jdbc.Printed;
import dev.tandem.jdbc.ValueText;
import dev.tandem.spi.Feed;
import io.debezium.connector.binlog.event.BinlogDateTimeValue;
import io.debezium.connector.binlog.event.BinlogDateValue;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalTime;
import java.time.Year;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A binary log's values in the form that {@link Feed#row} takes. Signs, labels and character sets are the feed's to apply. */
public final class BinlogCells extends Cells {
    /** What the connector makes of the year 0000. */
    private static final int NO_YEAR = 1900;

    @Override
    byte @Nullable [] cell(Object value) {
        if (value instanceof byte[] stored) {
            return stored;
        } else if (value instanceof Integer || value instanceof Long) {
            return ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(((Number) value).longValue())
                    .array();
        } else if (value instanceof BitSet bits) {
            return Arrays.copyOf(bits.toByteArray(), Long.BYTES);
        }
        String text = text(value);
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static @Nullable String text(Object value) {
        if (value instanceof BigDecimal number) {
            return ValueText.decimal(number);
        } else if (value instanceof Year year) {
            return Integer.toString(year.getValue() == NO_YEAR ? 0 : year.getValue());
        } else if (value instanceof BinlogDateValue date) {
            String day = String.format(Locale.ROOT, "%04d-%02d-%02d", date.getYear(), date.getMonth(), date.getDay());
            return date instanceof BinlogDateTimeValue time
                    ? day + " "
                            + Printed.of(
                                    LocalTime.of(time.getHour(), time.getMinute(), time.getSecond(), time.getNanos()))
                    : day;
        }
        return Printed.of(value);
    }
}
