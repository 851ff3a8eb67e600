package dev.tandem.schema;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Grant;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts the target's role names into the source's objects. */
public final class RoleMap {
    private final Map<String, String> names;

    public RoleMap(Map<String, String> names) {
        this.names = Map.copyOf(names);
    }

    public RoleMap inverse() {
        return new RoleMap(names.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey, (first, second) -> first)));
    }

    /** This map, and one more pair unless it has that role already. */
    public RoleMap with(String role, String counterpart) {
        Map<String, String> more = new HashMap<>(names);
        more.putIfAbsent(role, counterpart);
        return new RoleMap(more);
    }

    public String map(String role) {
        return names.getOrDefault(role, role);
    }

    public DdlEvent map(DdlEvent event) {
        return names.isEmpty()
                ? event
                : new DdlEvent(
                        event.action(),
                        map(event.subject()),
                        map(event.before()),
                        event.members().stream().map(this::map).toList());
    }

    private Located map(Located located) {
        return new Located(
                map(located.object()), located.schema(), located.holder() == null ? null : map(located.top()));
    }

    public SchemaObject map(SchemaObject object) {
        return names.isEmpty()
                ? object
                : object.with(Map.of(
                        Attribute.OWNER,
                                object.list(Attribute.OWNER).stream()
                                        .map(this::map)
                                        .toList(),
                        Attribute.ROLES,
                                object.list(Attribute.ROLES).stream()
                                        .map(this::map)
                                        .toList(),
                        Attribute.GRANTS,
                                object.list(Attribute.GRANTS).stream()
                                        .map(Grant::parse)
                                        .map(grant ->
                                                grant.to(map(grant.role())).entry())
                                        .toList()));
    }
}
