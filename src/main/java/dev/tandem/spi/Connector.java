package dev.tandem.spi;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.TandemException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** One database engine. Implementations are found by {@link ServiceLoader}. */
public interface Connector extends Site.Opener {

    Dialect dialect();

    /** The statements that carry out an event of this dialect, where nothing is known of the node that will run them. */
    List<String> render(DdlEvent event);

    static List<Connector> all() {
        final class Found {
            static final List<Connector> ALL =
                    ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get)
                            .toList();
        }
        return Found.ALL;
    }

    /** Empty for a database that only copy and compare jobs, or Debezium, can use. */
    static Optional<Connector> own(NodeSettings node) {
        return all().stream()
                .filter(connector -> connector.urlPrefixes().stream().anyMatch(node.url()::startsWith))
                .findFirst();
    }

    static Connector of(NodeSettings node) {
        Optional<Connector> own = own(node);
        if (node.debezium() != null) {
            return CaptureAdapter.load().adapt(node, own);
        }
        return own.orElseThrow(() -> TandemException.refused(
                "BAD_CONFIGURATION",
                "nodes." + node + ".url is for no database that Tandem replicates; it must begin with "
                        + all().stream()
                                .flatMap(connector -> connector.urlPrefixes().stream())
                                .collect(joining(" or ")) + ", or the node needs capture: debezium"));
    }

    static Connector of(Dialect dialect) {
        return all().stream()
                .filter(connector -> connector.dialect() == dialect)
                .findFirst()
                .orElseThrow(() -> TandemException.refused(
                        "BAD_REQUEST",
                        "Tandem reads " + dialect.label() + " but does not write it; translate to "
                                + all().stream()
                                        .map(connector -> connector.dialect().label())
                                        .collect(joining(" or "))));
    }

    static boolean crossesEngines(JobSettings job) {
        return job.replicates()
                ? of(job.source()).dialect() != of(job.target()).dialect()
                : !own(job.source())
                        .map(Connector::dialect)
                        .equals(own(job.target()).map(Connector::dialect));
    }

    /** Does not connect yet. */
    Node open(NodeSettings node, JobSettings job);
}
