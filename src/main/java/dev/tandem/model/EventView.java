package dev.tandem.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An event as {@code ddl split}, exit procedures and the API show it. Its fields are an interface: docs/ddl-events.md lists them.
 *
 * @param table null for an object that belongs to no table or view, or whose table is not known
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record EventView(
        String type,
        @Nullable String schema,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String table,
        @Nullable String column,
        @Nullable String name,
        @Nullable String oldName,
        @Nullable List<String> columns,
        @Nullable List<String> changes,
        @Nullable Map<String, Object> attributes,
        @Nullable List<Member> members,
        String text) {

    /** A new table's column, or a new enum's value. */
    public record Member(String name, Map<String, Object> attributes) {}

    private static final Set<Attribute> INTERNAL = EnumSet.of(
            Attribute.JOBS,
            Attribute.EXCLUDED,
            Attribute.UNPUBLISHED,
            Attribute.KEY,
            Attribute.KEYLESS,
            Attribute.FILL,
            Attribute.SPELLING,
            Attribute.OWNER_TABLE,
            Attribute.BACKING_INDEX,
            Attribute.RECURSIVE);
    private static final Set<Attribute> LISTS = EnumSet.of(
            Attribute.OPTIONS,
            Attribute.ROLES,
            Attribute.GRANTS,
            Attribute.PARENTS,
            Attribute.ARGUMENTS,
            Attribute.PHYSICAL,
            Attribute.CLAUSES,
            Attribute.HINTS,
            Attribute.KEY_EXPRESSIONS,
            Attribute.KEY_PREFIXES,
            Attribute.KEY_ORDERS,
            Attribute.INCLUDED,
            Attribute.REFERENCES,
            Attribute.REFERENCED_KEY,
            Attribute.LIKE,
            Attribute.COLUMN_NAMES,
            Attribute.PRIMARY_INDEX,
            Attribute.TIME_INDEX);

    public static EventView of(DdlEvent event) {
        Located subject = event.subject();
        SchemaObject object = event.object();
        boolean column = event.kind() == ObjectKind.COLUMN;
        List<String> columns = subject.holder() == null ? List.of() : object.list(Attribute.KEY);
        return new EventView(
                event.type(),
                subject.schema(),
                subject.top().kind().isRelation() ? subject.top().name() : null,
                column ? object.name() : columns.size() == 1 ? columns.get(0) : null,
                column || event.kind().isRelation() ? null : object.name(),
                event.action() == DdlEvent.Action.RENAME
                        ? event.before().object().name()
                        : null,
                columns,
                event.action() == DdlEvent.Action.ALTER
                        ? event.changes().stream().map(Attribute::key).toList()
                        : null,
                attributes(object),
                event.members().stream()
                        .map(member -> new Member(member.name(), attributes(member)))
                        .toList(),
                event.toString());
    }

    private static Map<String, Object> attributes(SchemaObject object) {
        Map<String, Object> shown = new TreeMap<>();
        object.attributes().forEach((attribute, values) -> {
            if (!INTERNAL.contains(attribute)) {
                shown.put(attribute.key(), LISTS.contains(attribute) ? values : object.text(attribute));
            }
        });
        return shown;
    }
}
