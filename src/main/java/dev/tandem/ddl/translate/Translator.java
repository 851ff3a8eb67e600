package dev.tandem.ddl.translate;

import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.ddl.resolve.SchemaModel.Resolved;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the events of a script, statement by statement, into PostgreSQL's. A script in its database's own dialect stays as it is. */
public final class Translator {
    /**
     * What one of a statement's events comes to.
     *
     * @param events none if its effect is there already, or if it has no translation
     * @param failure why it has none
     */
    public record Translation(
            DdlEvent original,
            List<DdlEvent> events,
            List<Omission> omissions,
            @Nullable String failure) {}

    private static final int MOST_EARLY_KEYS = 5000;
    private static final String ELSEWHERE = "an object of another database than the script's first";

    private final Dialect from;
    private final boolean isNative;
    private final SchemaModel source;
    private final SchemaModel target;
    private final boolean targetIsKnown;
    private final Naming naming;
    private final Functions functions;
    /** A MySQL dump turns checks off, and refers to tables that it has yet to create. */
    private final Set<DdlEvent> early = new LinkedHashSet<>();

    private final Set<String> leftOut = new HashSet<>();
    /** How the script spells each table that it has made. */
    private final Map<TableName, String> spellings = new HashMap<>();

    private boolean begun;
    private final Set<String> schemas = new HashSet<>(Set.of("", "public"));

    /** For a script that may be run on any database. */
    public Translator(Dialect from, Dialect to) {
        this(from, to, new SchemaModel(to), false);
    }

    /** For a script that is to run on a database with these objects. */
    public Translator(Dialect from, Dialect to, List<Located> catalog) {
        this(from, to, new SchemaModel(to, catalog), true);
        catalog.stream()
                .filter(object -> object.kind() == ObjectKind.SCHEMA)
                .forEach(schema -> schemas.add(schema.object().name()));
    }

    private Translator(Dialect from, Dialect to, SchemaModel target, boolean targetIsKnown) {
        if (from != to && to != Dialect.POSTGRESQL) {
            throw TandemException.refused(
                    "BAD_REQUEST",
                    "a script in " + from.label()
                            + " can only be translated to postgresql; in a job with a PostgreSQL node, apply it there with --on, and the job forwards it");
        }
        this.isNative = from == to;
        this.from = from;
        this.source = new SchemaModel(from);
        this.target = target;
        this.targetIsKnown = targetIsKnown;
        this.naming = new Naming(from, target);
        this.functions = Functions.of(from);
    }

    /** The foreign keys that were still waiting for their tables when the script ended. */
    public List<Translation> rest() {
        return release(key -> true);
    }

    private List<Translation> release(Predicate<DdlEvent> due) {
        List<DdlEvent> released = early.stream().filter(due).toList();
        released.forEach(early::remove);
        return released.stream().map(this::translate).toList();
    }

    private boolean hasParent(DdlEvent key) {
        List<String> parent = key.object().list(Attribute.REFERENCES);
        return target.find(naming.of(
                        new Located(SchemaObject.named(ObjectKind.TABLE, parent.get(1)), parent.get(0), null), false))
                .isPresent();
    }

    public List<Translation> translate(Statement statement) {
        if (!begun && statement.other() != null && !statement.other().database().isEmpty()) {
            naming.use(statement.other().database());
        }
        begun |= !statement.events().isEmpty();
        if (isNative) {
            return target.apply(statement.events()).stream().map(this::asItIs).toList();
        }
        List<Translation> translations = new ArrayList<>();
        boolean tableWasThere = false;
        boolean inNewTable = from == Dialect.MYSQL
                && !statement.events().isEmpty()
                && statement.events().get(0).type().equals("CREATE_TABLE");
        for (Resolved resolved : source.apply(statement.events())) {
            if (inNewTable
                    && !tableWasThere
                    && resolved.event().kind() == ObjectKind.FOREIGN_KEY
                    && !hasParent(resolved.event())
                    && early.size() < MOST_EARLY_KEYS) {
                early.add(resolved.event());
                continue;
            }
            // The keys in a CREATE TABLE IF NOT EXISTS are only made with the table.
            Translation translation = tableWasThere
                    ? new Translation(resolved.event(), List.of(), List.of(), null)
                    : translate(resolved.event());
            tableWasThere |= translation.original().type().equals("CREATE_TABLE")
                    && translation.events().isEmpty()
                    && translation.failure() == null;
            translations.add(translation);
        }
        translations.addAll(inNewTable ? release(this::hasParent) : List.of());
        return translations;
    }

