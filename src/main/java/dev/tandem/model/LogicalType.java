package dev.tandem.model;

/**
 * What a column can hold, in no engine's words. Each dialect maps its types to and from these.
 *
 * @param size the length, the number of digits, or the digits of a second's fraction; {@link #ANY} if there is no bound
 * @param scale a decimal's digits behind the point
 */
public record LogicalType(Family family, int size, int scale) {
    public static final int ANY = -1;

    public enum Family {
        BOOLEAN,
        SMALLINT,
        INTEGER,
        BIGINT,
        DECIMAL,
        REAL,
        DOUBLE,
        CHAR,
        VARCHAR,
        BYTES,
        BITS,
        DATE,
        TIME,
        TIME_WITH_OFFSET,
        TIMESTAMP,
        INSTANT,
        INTERVAL,
        UUID,
        JSON,
        XML,
        /** Known only by its text. */
        OTHER;

        public LogicalType any() {
            return of(ANY);
        }

        public LogicalType of(int size) {
            return new LogicalType(this, size, 0);
        }

        public boolean isInteger() {
            return this == SMALLINT || this == INTEGER || this == BIGINT;
        }

        public boolean isNumber() {
            return isInteger() || this == DECIMAL || this == REAL || this == DOUBLE;
        }

        public boolean isText() {
            return this == CHAR || this == VARCHAR;
        }

        public boolean isMoment() {
            return this == DATE || this == TIMESTAMP || this == INSTANT;
        }
    }
}
