package dev.tandem.connector.mysql;

import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.List;

/** Gives the names in a statement's events their schema: the job's own for the node's database, and a marked one for any other. */
final class Qualifier {
    /** Stands before another database's name, so that one which is called like the job's schema is not taken for it. */
    static final String ELSEWHERE = "database ";

    private final Server server;
    private final String current;

    Qualifier(Server server, String currentDatabase) {
        this.server = server;
        this.current = currentDatabase;
    }

    static String schemaOf(String database, Server server) {
        return server.folded(database).equals(server.database()) ? Server.SCHEMA : ELSEWHERE + server.folded(database);
    }

    private String schema(String written, String otherwise) {
        return written.isEmpty() ? otherwise : schemaOf(written, server);
    }

    DdlEvent of(DdlEvent event) {
        return new DdlEvent(event.action(), of(event.subject()), of(event.before()), event.members());
    }

    private Located of(Located located) {
        String here = schemaOf(current, server);
        String schema = schema(located.schema(), here);
        SchemaObject object = table(table(located.object(), Attribute.REFERENCES, schema), Attribute.LIKE, here);
        if (object.kind() == ObjectKind.PRIMARY_KEY) {
            object = object.renamed("PRIMARY");
        } else if (object.kind() == ObjectKind.VIEW && object.has(Attribute.DEFINITION)) {
            object = object.with(Attribute.DEFINITION, List.of(withoutOwnDatabase(object.text(Attribute.DEFINITION))));
        }
        return located.holder() == null
                ? new Located(object.renamed(server.folded(object.name())), schema, null)
                : new Located(
                        object,
                        schema,
                        located.top().renamed(server.folded(located.top().name())));
    }

    private SchemaObject table(SchemaObject object, Attribute naming, String otherwise) {
        List<String> name = object.list(naming);
        return name.size() != 2
                ? object
                : object.with(naming, List.of(schema(name.get(0), otherwise), server.folded(name.get(1))));
    }

    /** Before a column's name, a table that is called like the database is that table. */
    private String withoutOwnDatabase(String query) {
        StringBuilder text = new StringBuilder();
        boolean tableComes = false;
        for (Tokens in = Tokens.of(query, Dialect.MYSQL); !in.atEnd(); ) {
            Token token = in.next();
            text.append(token.gap() == Token.Gap.NONE || text.isEmpty() ? "" : " ");
            if (token.isName()
                    && server.folded(token.value()).equals(server.database())
                    && in.is(".")
                    && (tableComes || in.peek(2).is(".") || in.peek(2).is("("))) {
                in.next();
            } else {
                text.append(token.text());
            }
            tableComes = token.is("FROM") || token.is("JOIN") || (tableComes && token.is("("));
        }
        return text.toString();
    }
}
