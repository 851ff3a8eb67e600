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
public interface Connector {
    /** How the URLs that it takes begin. */
    List<String> urlPrefixes();

    Dialect dialect();

    /** The statements that carry out an event of this dialect, where nothing is known of the node that will run them. */
    List<String> render(DdlEvent event);

    static List<Connector> all() {
        return ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    static Connector of(NodeSettings node) {
        Optional<Connector> own = all().stream()
                .filter(connector -> connector.urlPrefixes().stream().anyMatch(node.url()::startsWith))
                .findFirst();
        if (node.debezium() != null) {
            return CaptureAdapter.load().adapt(node, own);
        }
        return own.orElseThrow(() -> TandemException.refused(
                "BAD_CONFIGURATION",
                "nodes." + node + ".url is for no database that Tandem knows; it must begin with "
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
        return of(job.source()).dialect() != of(job.target()).dialect();
    }

    /** Does not connect yet. */
    Node open(NodeSettings node, JobSettings job);
}
