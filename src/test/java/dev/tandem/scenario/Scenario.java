package dev.tandem.scenario;

import dev.tandem.support.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One scenario of a file in {@code scenarios/}, on one pair of engines. CONTRIBUTING.md describes the format. */
record Scenario(String title, Engine east, Engine west, boolean alone, List<Step> steps) {
    /** A line in square brackets, and the lines up to the next one. */
    record Step(String heading, String body) {}

    private static final String EITHER = "bidirectional: either";
    private static final String EITHER_CAPTURE = "\ncapture: either";
    private static final String SLOW = "\nsample: none";
    private static final String ONCE_MORE = ", by Debezium";
    private static final String BY_DEBEZIUM = "east.capture: debezium\nwest.capture: debezium";
    private static final Pattern STEP =
            Pattern.compile("^\\[([^\\n]+)]$(.*?)(?=^\\[[^\\n]+]$|\\z)", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern ON = Pattern.compile("(?m)^on: (.*?)( alone)?$");

    static List<Scenario> read(Path file) throws IOException {
        return Stream.of(Files.readString(file).split("(?m)^= "))
                .skip(1)
                .flatMap(Scenario::captures)
                .flatMap(Scenario::variants)
                .toList();
    }

    /** A scenario that holds for any change source runs once more, with Debezium on both nodes. */
    private static Stream<String> captures(String text) {
        return !text.contains(EITHER_CAPTURE)
                ? Stream.of(text)
                : Stream.of(
                        text,
                        text.replaceFirst("\n", ONCE_MORE + "\n")
                                .replace(EITHER_CAPTURE, "")
                                .replaceFirst("\n\\[", "\n[job]\nbidirectional: true\n[")
                                .replace("\n[job]\n", "\n[job]\n" + BY_DEBEZIUM + "\n"));
    }

    /** One variant with native capture stands for all, unless more are asked for. */
    private static Stream<Scenario> variants(String text) {
        List<String> ways = !text.contains(EITHER)
                ? List.of(text)
                : List.of(
                        text.replaceFirst("\n", ", one way\n").replace(EITHER, "bidirectional: false"),
                        text.replaceFirst("\n", ", two ways\n").replace(EITHER, "bidirectional: true"));
        Matcher on = ON.matcher(text);
        boolean named = on.find();
        boolean alone = named && on.group(2) != null;
        List<Scenario> all = new ArrayList<>();
        for (String pair : (named ? on.group(1) : "PG PG").split(", ")) {
            String[] names = pair.split(" ");
            for (Engine east : Engine.named(names[0])) {
                for (Engine west : names[0].equals(names[1]) ? List.of(east) : Engine.named(names[1])) {
                    ways.forEach(way -> all.add(of(way, east, west, alone)));
                }
            }
        }
        Scenario sample = all.get(Math.floorMod(all.get(0).title().hashCode(), all.size()));
        return all.stream()
                .filter(variant ->
                        (variant.equals(sample) && !variant.title().contains(ONCE_MORE) && !text.contains(SLOW))
                                || (variant.isOnPostgresql() ? Engine.allOfPostgresql() : Engine.allPairs()));
    }

    private boolean isOnPostgresql() {
        return east == Engine.POSTGRESQL && west == east;
    }

    private static Scenario of(String text, Engine east, Engine west, boolean alone) {
        return new Scenario(
                text.lines().findFirst().orElseThrow(),
                east,
                west,
                alone,
                STEP.matcher(text)
                        .results()
                        .map(step -> new Step(step.group(1), step.group(2).strip()))
                        .toList());
    }

    @Override
    public String toString() {
        return title + (isOnPostgresql() ? "" : " (" + east + " to " + west + ")");
    }
}
