package dev.tandem.spi;

import dev.tandem.config.NodeSettings;
import java.util.Optional;
import java.util.ServiceLoader;

/** Has another program read a node's log. It is only loaded for a node that asks for it. */
public interface CaptureAdapter {
    /** {@code own} is the connector that takes the node's URL, if one does. */
    Connector adapt(NodeSettings node, Optional<Connector> own);

    static CaptureAdapter load() {
        return ServiceLoader.load(CaptureAdapter.class, CaptureAdapter.class.getClassLoader())
                .findFirst()
                .orElseThrow();
    }
}
