package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.TableName;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Stride;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads and sets sequence counters. The rules for a two-way job's halves are in {@code tandem.keep_in_range}. */
final class PostgresSequences implements Sequences {
    private final Supplier<JdbcTemplate> jdbc;
    private final String job;

    PostgresSequences(Supplier<JdbcTemplate> jdbc, String job) {
        this.jdbc = jdbc;
        this.job = job;
    }

    @Override
    public Map<TableName, Long> values() {
        Map<TableName, Long> values = new HashMap<>();
        jdbc.get()
                .query(
                        "SELECT schemaname, sequencename, last_value FROM pg_sequences WHERE last_value IS NOT NULL AND schemaname <> 'tandem'",
                        row -> {
                            values.put(new TableName(row.getString(1), row.getString(2)), row.getLong(3));
                        });
        return values;
    }

    @Override
    public void advance(Map<TableName, Long> values) {
        List<TableName> names = List.copyOf(values.keySet());
        jdbc.get()
                .queryForList(
                        """
                SELECT setval(s.seqrelid, wanted.value)
                FROM unnest(?::text[], ?::bigint[]) AS wanted (name, value) JOIN pg_sequence s ON s.seqrelid = to_regclass(wanted.name)
                WHERE wanted.value BETWEEN s.seqmin AND s.seqmax
                  AND coalesce(sign(wanted.value::numeric - pg_sequence_last_value(s.seqrelid)) = sign(s.seqincrement), true)""",
                        names.stream().map(Quote::name).toArray(String[]::new),
                        names.stream().map(values::get).toArray(Long[]::new));
    }

    @Override
    public boolean assign(TableName sequence, boolean upperHalf, long base, boolean overrule) {
        String name = Quote.name(sequence);
        jdbc.get().update("""
                INSERT INTO tandem.sequence_range AS known (sequence_id, job, is_upper, base)
                SELECT seqrelid, ?, ?, ? FROM pg_sequence WHERE seqrelid = to_regclass(?)
                ON CONFLICT (sequence_id) DO UPDATE SET is_upper = excluded.is_upper, base = excluded.base
                WHERE ? AND known.job = excluded.job""", job, upperHalf, base, name, overrule);
        jdbc.get().queryForList("SELECT tandem.keep_in_range(to_regclass(?))", name);
        return !jdbc.get()
                .queryForList(
                        "SELECT FROM tandem.sequence_range WHERE sequence_id = to_regclass(?) AND job <> ?", name, job)
                .isEmpty();
    }

    @Override
    public List<Report> keepInRange() {
        List<Report> reports = jdbc.get()
                .query(
                        """
                WITH strays AS MATERIALIZED (
                    SELECT r.sequence_id FROM tandem.sequence_range r JOIN pg_sequence s ON s.seqrelid = r.sequence_id
                    WHERE r.job = ? AND NOT s.seqcycle AND NOT coalesce(
                        sign(s.seqincrement::numeric) * pg_sequence_last_value(s.seqrelid) BETWEEN r.low AND r.high, NOT r.is_upper))
                SELECT n.nspname, c.relname, outcome = 'exhausted'
                FROM strays JOIN pg_class c ON c.oid = sequence_id JOIN pg_namespace n ON n.oid = c.relnamespace,
                     tandem.keep_in_range(sequence_id) outcome
                WHERE outcome IS NOT NULL""",
                        (row, number) ->
                                new Report(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3)),
                        job);
        jdbc.get().update("""
                UPDATE tandem.sequence_range r SET last_seen = now.counter
                FROM (SELECT sequence_id, seqincrement::numeric, pg_sequence_last_value(seqrelid) AS counter
                      FROM tandem.sequence_range JOIN pg_sequence ON seqrelid = sequence_id WHERE job = ? OFFSET 0) now
                WHERE now.sequence_id = r.sequence_id AND now.counter IS DISTINCT FROM r.last_seen
                  AND sign(now.seqincrement) * now.counter BETWEEN r.low AND r.high""", job);
        return reports;
    }

    @Override
    public void keepAhead(List<TableName> tables, Stride stride) {
        jdbc.get()
                .queryForList(
                        "SELECT tandem.keep_ahead(?, ARRAY(SELECT to_regclass(unnest(?::text[]))::oid), ?, ?)",
                        job,
                        tables.stream().map(Quote::name).toArray(String[]::new),
                        stride.step(),
                        stride.offset());
    }

    @Override
    public void takeLane(int number, int lanes) {
        if (jdbc.get()
                        .update(
                                "UPDATE tandem.lane SET number = ?, lanes = ? WHERE (number, lanes) <> (?, ?)",
                                number,
                                lanes,
                                number,
                                lanes)
                > 0) {
            jdbc.get().queryForList("SELECT tandem.keep_in_range(sequence_id) FROM tandem.sequence_range");
        }
    }

    /** The sequences that count upwards for a table, by its name. */
    private Map<TableName, TableName> feeding(Collection<TableName> tables) {
        List<TableName> names = List.copyOf(tables);
        Map<TableName, TableName> sequences = new HashMap<>();
        jdbc.get()
                .query(
                        """
                SELECT wanted.place, n.nspname, c.relname
                FROM pg_sequence s CROSS JOIN tandem.columns_fed_by(s.seqrelid) f
                JOIN unnest(?::text[]) WITH ORDINALITY wanted (name, place) ON to_regclass(wanted.name) = f.relation
                JOIN pg_class c ON c.oid = s.seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE s.seqincrement > 0 ORDER BY f.number DESC""",
                        row -> {
                            sequences.put(
                                    names.get(row.getInt(1) - 1), new TableName(row.getString(2), row.getString(3)));
                        },
                        (Object) names.stream().map(Quote::name).toArray(String[]::new));
        return sequences;
    }

    @Override
    public Map<TableName, Long> ofTables(List<TableName> tables) {
        Map<TableName, Long> values = values();
        Map<TableName, Long> byTable = new HashMap<>();
        feeding(tables).forEach((table, sequence) -> byTable.compute(table, (key, old) -> values.get(sequence)));
        return byTable;
    }

    @Override
    public void advanceTables(Map<TableName, Long> values) {
        Map<TableName, Long> bySequence = new HashMap<>();
        feeding(values.keySet())
                .forEach((table, sequence) -> bySequence.merge(sequence, requireNonNull(values.get(table)), Math::max));
        advance(bySequence);
    }
}
