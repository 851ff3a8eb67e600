package dev.tandem.spi;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;

/** One database engine. Implementations are found by {@link ServiceLoader}. */
public interface Connector {
    /** How the URLs that it takes begin. */
    String urlPrefix();

    /** Does not connect yet. */
    Node open(NodeSettings node, JobSettings job);
}
