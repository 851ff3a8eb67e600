package dev.tandem.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.ddl.text.ScriptText;
import dev.tandem.model.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Other projects' SQL. It is not part of this repository, and the tests on it run where the folder is. */
public final class Corpus {
    public static final String IS_THERE = "dev.tandem.support.Corpus#isThere";

    private static final Path ROOT = Path.of(System.getProperty("corpus", "../shared/corpus"));

    private Corpus() {}

    public static boolean isThere() {
        return Files.isDirectory(ROOT);
    }

    /** Each as project/dialect. */
    public static List<String> folders() throws IOException {
        try (Stream<Path> paths = Files.walk(ROOT, 2)) {
            return paths.filter(Files::isDirectory)
                    .map(ROOT::relativize)
                    .filter(path -> path.getNameCount() == 2)
                    .map(Path::toString)
                    .sorted()
                    .toList();
        }
    }

    public static Dialect dialectOf(String folder) {
        return Dialect.named(folder.replaceAll(".*/|-.*", ""));
    }

    public static List<Path> files(String folder) throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve(folder))) {
            List<Path> scripts = files.filter(name -> name.toString().endsWith(".sql"))
                    .sorted()
                    .toList();
            assertThat(scripts).isNotEmpty();
            return scripts;
        }
    }

    public static List<String> scripts(String folder) throws IOException {
        return files(folder).stream().map(ScriptText::read).toList();
    }
}
