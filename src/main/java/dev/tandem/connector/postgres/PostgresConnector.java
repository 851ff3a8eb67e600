package dev.tandem.connector.postgres;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import dev.tandem.spi.Site;
import java.util.List;

/** PostgreSQL 14 and later. */
public final class PostgresConnector implements Connector {
    @Override
    public List<String> urlPrefixes() {
        return List.of("jdbc:postgresql:");
    }

    @Override
    public Node open(NodeSettings node, JobSettings job) {
        return new PostgresNode(node, job);
    }

    @Override
    public Site site(NodeSettings node, JobSettings job) {
        return new PostgresSite(node, job);
    }

    @Override
    public Dialect dialect() {
        return Dialect.POSTGRESQL;
    }

    @Override
    public List<String> render(DdlEvent event) {
        return new ScriptSql(event).statements();
    }
}
