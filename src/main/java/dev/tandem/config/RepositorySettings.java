package dev.tandem.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where history is kept.
 *
 * @param server a PostgreSQL database; without one, a SQLite file in the data directory
 * @param retention how long info entries stay
 */
public record RepositorySettings(@Nullable NodeSettings server, Duration retention) {}
