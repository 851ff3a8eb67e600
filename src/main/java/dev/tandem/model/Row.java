package dev.tandem.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row's values as the server printed them. Each cell is a tag, followed for a value by its length and its UTF-8
 * bytes. Rows with the same cells are equal, so the projection of a row on its key columns serves as its key.
 */
public final class Row {
    private static final byte NULL = 'n';
    private static final byte UNCHANGED = 'u';
    private static final byte VALUE = 't';
    private static final int VALUE_HEADER = 5;

    private final byte[] bytes;
    private final int start;
    private final int end;
    private final boolean partial;
    private int hash;

    private Row(byte[] bytes, int start, int end, boolean partial) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.partial = partial;
    }

    /** Takes over, without copying, the cells at the buffer's position, and moves the position past them. */
    public static Row read(ByteBuffer buffer, int cellCount) {
        byte[] bytes = buffer.array();
        int start = buffer.arrayOffset() + buffer.position();
        int at = start;
        boolean partial = false;
        for (int cell = 0; cell < cellCount; cell++) {
            partial |= bytes[at] == UNCHANGED;
            at = after(bytes, at);
        }
        buffer.position(at - buffer.arrayOffset());
        return new Row(bytes, start, at, partial);
    }

    public static Row of(@Nullable String... values) {
        Builder row = new Builder();
        for (String value : values) {
            row.add(value);
        }
        return row.build();
    }

    private static int after(byte[] bytes, int at) {
        return bytes[at] == VALUE ? at + VALUE_HEADER + lengthAt(bytes, at) : at + 1;
    }

    private static int lengthAt(byte[] bytes, int at) {
        return (bytes[at + 1] << 24)
                | ((bytes[at + 2] & 0xff) << 16)
                | ((bytes[at + 3] & 0xff) << 8)
                | (bytes[at + 4] & 0xff);
    }

    public void writeTo(OutputStream out) throws IOException {
        out.write(bytes, start, size());
    }

    public int size() {
        return end - start;
    }

    /** Whether the log left out a large value because the update did not change it. */
    public boolean isPartial() {
        return partial;
    }

    public Cells cells() {
        return new Cells();
    }

    /** The values, with null for NULL. */
    public List<@Nullable String> texts() {
        List<@Nullable String> texts = new ArrayList<>();
        for (Cells cells = cells(); cells.next(); ) {
            texts.add(cells.text());
        }
        return texts;
    }

    public Row project(int[] columns) {
        if (columns.length == 1) {
            int at = offsetOf(columns[0]);
            return new Row(bytes, at, after(bytes, at), bytes[at] == UNCHANGED);
        }
        Builder projection = new Builder();
        for (int column : columns) {
            projection.addCell(bytes, offsetOf(column));
        }
        return projection.build();
    }

    private int offsetOf(int column) {
        int at = start;
        for (int skipped = 0; skipped < column; skipped++) {
            at = after(bytes, at);
        }
        return at;
    }

    /** This row with its left-out values taken from an older image, wherever that has one. */
    public Row completedFrom(Row older) {
        if (!partial) {
            return this;
        }
        Builder merged = new Builder();
        for (int at = start, from = older.start; at < end; at = after(bytes, at), from = after(older.bytes, from)) {
            // A left-out value is never NULL, so a NULL in the older image only means that it is not there either.
            if (bytes[at] == UNCHANGED && older.bytes[from] == VALUE) {
                merged.addCell(older.bytes, from);
            } else {
                merged.addCell(bytes, at);
            }
        }
        return merged.build();
    }

    /** Gives a value's replacement. */
    public interface Mapping {
        @Nullable
        String apply(int place, String value);
    }

    public Row mapped(Mapping mapping) {
        Builder mapped = new Builder();
        Cells cells = cells();
        for (int place = 0; cells.next(); place++) {
            String value = cells.text();
            if (value == null) {
                mapped.addCell(bytes, cells.at);
            } else {
                mapped.add(mapping.apply(place, value));
            }
        }
        return mapped.build();
    }

    /** This row with the other's cells in these places. */
    public Row with(int[] places, Row values) {
        List<Integer> replaced = Arrays.stream(places).boxed().toList();
        Builder merged = new Builder();
        for (int at = start, place = 0; at < end; at = after(bytes, at), place++) {
            int from = replaced.indexOf(place);
            merged.addCell(from < 0 ? bytes : values.bytes, from < 0 ? at : values.offsetOf(from));
        }
        return merged.build();
    }

    public byte[] toBytes() {
        return Arrays.copyOfRange(bytes, start, end);
    }

    /** An equal row that does not keep a larger buffer alive. */
    public Row detached() {
        return new Row(toBytes(), 0, size(), partial);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && Arrays.equals(bytes, start, end, row.bytes, row.start, row.end);
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            int sum = 1;
            for (int at = start; at < end; at++) {
                sum = 31 * sum + bytes[at];
            }
            hash = sum;
        }
        return hash;
    }

    /** Steps through the cells without copying them. */
    public final class Cells {
        private int at = -1;

        public boolean next() {
            at = at < 0 ? start : after(bytes, at);
            return at < end;
        }

        public boolean hasValue() {
            return bytes[at] == VALUE;
        }

        public boolean isUnchanged() {
            return bytes[at] == UNCHANGED;
        }

        public byte[] array() {
            return bytes;
        }

        public int offset() {
            return at + VALUE_HEADER;
        }

        public int length() {
            return lengthAt(bytes, at);
        }

        public @Nullable String text() {
            return hasValue() ? new String(bytes, offset(), length(), UTF_8) : null;
        }
    }

    public static final class Builder {
        private final Bytes out;
        private boolean partial;

        public Builder() {
            this(32);
        }

        public Builder(int expectedBytes) {
            out = new Bytes(expectedBytes);
        }

        public void add(@Nullable String value) {
            if (value == null) {
                addNull();
            } else {
                byte[] text = value.getBytes(UTF_8);
                add(text, 0, text.length);
            }
        }

        /** In the place of a large value that an update left as it was. */
        public void addUnchanged() {
            partial = true;
            out.add(UNCHANGED);
        }

        public void addNull() {
            out.add(NULL);
        }

        public void add(byte[] text, int offset, int length) {
            out.add(VALUE);
            out.addInt(length);
            out.add(text, offset, length);
        }

        private void addCell(byte[] source, int at) {
            partial |= source[at] == UNCHANGED;
            out.add(source, at, after(source, at) - at);
        }

        public Row build() {
            return new Row(out.array(), 0, out.size(), partial);
        }
    }
}
