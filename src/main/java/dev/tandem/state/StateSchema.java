package dev.tandem.state;

import dev.tandem.model.TandemException;
import dev.tandem.spi.Node;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Installs and upgrades a node's {@code tandem} schema. */
public final class StateSchema {
    private StateSchema() {}

    /** Synchronized, because two jobs that share a node would race to create the schema itself. */
    public static synchronized void migrate(Node node) {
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
                            + "); run 'tandem check', and use no older Tandem than the one that last ran here");
        }
    }
}
