package dev.tandem.replicate;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import java.util.List;

/** A job's two nodes. Closing it cuts every connection to both. */
public record NodePair(JobSettings job, Node source, Node target) implements AutoCloseable {
    /** Does not connect yet. */
    public static NodePair of(JobSettings job) {
        return new NodePair(job, open(job.source(), job), open(job.target(), job));
    }

    private static Node open(NodeSettings node, JobSettings job) {
        return Connector.of(node).open(node, job);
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
