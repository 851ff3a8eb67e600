package dev.tandem.config;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.TandemException;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads YAML without giving its values a type. */
final class YamlText {
    private YamlText() {}

    static @Nullable Node compose(InputStream in, String file) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            return new Yaml(options).compose(new UnicodeReader(in));
        } catch (MarkedYAMLException e) {
            // The library's own message quotes the line, which may hold a password.
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "%s line %d, column %d: not valid YAML; indent with spaces, and put values with special characters in quotes"
                            .formatted(
                                    file,
                                    e.getProblemMark().getLine() + 1,
                                    e.getProblemMark().getColumn() + 1));
        } catch (YAMLException e) {
            throw TandemException.refused("BAD_CONFIGURATION", file + problem(e, options));
        }
    }

    private static String problem(YAMLException e, LoaderOptions options) {
        if (e.getCause() instanceof CharacterCodingException) {
            return " is not UTF-8 text; save it as UTF-8";
        } else if (e instanceof ReaderException) {
            return " has a control character; remove it, and save it as UTF-8";
        }
        return String.valueOf(e.getMessage()).startsWith("Nesting Depth")
                ? " is nested more than " + options.getNestingDepthLimit() + " deep; check its brackets and indentation"
                : " cannot be read: " + e.getMessage();
    }

    /** UTF-8, unless a byte order mark says otherwise. Other bytes fail with an UncheckedIOException. */
    static String decode(byte[] content) {
        return new BufferedReader(new UnicodeReader(new ByteArrayInputStream(content)))
                .lines()
                .collect(joining("\n", "", "\n"));
    }
}
