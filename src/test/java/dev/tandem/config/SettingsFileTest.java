package dev.tandem.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tandem.model.InfoSettings;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
    private static final String MINIMAL = """
            nodes:
              east: { url: "jdbc:postgresql://a/shop", user: tandem, password: "${SECRET}" }
              west: { url: "jdbc:postgresql://b/shop", password: 0123 }
            jobs:
              shop:
                source: east
                target: west
            """;

    @TempDir
    Path directory;

    private Settings read(String yaml) throws IOException {
        return new SettingsFile(
                        Files.writeString(directory.resolve("tandem.yml"), yaml), Map.of("SECRET", "hunter2 ${X}"))
                .settings();
    }

    @Test
    void defaultsAreTheDocumentedOnes() throws IOException {
        Settings settings = read(MINIMAL);
        assertThat(settings.dataDir()).isEqualTo(directory.resolve("data"));
        assertThat(settings.http()).isEqualTo(new HttpSettings("127.0.0.1", 8080, null, List.of()));
        assertThat(settings.jobs().get("shop"))
                .isEqualTo(new JobSettings(
                        "shop",
                        JobSettings.Kind.REPLICATE,
                        new NodeSettings("east", "jdbc:postgresql://a/shop", "tandem", "hunter2 ${X}"),
                        new NodeSettings("west", "jdbc:postgresql://b/shop", null, "0123"),
                        false,
                        true,
                        new TableSelection(List.of(), List.of()),
                        new Scopes(null, ObjectSettings.placed("", ""), Map.of(), Map.of(), ""),
                        SchemaHandling.FORWARD,
                        null,
                        JobSettings.InitialCopy.EMPTY_ONLY,
                        Map.of(),
                        4,
                        Duration.ofDays(30),
                        Budgets.DEFAULT,
                        DdlSettings.DEFAULT,
                        InfoSettings.DEFAULT,
                        ValueSettings.DEFAULT,
                        CompareSettings.DEFAULT,
                        null));
    }

    @Test
    void theShippedExampleIsValid() {
        Settings settings = new SettingsFile(
                        Path.of("config/tandem.yml"), Map.of("EAST_PASSWORD", "e", "WEST_PASSWORD", "w"))
                .settings();
        assertThat(settings.jobs().get("shop").bidirectional()).isTrue();
    }

    @Test
    void aFileReadsTheSameHoweverItWasSaved() throws IOException {
        assertThat(read("\uFEFF\r\n" + MINIMAL.replace("source:", "Source:").replace("\n", "  \r\n\r\n")))
                .usingRecursiveComparison()
                .ignoringFields("reader", "again")
                .isEqualTo(read(MINIMAL));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bidirectonal: true     | line 8: unknown key jobs.shop.bidirectonal; did you mean bidirectional?
            bidirectional: maybe   | must be true or false
            initial-copy: all      | must be one of [merge, none, replace]
            source: west           | jobs.shop.source is given twice
            tables: []             | tables is empty
            tables: a, b           | has a comma inside a name
            copy-workers: 0        | a whole number from 1 to 64
            tables: "${NOT_THERE}" | environment variable NOT_THERE, which is not set
            tables: [a             | not valid YAML
            """)
    void aMistakeIsNamedInOneLine(String line, String message) {
        assertThatThrownBy(() -> read(MINIMAL + "    " + line + "\n"))
                .isInstanceOf(TandemException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("\n")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aMistypedPasswordIsNotPrinted() {
        assertThatThrownBy(() -> read(MINIMAL.replace("password: 0123", "password:swordfish")))
                .hasMessageContaining("put a space")
                .hasMessageNotContaining("swordfish");
    }

    @Test
    void aRingOfJobsIsRefused() {
        assertThatThrownBy(() -> read(MINIMAL + "  back: { source: west, target: east }\n"))
                .hasMessageContaining("closes a ring");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ddl-policy: { DROP_TABEL: hold }                   | names no type of event
        ddl-policy: { DROP_TABLE: pause }                  | must be one of [apply, hold, ignore, stop]
        ddl-policy: { DROP_TABLE: }                        | is missing
        exits: [{ command: sh -c x }]                      | is not run by a shell
        exits: [{ url: "https://u:hunter2@h/" }]           | without a user
        exits: [{ command: x, url: "http://h/" }]          | only one of them
        parameters: { DDL_DEFAULT_NO_SPACE: 2 }            | must be 0 or 1
        info: { max-size: huge }                           | a size such as
        """)
    void aMistakeAboutDdlIsNamed(String line, String message) {
        assertThatThrownBy(() -> read(MINIMAL + "    " + line))
                .hasMessageContaining(message)
                .message()
                .doesNotContain("hunter2");
    }
}
