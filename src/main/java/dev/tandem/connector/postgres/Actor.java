package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/**
 * Runs statements as the job's user, or inside {@code tandem.guarded} as an owner whose code they may run. Their parameters
 * are {@link TextArrays} of one length.
 *
 * @param owner null for the job's user
 */
record Actor(PostgresSession session, @Nullable String owner) {
    private static final Pattern QUOTED_OR_PARAMETER = Pattern.compile("\"[^\"]*\"|'[^']*'|\\?");

    boolean isGuarded() {
        return owner != null;
    }

    /** Runs the text as it is. */
    void execute(String sql) {
        if (owner == null) {
            session.as(null).execute(sql);
        } else {
            guarded(sql, false, "int", (row, number) -> row.getInt(1));
        }
    }

    int update(String sql, Object[] arrays) {
        return owner == null
                ? session.state().update(sql, arrays)
                : guarded(numbered(sql), false, "int", (row, number) -> row.getInt(1), arrays)
                        .get(0);
    }

    /** For a query with one column, of this type. */
    <T> List<T> query(String sql, String type, RowMapper<T> mapper, Object[] arrays) {
        return owner == null
                ? session.state().query(sql, mapper, arrays)
                : guarded(numbered(sql), true, type, mapper, arrays);
    }

    boolean exists(String from, Object[] arrays) {
        return query("SELECT EXISTS (SELECT " + from + ")", "boolean", (row, number) -> row.getBoolean(1), arrays)
                .get(0);
    }

    /** The guard takes the arrays as the rows of one array. */
    private static String numbered(String sql) {
        AtomicInteger count = new AtomicInteger();
        return QUOTED_OR_PARAMETER
                .matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group().equals("?")
                                ? "$1[%1$d:%1$d]".formatted(count.incrementAndGet())
                                : found.group()));
    }

    private <T> List<T> guarded(String sql, boolean isQuery, String type, RowMapper<T> mapper, Object... arrays) {
        // The owner's code may give other tables code too.
        session.gate().forget();
        return session.state()
                .query(
                        "SELECT unnest(tandem.guarded(?::name, ?, ARRAY[%s]::text[], %s))::%s"
                                .formatted(String.join(", ", Collections.nCopies(arrays.length, "?")), isQuery, type),
                        mapper,
                        Stream.concat(Stream.of(requireNonNull(owner), sql), Stream.of(arrays))
                                .toArray());
    }
}
