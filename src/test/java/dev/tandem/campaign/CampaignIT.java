package dev.tandem.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Engine;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A short run; {@code scripts/campaign} makes long ones, on every pair. */
class CampaignIT {
    @Test
    void faultsUnderWritesAndDdlBreakNoPromise() throws IOException {
        Campaign.Result result = new Campaign(3, 20_000, 1).run(Engine.POSTGRESQL, Engine.POSTGRESQL);

        assertThat(result.problems()).as("logs in %s", result.logs()).isEmpty();
        assertThat(result.figures().of(Figures.Count.CONFLICTS)).isPositive();
        assertThat(result.figures().of(Figures.Count.DDL_STATEMENTS)).isPositive();
    }
}
