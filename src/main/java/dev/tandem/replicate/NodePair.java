package dev.tandem.replicate;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.replicate.mapping.Mapping;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import java.util.List;

/** A job's two nodes. Closing it cuts every connection to both. */
public record NodePair(JobSettings job, Node source, Node target) implements AutoCloseable {
    /** Does not connect yet. */
    public static NodePair of(JobSettings job) {
        return new NodePair(job, open(job.source(), job), open(job.target(), new Mapping(job).forTarget()));
    }

    /** The same nodes under the job's names, and without its excluded columns. */
    NodePair mapped() {
        Mapping mapping = new Mapping(job);
        return new NodePair(job, mapping.source(source), mapping.target(target));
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
