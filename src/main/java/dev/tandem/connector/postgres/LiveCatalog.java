package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.SchemaJson;
import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import java.util.List;
import java.util.Optional;

/** Looks objects up by name in the catalog of the node being written. */
final class LiveCatalog {
    private final PostgresSession session;
    private List<Object> lastLookup = List.of();
    private List<SchemaObject> lastFound = List.of();

    LiveCatalog(PostgresSession session) {
        this.session = session;
    }

    static List<SchemaObject> all(Link link) {
        return query(link, "SELECT tandem.describe_all()");
    }

    static List<SchemaObject> query(Link link, String sql, Object... arguments) {
        return link.texts(sql, arguments).stream().map(SchemaJson::object).toList();
    }

    void forget() {
        lastLookup = List.of();
    }

    /** The object of that name, which may be of another kind than the one wanted. */
    Optional<Located> find(Located wanted) {
        List<SchemaObject> family = family(wanted);
        if (family.isEmpty()) {
            return Optional.empty();
        }
        Located top = new Located(family.get(0), wanted.schema(), null);
        if (wanted.holder() == null) {
            return Optional.of(top);
        }
        return family.stream()
                .skip(1)
                .filter(part -> part.kind() == wanted.kind()
                        && part.name().equals(wanted.object().name()))
                .findFirst()
                .map(top::part);
    }

    /** The table, type or other object that is or holds this one, followed by its parts. */
    List<SchemaObject> family(Located wanted) {
        SchemaObject top = wanted.top();
        List<Object> lookup = List.of(top.kind(), wanted.topName(), top.list(Attribute.ARGUMENTS));
        if (!lookup.equals(lastLookup)) {
            lastFound = describe(top, wanted.schema());
            lastLookup = lookup;
        }
        return lastFound;
    }

    /** Of the object that is or holds this one; empty if there is none. */
    String owner(Located wanted) {
        return family(wanted).stream()
                .findFirst()
                .map(top -> top.text(Attribute.OWNER))
                .orElse("");
    }

    private List<SchemaObject> describe(SchemaObject top, String schema) {
        String select = "SELECT tandem.describe(tableoid, oid, true) FROM ";
        String namespace = Quote.name(schema);
        Link link = session.as(null);
        return switch (top.kind()) {
            case SCHEMA -> query(link, select + "pg_namespace WHERE nspname = ?::name", top.name());
            case EXTENSION -> query(link, select + "pg_extension WHERE extname = ?::name", top.name());
            case ENUM, DOMAIN, RANGE, COMPOSITE ->
                query(
                        link,
                        select + "pg_type WHERE typname = ?::name AND typnamespace = to_regnamespace(?)",
                        top.name(),
                        namespace);
            case FUNCTION, PROCEDURE, AGGREGATE ->
                query(
                        link,
                        select + """
                    pg_proc WHERE proname = ?::name AND pronamespace = to_regnamespace(?)
                      AND ARRAY(SELECT unnest(proargtypes)) = ARRAY(SELECT to_regtype(unnest(?::text[]))::oid)""",
                        top.name(),
                        namespace,
                        top.list(Attribute.ARGUMENTS).toArray(String[]::new));
            default ->
                query(
                        link,
                        select + "pg_class WHERE relname = ?::name AND relnamespace = to_regnamespace(?)",
                        top.name(),
                        namespace);
        };
    }
}
