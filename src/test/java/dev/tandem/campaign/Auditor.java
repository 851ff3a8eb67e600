package dev.tandem.campaign;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** Looks for half transactions where the other node's are arriving. One statement has one snapshot on every engine. */
final class Auditor implements Client.Step {
    private static final Duration EVERY = Duration.ofMillis(40);
    /** Transactions commit a little out of the order of their numbers. */
    private static final int OVERLAP = 20;

    private static final String BALANCES = """
            SELECT tx, sum(n) FROM (SELECT tx, -total AS n FROM receipt WHERE tx BETWEEN %d AND %d
                                    UNION ALL SELECT tx, 1 FROM line WHERE tx BETWEEN %1$d AND %2$d) AS parts
            GROUP BY tx ORDER BY tx""";

    private final Side side;
    private final Findings findings;
    private volatile long arrived;

    Auditor(Side side, Findings findings) {
        this.side = side;
        this.findings = findings;
        this.arrived = side.other().first();
    }

    @Override
    public Duration run(Statement statement) throws SQLException {
        Side origin = side.other();
        try (ResultSet rows = statement.executeQuery(BALANCES.formatted(arrived - OVERLAP, origin.last() - OVERLAP))) {
            while (rows.next()) {
                arrived = Math.max(arrived, rows.getLong(1));
                if (rows.getLong(2) != 0) {
                    findings.add(
                            Findings.Rule.WHOLE_TRANSACTIONS,
                            "%s showed transaction %d with %+d lines"
                                    .formatted(side, rows.getLong(1), rows.getLong(2)));
                }
            }
        }
        return EVERY;
    }

    /** The highest number among the other node's transactions that has been seen here. */
    long arrived() {
        return arrived;
    }
}
