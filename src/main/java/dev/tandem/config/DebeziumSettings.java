package dev.tandem.config;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How Debezium reads a node.
 *
 * @param properties passed on to its connector
 * @param plugins a folder of connector and driver jars
 */
public record DebeziumSettings(
        Map<String, String> properties, @Nullable Path plugins) {
    /** Nothing of the properties: any of them can be a secret. */
    @Override
    public String toString() {
        return "debezium";
    }
}
