package dev.tandem.info;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.model.InfoSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class InfoFileTest {
    @TempDir
    Path directory;

    private final List<InfoLine> copied = new ArrayList<>();

    private InfoFile file(boolean json, long maxBytes, InfoSettings.Group... groups) {
        return new InfoFile(directory, "shop", new InfoSettings(json, maxBytes, 2, Set.of(groups)), copied::addAll);
    }

    private List<String> lines(String name) throws IOException {
        return Files.readAllLines(directory.resolve("info").resolve(name));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noTextStartsALineOfItsOwn(boolean json) throws IOException {
        file(json, 1000, InfoSettings.Group.GENERAL)
                .write("a\n | b", List.of(InfoEntry.now(InfoCode.JOB_FAILED, "x\n2030 | forged\r\u2028\u0085\033[2K")));
        assertThat(Files.readString(directory.resolve("info/shop.info")).strip())
                .doesNotContainPattern("\\R|\\p{Cc}");
        String line = lines("shop.info").get(0);
        assertThat(json ? JsonMapper.shared().readTree(line).path("group").asString() : line.split(" \\| ")[3])
                .isEqualTo("General information");
    }

    @Test
    void rotationKeepsTheNewestFiles() throws IOException {
        InfoFile file = file(false, 1, InfoSettings.Group.GENERAL);
        IntStream.rangeClosed(1, 4).forEach(number -> file.write(InfoCode.JOB_STARTED, "entry " + number));
        assertThat(directory.resolve("info").toFile().list())
                .containsExactlyInAnyOrder("shop.info", "shop.info.1", "shop.info.2");
        assertThat(lines("shop.info.2")).singleElement().asString().endsWith("entry 2");
        assertThat(lines("shop.info")).singleElement().asString().endsWith("entry 4");
    }

    @Test
    void aGroupThatIsOffIsStillCountedAndCopied() throws IOException {
        InfoFile file = file(false, 1000, InfoSettings.Group.GENERAL);
        file.write(InfoCode.DDL_APPLIED, "off");
        file.write(InfoCode.JOB_STARTED, "on");
        assertThat(lines("shop.info")).singleElement().asString().endsWith("101I: on");
        assertThat(copied).hasSize(2);
        assertThat(file.counts()).containsEntry("201I", 1L);
    }

    @Test
    void theManualExplainsEveryCodeAndNoOther() throws IOException {
        assertThat(Pattern.compile("(?m)^\\| (\\d{3}[IWE] \\| [^|]+) \\|")
                        .matcher(Files.readString(Path.of("docs/info-file.md")))
                        .results()
                        .map(row -> row.group(1)))
                .containsExactlyInAnyOrderElementsOf(Stream.of(InfoCode.values())
                        .map(code -> code.code() + " | " + code.group().title())
                        .toList());
    }
}
