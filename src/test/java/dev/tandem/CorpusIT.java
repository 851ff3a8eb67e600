package dev.tandem;

import static dev.tandem.support.Corpus.scripts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Corpus;
import dev.tandem.support.Engine;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Other projects' real migration histories. */
@EnabledIf(Corpus.IS_THERE)
class CorpusIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    /** The first stands for all, unless all are asked for. */
    private static Stream<String> sampleOf(String... folders) {
        return Stream.of(folders).limit(Engine.allOfPostgresql() ? folders.length : 1);
    }

    static Stream<String> streamed() {
        return sampleOf(
                "harbor/postgresql",
                "temporal/postgresql",
                "temporal/postgresql-visibility",
                "camunda/postgresql",
                "sakila-jooq/postgresql");
    }

    static Stream<String> alternating() {
        return sampleOf("temporal/postgresql-visibility", "temporal/postgresql", "camunda/postgresql");
    }

    static Stream<String> copied() {
        return sampleOf("sakila-jooq/postgresql", "harbor/postgresql", "temporal/postgresql-visibility");
    }

    @ParameterizedTest
    @MethodSource("streamed")
    void streamsFromOneNode(String folder) throws IOException {
        nodes.startTwoWay();
        scripts(folder).forEach(nodes.east()::run);
        assertArrivedWhole();
    }

    @ParameterizedTest
    @MethodSource("alternating")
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
    @MethodSource("copied")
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
