package dev.tandem.model;

import dev.tandem.model.LogicalType.Family;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** How the values of two columns are told apart. Equal values have one canonical text, whichever engine printed them. */
public enum Likeness {
    NUMBER,
    REAL,
    DOUBLE,
    TEXT,
    /** Text whose spaces at the end are padding. */
    PADDED,
    BYTES,
    MOMENT,
    /** A time of day, or a length of time. */
    CLOCK,
    JSON;

    private static final class Json {
        static final JsonMapper SORTING = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .build();
    }

    public static Likeness of(LogicalType one, LogicalType other) {
        Set<Family> families = EnumSet.of(one.family(), other.family());
        if (families.equals(Set.of(Family.REAL))) {
            return REAL;
        } else if (Set.of(Family.REAL, Family.DOUBLE).containsAll(families)) {
            return DOUBLE;
        } else if (counts(one) && counts(other)) {
            return NUMBER;
        } else if (families.stream().allMatch(Family::isMoment)) {
            return MOMENT;
        } else if (Set.of(Family.TIME, Family.INTERVAL).containsAll(families)) {
            return CLOCK;
        } else if (families.equals(Set.of(Family.BYTES))) {
            return BYTES;
        }
        return families.contains(Family.JSON) ? JSON : families.contains(Family.CHAR) ? PADDED : TEXT;
    }

    private static boolean counts(LogicalType type) {
        return type.family().isNumber() || type.family() == Family.BOOLEAN || type.equals(Family.BITS.of(1));
    }

    public boolean isNumeric() {
        return this == NUMBER || this == REAL || this == DOUBLE;
    }

    /** Whether a value can be empty, or hold any character. */
    public boolean isFreeText() {
        return this == TEXT || this == PADDED || this == JSON;
    }

    /** A value that is not of its column's type, as SQLite allows, stays as it is. */
    public String canonical(String value) {
        try {
            return switch (this) {
                case NUMBER -> number(KeyForm.of(value, Family.BOOLEAN));
                case REAL -> number(Float.toString(Float.parseFloat(value)));
                case DOUBLE -> number(Double.toString(Double.parseDouble(value)));
                case PADDED -> KeyForm.of(value, Family.CHAR);
                case MOMENT -> moment(value.replace("+00", ""));
                case JSON -> Json.SORTING.writeValueAsString(plainNumbers(Json.SORTING.readValue(value, Object.class)));
                case TEXT, BYTES, CLOCK -> value;
            };
        } catch (NumberFormatException | ArithmeticException | JacksonException e) {
            return value;
        }
    }

    /** A date is the same as its midnight. */
    private static String moment(String value) {
        return value.contains(".") ? value : value.replace(" 00:00:00", "");
    }

    private static String number(String value) {
        return new BigDecimal(value).stripTrailingZeros().toPlainString();
    }

    private static @Nullable Object plainNumbers(@Nullable Object json) {
        if (json instanceof Map<?, ?> object) {
            Map<Object, @Nullable Object> members = new HashMap<>();
            object.forEach((name, member) -> members.put(name, plainNumbers(member)));
            return members;
        } else if (json instanceof List<?> array) {
            return array.stream().map(Likeness::plainNumbers).toList();
        }
        return json instanceof Number number ? new BigDecimal(number.toString()).stripTrailingZeros() : json;
    }
}
