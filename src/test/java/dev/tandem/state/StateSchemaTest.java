package dev.tandem.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateSchemaTest {
    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql"})
    void knowsItsLastMigration(String engine) {
        assertThat(Stream.of(Path.of("src/main/resources/db", engine).toFile().list())
                        .filter(name -> name.startsWith("V"))
                        .mapToInt(name -> Integer.parseInt(name.substring(1, name.indexOf("__"))))
                        .max())
                .hasValue(StateSchema.VERSION);
    }
}
