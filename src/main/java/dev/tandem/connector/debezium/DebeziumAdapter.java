package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.spi.CaptureAdapter;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import dev.tandem.spi.Site;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Debezium Embedded as a node's change source. */
public final class DebeziumAdapter implements CaptureAdapter {
    /** A node that names its Debezium connector is read by that alone, and shows its tables in PostgreSQL's dialect. */
    @Override
    public Connector adapt(NodeSettings settings, Optional<Connector> own) {
        return own.filter(connector ->
                        !requireNonNull(settings.debezium()).properties().containsKey(PlainNode.CONNECTOR_CLASS))
                .map(connector -> new Adapted(
                        connector, (node, job) -> new WrappedNode(connector.open(node, job), new Engines(node))))
                .orElseGet(() -> new Adapted(Connector.of(Dialect.POSTGRESQL), PlainNode::new));
    }

    private record Adapted(Connector like, BiFunction<NodeSettings, JobSettings, Node> nodes) implements Connector {
        @Override
        public List<String> urlPrefixes() {
            return like.urlPrefixes();
        }

        @Override
        public Site site(NodeSettings node, JobSettings job) {
            return Site.open(node, job);
        }

        @Override
        public Dialect dialect() {
            return like.dialect();
        }

        @Override
        public List<String> render(DdlEvent event) {
            return like.render(event);
        }

        @Override
        public Node open(NodeSettings node, JobSettings job) {
            return nodes.apply(node, job);
        }
    }
}
