package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A write that a node has not taken, or a row that a repair has overwritten there. Rows are values by column.
 *
 * @param id the node that keeps the record, a dot and a number
 * @param keptRow what that node had under the key instead, if anything
 * @param rivals the other rows that stood in its way
 */
public record Conflict(
        String id,
        State state,
        Instant recordedAt,
        Place place,
        String operation,
        String writtenOn,
        @Nullable Instant writtenAt,
        String reason,
        Map<String, @Nullable String> row,
        @Nullable Map<String, @Nullable String> keptRow,
        List<Rival> rivals) {
    public enum State {
        /** The nodes differ in this row until somebody decides. */
        PARKED,
        RESOLVED,
        LOST,
        OVERWRITTEN,
        /** The job makes the row equal by itself, once nobody writes to it. */
        SETTLING;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** With no key, it stands for rows of the table that cannot be named. */
    public record Place(TableName table, Map<String, @Nullable String> key) {
        public static Place of(TableShape table, Row key) {
            return new Place(table.name(), byName(table.keyNames(), key));
        }

        @Override
        public String toString() {
            return table + " " + key;
        }
    }

    /** {@code row} is null where it is only known by its key. */
    public record Rival(Place place, @Nullable Map<String, @Nullable String> row) {}

    /** Leaves out what the log has left out. */
    public static Map<String, @Nullable String> byName(List<String> columns, Row row) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        Row.Cells cells = row.cells();
        for (String column : columns) {
            if (cells.next() && !cells.isUnchanged()) {
                values.put(column, cells.text());
            }
        }
        return values;
    }

    public long number() {
        return Long.parseLong(id.substring(id.lastIndexOf('.') + 1));
    }

    public String node() {
        return id.substring(0, id.lastIndexOf('.'));
    }

    /** Where its own row is, and where that was before a move. */
    public Stream<Place> ownPlaces() {
        return Stream.concat(
                Stream.of(place),
                rivals.stream()
                        .filter(rival -> operation.equals("UPDATE")
                                && rival.row() == null
                                && rival.place().table().equals(place.table()))
                        .map(Rival::place));
    }

    /** Its own row's place, and those of its rivals. */
    public Stream<Place> places() {
        return Stream.concat(Stream.of(place), rivals.stream().map(Rival::place));
    }
}
