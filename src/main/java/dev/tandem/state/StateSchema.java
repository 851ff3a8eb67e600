package dev.tandem.state;

import dev.tandem.model.TandemException;
import dev.tandem.spi.Node;
import java.sql.SQLException;
import java.util.Comparator;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationVersion;

/** Installs and upgrades a node's {@code tandem} schema. */
public final class StateSchema {
    /** The last versioned migration. One that only changes a repeatable script needs a version too, or this would miss it. */
    static final int VERSION = 1;

    private StateSchema() {}

    /** Nothing that a later Tandem has stored may be read or changed. */
    public static void requireKnown(Node node) {
        if (node.keepsState() && node.hasState()) {
            requireKnownVersion(node);
        }
    }

    static void requireKnownVersion(Node node) {
        node
                .state()
                .query(
                        "SELECT version FROM tandem.flyway_schema_history WHERE version IS NOT NULL",
                        (row, number) -> row.getString(1))
                .stream()
                .map(MigrationVersion::fromVersion)
                .max(Comparator.naturalOrder())
                .filter(version -> version.isNewerThan(Integer.toString(VERSION)))
                .ifPresent(version -> {
                    throw TandemException.refused(
                            "NEWER_STATE",
                            "%s: a newer Tandem has upgraded schema tandem to version %s, and this one knows up to %d; run the newer one"
                                    .formatted(node.name(), version, VERSION));
                });
    }

    /** Synchronized, because two jobs that share a node would race to create the schema itself. */
    public static synchronized void migrate(Node node) {
        requireKnown(node);
        try {
            Flyway.configure(StateSchema.class.getClassLoader())
                    .dataSource(node.dataSource())
                    .locations(node.migrations())
                    .schemas("tandem")
                    // The administrator's script may have put the schema and one function there.
                    .baselineOnMigrate(true)
                    .baselineVersion("0")
                    .placeholderReplacement(false)
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            Throwable cause = e.getCause() instanceof SQLException ? e.getCause() : e;
            throw TandemException.temporary(
                    "STATE_SCHEMA",
                    node.name() + ": cannot set up schema tandem ("
                            + String.valueOf(cause.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("")
                            + "); run 'tandem check'");
        }
    }
}
