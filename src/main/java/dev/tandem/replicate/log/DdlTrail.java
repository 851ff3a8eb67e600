package dev.tandem.replicate.log;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.SchemaDiff;
import dev.tandem.state.DdlStep;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** What a node's DDL has done in the stretch of its log that is kept, and what its tables are called at the end of it. */
public final class DdlTrail {
    /** Roles and names that a server makes up may differ between two runs of one migration. */
    private static final Set<Attribute> INCIDENTAL =
            EnumSet.of(Attribute.OWNER, Attribute.NOT_NULL_NAME, Attribute.AFTER);

    private final Catalog catalog;
    private final long catalogAsOf;
    private final Dialect dialect;
    private final NavigableMap<Long, List<DdlStep>> steps = new TreeMap<>();
    private int statements;

    /** The catalog becomes this trail's own, and {@code stored} are the steps up to its position. */
    public DdlTrail(Catalog catalog, long catalogAsOf, Dialect dialect, List<DdlStep> stored) {
        this.catalog = catalog;
        this.catalogAsOf = catalogAsOf;
        this.dialect = dialect;
        stored.forEach(this::add);
    }

    /** For a one-way job, where nothing can be a rival. */
    public static DdlTrail none() {
        return new DdlTrail(new Catalog("", List.of()), Long.MAX_VALUE, Dialect.POSTGRESQL, List.of());
    }

    private void add(DdlStep step) {
        steps.computeIfAbsent(step.position(), position -> new ArrayList<>()).add(step);
    }

    synchronized void read(long position, SchemaChange statement) {
        if (position > catalogAsOf) {
            statements++;
            new SchemaDiff(catalog, statement).events().forEach(event -> add(stepOf(event, position, statement)));
        }
    }

    public synchronized DdlStep stepOf(DdlEvent event, long position, SchemaChange statement) {
        List<Attribute> changed = event.changes();
        boolean creates = event.action() == DdlEvent.Action.CREATE;
        List<SchemaObject> made = creates || event.action() == DdlEvent.Action.ALTER
                ? Stream.concat(Stream.of(event.object()), event.members().stream())
                        .toList()
                : List.of();
        Predicate<Attribute> counts = attribute -> changed.contains(attribute)
                || (creates
                        && attribute != Attribute.GRANTS
                        && !INCIDENTAL.contains(attribute)
                        && attribute.role() != Attribute.Role.STATED
                        && (attribute.role() != Attribute.Role.FACT
                                || attribute == Attribute.UNIQUE
                                || (attribute == Attribute.KEY && event.kind() != ObjectKind.TABLE)));
        String result = made.stream()
                .map(object -> object.name()
                        + Stream.of(Attribute.values())
                                .filter(counts)
                                .map(object::list)
                                .toList())
                .collect(joining());
        return new DdlStep(
                position,
                statements,
                statement.echo(),
                event.action(),
                event.kind(),
                event.before().topName(),
                partOf(event.before()),
                event.subject().topName(),
                partOf(event.subject()),
                Set.copyOf(changed),
                DigestUtils.sha256Hex(result),
                DigestUtils.sha256Hex(made.stream()
                        .filter(object -> object.kind() == ObjectKind.COLUMN)
                        .map(this::gistOf)
                        .collect(joining())),
                changed.contains(Attribute.TYPE)
                        && statement.updates().stream()
                                .anyMatch(update -> update.kind() == null
                                        && update.attributes().containsKey(Attribute.CONVERSION)),
                event.toString());
    }

    /** A routine is only told from its namesakes by its arguments. */
    private static String partOf(Located object) {
        return object.holder() != null
                ? object.object().name()
                : object.kind().isRoutine() ? "(" + object.object().text(Attribute.ARGUMENTS) + ")" : "";
    }

    private String gistOf(SchemaObject column) {
        String given = column.text(Attribute.DEFAULT).replaceAll("::[\\w ]+", "");
        return column.name()
                + Types.of(column.text(Attribute.TYPE), dialect).family()
                + column.has(Attribute.NOT_NULL)
                + (isLiteral(given) ? given.replace("'", "") : "");
    }

    /** Whether a default gives the same value wherever and whenever it runs. */
    public static boolean isLiteral(String given) {
        return given.matches("(?is)('.*'|[-+\\d.]+|true|false)(::[\\w ]+)?");
    }

    public synchronized List<DdlStep> between(long after, long upTo) {
        return upTo <= after
                ? List.of()
                : steps.subMap(after, false, upTo, true).values().stream()
                        .flatMap(List::stream)
                        .toList();
    }

    /** The empty string if the node has no such table. */
    public String idOf(TableName table) {
        return catalog.find(table).map(found -> found.object().id()).orElse("");
    }

    synchronized void forgetUpTo(long position) {
        steps.headMap(position, true).clear();
    }
}
