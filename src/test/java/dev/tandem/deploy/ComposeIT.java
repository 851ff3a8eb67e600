package dev.tandem.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.config.SettingsFile;
import dev.tandem.support.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** As much of docker-compose.yml as can be checked without an engine. */
class ComposeIT {
    private static final Map<String, String> ENVIRONMENT = Map.of("DB_PASSWORD", "local-only");

    @Test
    void mountsFilesThatExistAndPublishesOnLoopbackOnly() {
        ProcessBuilder compose = Program.COMPOSE.with(List.of("config"));
        compose.environment().putAll(ENVIRONMENT);
        JsonNode services = Documents.tree(Command.run(compose, "").orThrow()).path("services");

        assertThat(services.findParents("source"))
                .filteredOn(volume -> volume.path("type").asString().equals("bind"))
                .isNotEmpty()
                .allSatisfy(volume ->
                        assertThat(Path.of(volume.path("source").asString())).isRegularFile());
        assertThat(services.findParents("published"))
                .extracting(port -> port.path("host_ip").asString())
                .containsOnly("127.0.0.1");
    }

    @Test
    void prometheusTakesItsConfigurationAndFindsTheRules() {
        assertThat(Program.PROMTOOL
                        .run("check", "config", "compose/prometheus.yml")
                        .orThrow())
                .contains(Queries.alerts().size() + " rules found");
    }

    @Test
    void tandemTakesItsConfiguration() {
        assertThat(new SettingsFile(Path.of("compose/tandem.yml"), ENVIRONMENT)
                        .settings()
                        .jobs())
                .containsOnlyKeys("shop", "audit");
    }
}
