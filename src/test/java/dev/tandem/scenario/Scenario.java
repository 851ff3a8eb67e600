package dev.tandem.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One scenario of a file in {@code scenarios/}. CONTRIBUTING.md describes the format. */
record Scenario(String title, List<Step> steps) {
    /** A line in square brackets, and the lines up to the next one. */
    record Step(String heading, String body) {}

    private static final String EITHER = "bidirectional: either";
    private static final Pattern STEP =
            Pattern.compile("^\\[([^\\n]+)]$(.*?)(?=^\\[[^\\n]+]$|\\z)", Pattern.MULTILINE | Pattern.DOTALL);

    static List<Scenario> read(Path file) throws IOException {
        return Stream.of(Files.readString(file).split("(?m)^= "))
                .skip(1)
                .flatMap(text -> !text.contains(EITHER)
                        ? Stream.of(text)
                        : Stream.of(
                                text.replaceFirst("\n", ", one way\n").replace(EITHER, "bidirectional: false"),
                                text.replaceFirst("\n", ", two ways\n").replace(EITHER, "bidirectional: true")))
                .map(text -> new Scenario(
                        text.lines().findFirst().orElseThrow(),
                        STEP.matcher(text)
                                .results()
                                .map(step ->
                                        new Step(step.group(1), step.group(2).strip()))
                                .toList()))
                .toList();
    }

    @Override
    public String toString() {
        return title;
    }
}
