package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** Follows the DDL records, to tell what a reader that only names its tables leaves out. */
final class FedCatalog {
    private static final Pattern SIZES = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");
    private static final int HEADER = 4;

    private final Map<String, SchemaObject> objects = new HashMap<>();
    private final Map<String, Set<String>> children = new HashMap<>();
    private final DdlRecords records;

    /** Tandem's own tables, and those of a stretch that is read again and that have lost their name since. */
    private final Map<TableName, Integer> unknown = new HashMap<>();

    FedCatalog(String job, Collection<SchemaObject> catalog) {
        this.records = new DdlRecords(job);
        catalog.forEach(this::put);
    }

    private void put(SchemaObject object) {
        remove(object.id());
        objects.put(object.id(), object);
        childrenOf(object.parent()).add(object.id());
    }

    private void remove(String id) {
        SchemaObject old = objects.remove(id);
        if (old != null) {
            childrenOf(old.parent()).remove(id);
        }
    }

    private Set<String> childrenOf(@Nullable String parent) {
        return children.computeIfAbsent(requireNonNullElse(parent, ""), id -> new HashSet<>());
    }

    void follow(String record) {
        if (records.add(record)) {
            SchemaChange statement = records.take(false).orElseThrow();
            for (SchemaChange.Drop drop : statement.drops()) {
                List.copyOf(childrenOf(drop.id())).forEach(this::remove);
                remove(drop.id());
                children.remove(drop.id());
            }
            statement
                    .updates()
                    .forEach(update -> update.applyTo(objects.get(update.id())).ifPresent(this::put));
        }
    }

    private Optional<SchemaObject> find(@Nullable String parent, ObjectKind kind, String name) {
        return childrenOf(parent).stream()
                .map(id -> requireNonNull(objects.get(id)))
                .filter(object -> object.kind() == kind && object.name().equals(name))
                .findAny();
    }

    int oidOf(TableName table) {
        return find(null, ObjectKind.SCHEMA, table.schema())
                .flatMap(schema -> find(schema.id(), ObjectKind.TABLE, table.name()))
                .map(found -> (int) CatalogIds.oid(found.id()))
                .orElseGet(() -> unknown.computeIfAbsent(table, name -> -1 - unknown.size()));
    }

    /** The inverse of what {@link TypeOids} does with it. */
    int modifierOf(int table, String column, int type) {
        Matcher sizes = SIZES.matcher(find(CatalogIds.ofTable(table), ObjectKind.COLUMN, column)
                .map(found -> found.text(Attribute.TYPE))
                .orElse(""));
        if (!sizes.find()) {
            return -1;
        }
        int size = Integer.parseInt(sizes.group(1));
        return switch (type) {
            case Oid.VARCHAR, Oid.BPCHAR -> size + HEADER;
            case Oid.NUMERIC ->
                (size << 16 | (Integer.parseInt(requireNonNullElse(sizes.group(2), "0")) & 0x7ff)) + HEADER;
            default -> size;
        };
    }
}