    private Translation asItIs(Resolved resolved) {
        DdlEvent event = resolved.event();
        if (isElsewhere(event)) {
            return new Translation(event, List.of(), List.of(), new Untranslatable(ELSEWHERE).reason());
        }
        boolean inDefinition = event.action() == Action.CREATE
                && event.subject().holder() != null
                && event.kind() != ObjectKind.COLUMN;
        List<Omission> omissions = new ArrayList<>();
        Stream.concat(Stream.of(event.object()), event.members().stream())
                .filter(object -> !inDefinition)
                .forEach(object -> EventTranslation.listClauses(object, "", omissions));

        return new Translation(event, isIdle(resolved) ? List.of() : List.of(event), omissions, null);
    }

    private static boolean isElsewhere(DdlEvent event) {
        return event.subject().schema().contains(".");
    }

    /** Two of MySQL's tables may differ by letter case alone, and would be one here. */
    private void requireOwnName(DdlEvent event) {
        TableName folded = naming.of(event.before(), false).topName();
        String spelling = event.before().top().name();
        if (from == Dialect.MYSQL && !spellings.getOrDefault(folded, spelling).equals(spelling)) {
            throw new Untranslatable(spelling + " beside " + spellings.get(folded));
        } else if (event.kind().isRelation() && event.action() != Action.ALTER && event.action() != Action.TRUNCATE) {
            spellings.remove(folded);
            if (event.action() != Action.DROP) {
                spellings.put(
                        naming.of(event.subject(), false).topName(),
                        event.object().name());
            }
        }
    }

    private boolean isIdle(Resolved resolved) {
        DdlEvent event = resolved.event();
        boolean conditional = event.object().has(Attribute.CONDITIONAL);
        return switch (event.action()) {
            case CREATE -> conditional && resolved.existed();
            case DROP ->
                targetIsKnown
                        && !resolved.existed()
                        && (conditional || event.subject().holder() == null);
            case ALTER -> event.changes().isEmpty() && !event.object().has(Attribute.CONVERSION);
            case RENAME, TRUNCATE -> conditional && targetIsKnown && !resolved.existed();
        };
    }

    private Translation translate(DdlEvent event) {
        List<Omission> omissions = new ArrayList<>();
        String table = naming.of(event.subject().top().name());
        boolean createsRelation =
                event.action() == Action.CREATE && event.subject().holder() == null;
        try {
            if (!createsRelation
                    && leftOut.contains(naming.of(event.before().top().name()))) {
                leftOut.add(table);
                throw new Untranslatable(table);
            } else if (isElsewhere(event)) {
                throw new Untranslatable(ELSEWHERE);
            }
            requireOwnName(event);
            List<DdlEvent> events = new ArrayList<>();
            String schema = naming.schema(event.subject().schema());
            List<DdlEvent> translated = new EventTranslation(
                            new EventTranslation.Context(from, naming, functions, target, leftOut), event, omissions)
                    .events();
            if (createsRelation && schemas.add(schema)) {
                events.add(DdlEvent.create(
                        new Located(
                                SchemaObject.named(ObjectKind.SCHEMA, schema)
                                        .with(Attribute.CONDITIONAL, List.of("true")),
                                "",
                                null),
                        List.of()));
            }
            translated.stream()
                    .map(each -> target.apply(List.of(each)).get(0))
                    .filter(resolved -> !isIdle(resolved))
                    .forEach(resolved -> events.add(resolved.event()));
            leftOut.remove(table);
            return new Translation(event, events, omissions, null);
        } catch (Untranslatable e) {
            if (createsRelation
                    && !isElsewhere(event)
                    && !target.isTaken(naming.schema(event.subject().schema()), table)) {
                leftOut.add(table);
            }
            return new Translation(event, List.of(), List.of(), e.reason());
        }
    }
}
