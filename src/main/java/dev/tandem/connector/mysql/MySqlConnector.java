package dev.tandem.connector.mysql;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.spi.Connector;
import dev.tandem.spi.Node;
import java.util.List;

/** MySQL 8 and MariaDB 10.6, and later ones. */
public final class MySqlConnector implements Connector {
    @Override
    public List<String> urlPrefixes() {
        return List.of("jdbc:mysql:", "jdbc:mariadb:");
    }

    @Override
    public Node open(NodeSettings node, JobSettings job) {
        return new MySqlNode(node, job);
    }

    @Override
    public Dialect dialect() {
        return Dialect.MYSQL;
    }

    @Override
    public List<String> render(DdlEvent event) {
        return TableStatement.alone(event);
    }
}
