package dev.tandem.replicate;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import java.util.List;
import java.util.ServiceLoader;

/** A job's two nodes. Closing it cuts every connection to both. */
public record NodePair(JobSettings job, Node source, Node target) implements AutoCloseable {
    /** Does not connect yet. */
    public static NodePair of(JobSettings job) {
        return new NodePair(job, open(job.source(), job), open(job.target(), job));
    }

    private static Node open(NodeSettings node, JobSettings job) {
        List<Connector> connectors = ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        return connectors.stream()
                .filter(connector -> node.url().startsWith(connector.urlPrefix()))
                .findFirst()
                .orElseThrow(() -> TandemException.refused(
                        "BAD_CONFIGURATION",
                        "nodes." + node + ".url is for no database that Tandem knows; it must begin with "
                                + connectors.stream().map(Connector::urlPrefix).collect(joining(" or "))))
                .open(node, job);
    }

    public List<Node> both() {
        return List.of(source, target);
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }
}
