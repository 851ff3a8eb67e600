package dev.tandem.config;

import org.jspecify.annotations.Nullable;

/** How to reach one database. */
public record NodeSettings(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable DebeziumSettings debezium) {
    /** A node whose log Tandem reads itself. */
    public NodeSettings(String name, String url, @Nullable String user, @Nullable String password) {
        this(name, url, user, password, null);
    }

    /** The name alone: the URL can hold a password too. */
    @Override
    public String toString() {
        return name;
    }
}
