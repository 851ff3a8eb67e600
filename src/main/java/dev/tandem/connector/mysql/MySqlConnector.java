package dev.tandem.connector.mysql;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.Node;
import dev.tandem.spi.Site;
import java.util.List;
import java.util.Optional;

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
    public Site site(NodeSettings node, JobSettings job) {
        return new MySqlSite(new MySqlNode(node, job));
    }

    @Override
    public Dialect dialect() {
        return Dialect.MYSQL;
    }

    @Override
    public List<String> render(DdlEvent event) {
        SchemaObject top = event.subject().top();
        if (event.subject().holder() == null
                && (event.action() != Action.CREATE || event.kind() == ObjectKind.VIEW)
                && (event.action() != Action.ALTER || event.kind() == ObjectKind.VIEW)) {
            return List.of(
                    switch (event.action()) {
                        case CREATE, ALTER -> DefinitionSql.view(top, "");
                        case RENAME ->
                            "RENAME TABLE " + Quote.name(event.before().object().name()) + " TO "
                                    + Quote.name(top.name());
                        case DROP, TRUNCATE -> event.action() + " " + event.kind() + " " + Quote.name(top.name());
                    });
        }
        boolean creates = event.action() == Action.CREATE;
        TableStatement statement = new TableStatement(
                creates && event.subject().holder() == null
                        ? Optional.empty()
                        : Optional.of(new Definition(
                                top,
                                creates ? List.of() : List.of(event.before().object()))),
                DdlWriter.Mode.FORWARD,
                DefinitionSql.LITERAL);
        statement.add(event);
        return statement.statements();
    }
}
