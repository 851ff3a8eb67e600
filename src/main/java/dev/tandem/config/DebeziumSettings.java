package dev.tandem.config;

import java.util.Map;

/**
 * How Debezium reads a node.
 *
 * @param properties passed on to its connector
 */
public record DebeziumSettings(Map<String, String> properties) {
    /** Nothing of the properties: any of them can be a secret. */
    @Override
    public String toString() {
        return "debezium";
    }
}
