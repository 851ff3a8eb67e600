package dev.tandem.ddl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptVerbsTest {
    private static final String BARE_DEFAULT = "alter table t add c int default 10";

    private static String run(String command, String input) {
        return Cases.run(command, input.getBytes(UTF_8), Map.of());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.tandem.ddl.Cases#all")
    void printsWhatTheCaseSaysHoweverTheFileIsSaved(Cases given) {
        assertThat(run(given.command(), given.input())).isEqualTo(given.expected());
        String fromWindows = "\uFEFF" + given.input().replace("\n", "\r\n");
        for (Charset charset : List.of(UTF_8, UTF_16LE)) {
            assertThat(Cases.run(given.command(), fromWindows.getBytes(charset), Map.of()))
                    .isEqualTo(given.expected());
        }
    }

    @Test
    void theParameterComesFromTheCommandLineThenTheEnvironmentThenTheConfiguration(@TempDir Path directory)
            throws IOException {
        Path file = Files.writeString(directory.resolve("tandem.yml"), "parameters: { DDL_DEFAULT_NO_SPACE: 0 }");
        byte[] script = BARE_DEFAULT.getBytes(UTF_8);
        assertThat(Cases.run("split --dialect oracle -c " + file, script, Map.of()))
                .contains("005I");
        assertThat(Cases.run("split --dialect oracle -c " + file, script, Map.of("DDL_DEFAULT_NO_SPACE", "1")))
                .isEqualTo("exit 0\nADD_COLUMN t.c");
        assertThat(Cases.run(
                        "split --dialect oracle --param DDL_DEFAULT_NO_SPACE=0",
                        script,
                        Map.of("DDL_DEFAULT_NO_SPACE", "1")))
                .contains("005I");
    }

    @Test
    void mistakesInTheCommandOrTheEncodingGetOneLine() {
        assertThat(run("split --dialect db2", ""))
                .startsWith("exit 2\nBAD_REQUEST: db2 is no dialect")
                .hasLineCount(2);
        assertThat(run("split --dialect oracle --param DDL_DEFAULT_NO_SPACE=yes", ""))
                .contains("must be 0 or 1")
                .hasLineCount(2);
        assertThat(run("translate --from oracle --to teradata", ""))
                .contains("does not write it")
                .hasLineCount(2);
        for (Charset charset : List.of(ISO_8859_1, UTF_16LE)) {
            assertThat(Cases.run("split --dialect oracle", "create table café (a int)".getBytes(charset), Map.of()))
                    .contains("is not UTF-8 text")
                    .hasLineCount(2);
        }
    }

    @Test
    void aStatementPastALimitIsRefusedAndTheNextOneIsRead() {
        String next = ";\ndrop table u";
        assertThat(run(
                        "split --dialect postgresql",
                        "create view v as select " + "(".repeat(100_000) + "1" + ")".repeat(100_000) + next))
                .contains("line 1, column 225: parentheses are nested more than 200 deep")
                .endsWith("DROP_TABLE u");
        assertThat(run("split --dialect postgresql", "create view v as select 1" + " + 1".repeat(1_000_000) + next))
                .contains("line 1, column 1: this statement has more than 4000000 characters")
                .endsWith("DROP_TABLE u");
        assertThat(run("split --dialect postgresql", "insert into t values (1)" + ", (1)".repeat(1_000_000) + next))
                .startsWith("exit 0\nDROP_TABLE u");
    }
}
