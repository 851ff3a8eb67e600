package dev.tandem;

import static dev.tandem.support.Corpus.scripts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Corpus;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other projects' real migration histories. */
@EnabledIf(Corpus.IS_THERE)
class CorpusIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "temporal/postgresql",
                "temporal/postgresql-visibility",
                "harbor/postgresql",
                "camunda/postgresql",
                "sakila-jooq/postgresql"
            })
    void streamsFromOneNode(String folder) throws IOException {
        nodes.startTwoWay();
        scripts(folder).forEach(nodes.east()::run);
        assertArrivedWhole();
    }

    @ParameterizedTest
    @ValueSource(strings = {"temporal/postgresql", "temporal/postgresql-visibility", "camunda/postgresql"})
    void streamsWithFilesAlternatingBetweenNodes(String folder) throws IOException {
        nodes.startTwoWay();
        List<String> scripts = scripts(folder);
        for (int i = 0; i < scripts.size(); i++) {
            nodes.both().get(i % 2).run(scripts.get(i));
            nodes.tandem().catchUp();
        }
        assertArrivedWhole();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sakila-jooq/postgresql", "harbor/postgresql", "temporal/postgresql-visibility"})
    void arrivesByFirstCopy(String folder) throws IOException {
        scripts(folder).forEach(nodes.east()::run);
        nodes.startTwoWay();
        assertArrivedWhole();
    }

    private void assertArrivedWhole() {
        nodes.tandem().catchUp();
        assertThat(nodes.tandem().info().lines().filter(line -> line.matches(".* \\d{3}E: .*")))
                .isEmpty();
        assertThat(nodes.west().schema()).contains("CREATE TABLE");
        nodes.assertSame();
    }
}
