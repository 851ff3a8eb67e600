package dev.tandem.job;

import dev.tandem.config.JobSettings;
import dev.tandem.replicate.NodePair;
import dev.tandem.spi.Node;
import dev.tandem.state.StateSchema;
import java.util.List;

/** Removes a job from its nodes. The users' tables and rows stay. */
public final class Teardown {
    public record Step(String job, String node, String sql) {}

    private Teardown() {}

    static List<Step> run(JobSettings job, boolean execute) {
        try (NodePair nodes = NodePair.of(job)) {
            nodes.both().forEach(StateSchema::requireKnown);
            if (execute) {
                nodes.both().forEach(Node::lease);
            }
            List<Step> steps = nodes.both().stream()
                    .flatMap(node ->
                            node.capture().removal().stream().map(sql -> new Step(job.name(), node.name(), sql)))
                    .toList();
            if (execute) {
                nodes.both().forEach(node -> node.capture().remove());
            }
            return steps;
        }
    }
}
