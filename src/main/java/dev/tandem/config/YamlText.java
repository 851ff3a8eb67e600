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
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    file
                            + (e.getCause() instanceof CharacterCodingException
                                    ? " is not UTF-8 text; save it as UTF-8"
                                    : " cannot be read: " + e.getMessage()));
        }
    }

    /** Call on what {@link #compose} has read. */
    static String decode(byte[] content) {
        return new BufferedReader(new UnicodeReader(new ByteArrayInputStream(content)))
                .lines()
                .collect(joining("\n", "", "\n"));
    }
}
