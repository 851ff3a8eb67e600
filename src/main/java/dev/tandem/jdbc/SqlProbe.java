package dev.tandem.jdbc;

import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.RowSieve;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the probes of the engines with a connector share. */
public abstract class SqlProbe implements Probe, RowSieve {
    /** As many of a hash's hexadecimal digits as make a long. */
    protected static final int HASH_DIGITS = 16;

    protected final Link link;

    protected SqlProbe(Link link) {
        this.link = link;
    }

    protected abstract String name(Column column);

    protected abstract String ordered(Axis axis);

    protected abstract String literal(Axis axis, String value);

    /** The SHA-256, in hexadecimal, of the cells' text. No two lists of values have one text. */
    protected abstract String hashOf(List<Cell> cells);

    /** The number, not below 0, that up to 15 hexadecimal digits stand for. */
    protected abstract String numberOf(String digits);

    /** Makes the session fit for a slice's SQL. */
    protected void prepare(Slice slice) {}

    @Override
    public Optional<RowSieve> sieve() {
        return Optional.of(this);
    }

    @Override
    public long count(Slice slice) {
        prepare(slice);
        return link.number("SELECT count(*)" + slice.from());
    }

    @Override
    public List<String> ends(Relation relation, Column column) {
        return link
                .rows("SELECT min(%1$s), max(%1$s) FROM %2$s".formatted(name(column), relation.from()))
                .get(0)
                .stream()
                .filter(end -> !end.isEmpty())
                .toList();
    }

    @Override
    public String remainder(Cell integer, int block, int divisor, int remainder) {
        String value = "coalesce(" + name(integer.column()) + ", 0)";
        // Not a division, whose result MySQL rounds to a few digits.
        String excess = "mod(mod(%1$s, %2$d) + %2$d, %2$d)".formatted(value, (long) block * divisor);
        String place = "mod(%s + %d, %d)".formatted(excess, block - 1, (long) block * divisor);
        // The last remainder has no upper bound, so that it takes NaN too.
        return place + " >= " + (long) block * remainder
                + (remainder == divisor - 1 ? "" : " AND " + place + " < " + (long) block * (remainder + 1));
    }

    @Override
    public String remainderOfHash(List<Cell> cells, int divisor, int remainder) {
        // MySQL makes NULL of a text that is too long, and such a row must still lie somewhere.
        return "mod(coalesce(" + numberOf("left(" + hashOf(cells) + ", 7)") + ", 0), " + divisor + ") = " + remainder;
    }

    @Override
    public String range(List<Axis> axes, List<String> above, List<String> upTo) {
        return (above.isEmpty() ? "true" : beyond(axes, above, ">", ">"))
                + (upTo.isEmpty() ? "" : " AND " + beyond(axes, upTo, "<", "<="));
    }

    /** Compares the axes, as one value, with a bound: {@code strict} is the operator without its "or equal". */
    protected abstract String beyond(List<Axis> axes, List<String> bound, String strict, String operator);

    /** Reads a count and a hash, which is a sum or else in hexadecimal. */
    protected Digest digestOf(String query, Hash hash) {
        List<String> result = link.rows(query).get(0);
        long rows = Long.parseLong(result.get(0));
        return new Digest(
                rows,
                result.get(1).isEmpty()
                        ? 0
                        : hash == Hash.BLOCK
                                ? HexFormat.fromHexDigitsToLong(result.get(1), 0, HASH_DIGITS)
                                : new BigInteger(result.get(1)).longValue());
    }

    protected String sumOfHashes(Slice slice) {
        return "SELECT count(*), sum(" + numberOf("left(" + hashOf(slice.cells()) + ", " + (HASH_DIGITS - 1) + ")")
                + ")" + slice.from();
    }

    /** {@code readers} is the table of the jobs that read here, and {@code start} how the keys of this database's jobs begin. */
    protected Map<String, Optional<Instant>> jobs(String readers, String start) {
        Map<String, Optional<Instant>> jobs = new TreeMap<>();
        for (List<String> job : link.rows("SELECT job, NULL FROM tandem." + readers
                + " UNION ALL SELECT job, applied_time FROM tandem.checkpoint")) {
            if (job.get(0).startsWith(start)) {
                jobs.merge(
                        job.get(0).substring(start.length()),
                        Optional.of(job.get(1))
                                .filter(time -> !time.isEmpty())
                                .map(micros -> Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS)),
                        (one, other) -> one.or(() -> other));
            }
        }
        return jobs;
    }

    /** Empty if the server refuses the query, as for want of a right. */
    protected String valueIfAllowed(String query) {
        return unlessRejected(() -> link.rows(query).get(0).get(0), refusal -> "");
    }

    protected static <T> T unlessRejected(Supplier<T> query, Function<DatabaseException, T> otherwise) {
        try {
            return query.get();
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return otherwise.apply(e);
        }
    }

    @Override
    public void close() {
        link.abort();
    }
}
