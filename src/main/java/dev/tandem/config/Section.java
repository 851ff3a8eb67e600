package dev.tandem.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.model.TandemException;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One mapping of the configuration file. Values are read as the text that was typed, so that a password such as
 * 0123 or "no" stays what it is, and errors name the line but never a value.
 */
final class Section {
    /** In the place of a file's name, for settings that come from the command line or over HTTP. */
    private static final String REQUEST = "the request";

    private static final int NEAR_MISS = 3;

    private final String file;
    private final String path;
    private final @Nullable Node node;
    private final Map<String, String> environment;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();

    Section(String file, String path, @Nullable Node node, Map<String, String> environment) {
        this.file = file;
        this.path = path;
        this.node = node;
        this.environment = environment;
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw errorAt(entry.getKeyNode(), "a key must be plain text; put a value like ${NAME} in quotes");
                }
                if (entries.put(key.getValue(), entry) != null) {
                    throw errorAt(key, path + key.getValue() + " is given twice; remove one");
                }
            }
        } else if (node != null && !isBlank(node)) {
            throw errorAt(node, "expected lines of the form 'key: value'" + (path.isEmpty() ? "" : " under " + name()));
        }
    }

    /** YAML or JSON. It has no variables, so that nobody reads the daemon's environment through it. */
    static Section ofRequest(String text) {
        return new Section(
                REQUEST,
                "",
                YamlText.compose(
                        new ByteArrayInputStream(text.replace("${", "$${").getBytes(UTF_8)), REQUEST),
                Map.of());
    }

    /** Refuses other keys, and makes these ones readable in any letter case. */
    Section allowing(String... keys) {
        List<String> known = List.of(keys);
        for (String typed : List.copyOf(entries.keySet())) {
            NodeTuple entry = requireNonNull(entries.remove(typed));
            String key = typed.toLowerCase(Locale.ROOT);
            if (!known.contains(key)) {
                throw errorAt(entry.getKeyNode(), unknownKey(typed, known));
            }
            if (entries.put(key, entry) != null) {
                throw errorAt(entry.getKeyNode(), path + key + " is given twice; remove one");
            }
        }
        return this;
    }

    private String unknownKey(String typed, List<String> known) {
        // After a missing space or quote, part of a password can be read as a key.
        if ((known.contains("password") || known.contains("token"))
                && (!typed.matches("[\\w-]+") || isBlank(requireValue(typed)))) {
            return name() + " has a key without a value; put a space after each colon, and the password in quotes";
        }
        Comparator<String> byDistance = Comparator.comparing(key -> distance(key, typed));
        String nearest = Collections.min(known, byDistance);
        return "unknown key " + path + typed + "; "
                + (distance(nearest, typed) <= NEAR_MISS
                        ? "did you mean " + nearest + "?"
                        : "remove it, or use one of " + known);
    }

    private Node requireValue(String typed) {
        return ((MappingNode) requireNonNull(node))
                .getValue().stream()
                        .filter(entry ->
                                ((ScalarNode) entry.getKeyNode()).getValue().equals(typed))
                        .findFirst()
                        .orElseThrow()
                        .getValueNode();
    }

    private static int distance(String known, String typed) {
        return LevenshteinDistance.getDefaultInstance().apply(known, typed.toLowerCase(Locale.ROOT));
    }

    Set<String> keys() {
        return entries.keySet();
    }

    Section section(String key) {
        return new Section(file, path + key + ".", value(key), environment);
    }

    /** The items of a list of mappings. */
    List<Section> sections(String key) {
        if (value(key) instanceof SequenceNode list) {
            return IntStream.range(0, list.getValue().size())
                    .mapToObj(i -> new Section(
                            file,
                            path + key + "[" + (i + 1) + "].",
                            list.getValue().get(i),
                            environment))
                    .toList();
        }
        return value(key) == null ? List.of() : List.of(section(key));
    }

    Duration duration(String key, Duration fallback) {
        return parsed(key, fallback, Durations::parse, "a length of time such as 10s, 12h or 30d");
    }

    Optional<String> text(String key) {
        return Optional.ofNullable(value(key)).map(value -> scalar(key, value));
    }

    String required(String key) {
        return text(key).filter(text -> !text.isBlank()).orElseThrow(() -> error(key, "is missing; add it"));
    }

    List<String> texts(String key) {
        if (value(key) instanceof SequenceNode list) {
            return list.getValue().stream().map(item -> scalar(key, item)).toList();
        }
        return text(key).stream().toList();
    }

    <T> T parsed(String key, T fallback, Function<String, Optional<T>> parser, String expected) {
        return text(key)
                .map(text -> parser.apply(text.strip().toLowerCase(Locale.ROOT))
                        .orElseThrow(() -> error(key, "must be " + expected)))
                .orElse(fallback);
    }

    <T> T choice(String key, T fallback, Map<String, T> choices) {
        return parsed(
                key,
                fallback,
                text -> Optional.ofNullable(choices.get(text)),
                "one of " + new TreeSet<>(choices.keySet()));
    }

    /** A constant's name, with a hyphen or an underscore between its words. */
    <E extends Enum<E>> Optional<E> constant(String key, E[] constants) {
        Map<String, E> byName = Stream.of(constants)
                .collect(Collectors.toMap(
                        constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'), constant -> constant));
        return text(key)
                .map(text -> Optional.ofNullable(
                                byName.get(text.strip().toLowerCase(Locale.ROOT).replace('_', '-')))
                        .orElseThrow(() -> error(key, "must be one of " + new TreeSet<>(byName.keySet()))));
    }

    boolean flag(String key, boolean fallback) {
        Map<String, Boolean> words =
                Map.of("true", true, "yes", true, "on", true, "false", false, "no", false, "off", false);
        return parsed(key, fallback, text -> Optional.ofNullable(words.get(text)), "true or false");
    }

    int number(String key, int fallback, int least, int most) {
        return parsed(
                key,
                fallback,
                text -> Optional.of(text)
                        .filter(digits -> digits.matches("\\d{1,9}"))
                        .map(Integer::valueOf)
                        .filter(number -> number >= least && number <= most),
                "a whole number from " + least + " to " + most);
    }

    TandemException error(String key, String problem) {
        NodeTuple entry = entries.get(key);
        return errorAt(entry != null ? entry.getKeyNode() : node, path + key + " " + problem);
    }

    private @Nullable Node value(String key) {
        NodeTuple entry = entries.get(key);
        return entry == null || isBlank(entry.getValueNode()) ? null : entry.getValueNode();
    }

    private static boolean isBlank(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    private String scalar(String key, Node value) {
        if (!(value instanceof ScalarNode scalar)) {
            throw error(key, "must be a single value; put it in quotes if it has brackets or braces");
        }
        return new StringSubstitutor(variable -> variable(key, variable))
                .setValueDelimiterMatcher(null)
                .setDisableSubstitutionInValues(true)
                .replace(scalar.getValue());
    }

    private String variable(String key, String expression) {
        String[] parts = expression.split(":-", 2);
        String value = environment.getOrDefault(parts[0], parts.length > 1 ? parts[1] : null);
        if (value == null) {
            throw error(key, "uses the environment variable " + parts[0] + ", which is not set; set it");
        }
        return value;
    }

    private String name() {
        return path.substring(0, path.length() - 1);
    }

    private TandemException errorAt(@Nullable Node place, String text) {
        // A Data Mover job has been rewritten, so its lines are not those of the file.
        String line = place == null
                        || file.equals(REQUEST)
                        || file.toLowerCase(Locale.ROOT).endsWith(".xml")
                ? ""
                : " line " + (place.getStartMark().getLine() + 1);
        return TandemException.refused("BAD_CONFIGURATION", file + line + ": " + text);
    }

    long size(String key, long fallback) {
        return parsed(
                key,
                fallback,
                text -> Optional.of(text)
                        .filter(size -> size.matches("[1-9]\\d{0,5} ?[kmgt]b"))
                        .map(size ->
                                DataSize.parse(size.toUpperCase(Locale.ROOT)).toBytes()),
                "a size such as 500KB, 10MB or 50GB");
    }
}
